"""The folder of submitted/ that each arriving submission goes to."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from lofkit.course import Lab
from lofkit.roster.classlist import ClassList
from lofkit.roster.receipts import Author, Receipt, load_receipts
from lofkit.roster.students import differ, fold, name_key, slug
from lofkit.roster.submissions import Submission, by_authors, lab_groups, with_groups


def source(receipt: Receipt) -> Hashable:
    """What the platform's submissions of one student or group have in common."""
    name = name_key(receipt.name) if receipt.platform == "Canvas" else ""
    return receipt.platform, receipt.platform_id, name


def short_id(author: Author, platform: str) -> str:
    """Moodle's participant ids change with each assignment, so there the name serves."""
    return slug(author.name.lower() if platform == "Moodle" else author.platform_id)


def long_id(author: Author, platform: str) -> str:
    digest = hashlib.sha256(author.platform_id.encode()).hexdigest()[:6]
    return f"{short_id(author, platform)}_{author.platform_id if platform == 'Moodle' else digest}"


def with_author_ids(lab: Lab, arrivals: list[Receipt], classmates: list[Author]) -> list[Receipt]:
    """Ids that hold without a roster. A student keeps theirs, and namesakes never share one."""
    platform = arrivals[0].platform
    by_email: dict[str, str] = {}
    spelling: dict[str, str] = {}
    in_this_lab, emails, bearers = {}, {}, defaultdict(set)
    for other in lab.course.labs():
        spelling |= {fold(folder): folder for folder in other.students()}
        for folder, receipt in load_receipts(other).items():
            for author in receipt.authors_of(folder):
                spelling[fold(author.id)] = author.id
                if author.email:
                    by_email.setdefault(fold(author.email), author.id)
                    emails[author.id] = author.email
                if receipt.platform != platform:
                    continue
                short = fold(short_id(author, platform))
                if other == lab and not (platform == "plain" and author.id != folder):
                    in_this_lab[author.platform_id] = author
                    bearers[short].add(fold(author.platform_id))
                if author.id == long_id(author, platform):  # and may have that namesake again
                    bearers[short] |= {"", fold(author.platform_id)}
    arriving = [author for receipt in arrivals for author in receipt.authors_of("")]
    for author in [*arriving, *classmates]:
        bearers[fold(short_id(author, platform))].add(fold(author.platform_id))

    def named(author: Author) -> Author:
        short, before = short_id(author, platform), in_this_lab.get(author.platform_id)
        email = author.platform_id if platform == "plain" else author.email
        is_shared = len(bearers[fold(short)]) > 1 or differ(emails.get(short, ""), author.email)
        new = long_id(author, platform) if is_shared else spelling.setdefault(fold(short), short)
        id = by_email.get(fold(email)) or (before.id if before else new)
        return replace(author, id=id, student=before.student if before else "")

    return [replace(each, authors=list(map(named, each.authors_of("")))) for each in arrivals]


class Folders:
    """A student's or a group's new work goes where their earlier work for the lab is."""

    def __init__(self, lab: Lab, people: ClassList) -> None:
        self.lab, self.roster = lab, people.roster
        self.present = dict.fromkeys(lab.students()) | load_receipts(lab)
        self.by_source = {source(r): folder for folder, r in self.present.items() if r}
        self.taken = set(map(fold, self.present))
        # In other labs. Formgrader shows a folder's id as one student, so each keeps to theirs.
        self.usual: dict[str, str] = {}
        self.owner = {fold(each.id): each.id for each in self.roster.students}
        for folder, student in people.owners.items():
            if student:
                self.usual.setdefault(student.id, folder)
                self.owner[fold(folder)] = student.id

    def assign(self, arrivals: list[Receipt]) -> list[tuple[str, Receipt]]:
        """A folder for each arrival, and its receipt with the roster's ids noted."""
        keys = [self.by_source.get(source(r), f"/{i}") for i, r in enumerate(arrivals)]
        everything = self.present | dict(zip(keys, arrivals, strict=True))
        own = by_authors(self.lab, everything, self.roster)
        earlier = {folder: own[folder] for folder in self.present}
        shared = with_groups(earlier, self.roster, lab_groups(self.lab, self.roster))
        holders = defaultdict(list)
        for folder, each in shared.items():
            for holder in (*(student.id for student in each.students), f"/{each.group}"):
                holders[holder].append(own[folder])
        claimed, assigned = set(keys), []
        for key, receipt in zip(keys, arrivals, strict=True):
            new = own[key]
            if key not in self.present:
                ids = [student.id for student in new.students] or [f"/{new.group}"]
                found = [old for id in ids for old in holders[id] if is_continued(old, new)]
                key = next((old.id for old in found if old.id not in claimed), None) or self.new(
                    new
                )
                claimed.add(key)
            assigned.append((key, self.noting_students(receipt, new)))
        return assigned

    def new(self, submission: Submission) -> str:
        is_group = submission.is_named_for_group
        who = slug(submission.group.lower()) if is_group else submission.students[0].id
        numbered = (f"{slug(who)}_{number}" for number in itertools.count(2))
        folder = next(
            name
            for name in itertools.chain([self.usual.get(who, slug(who)), slug(who)], numbered)
            if fold(name) not in self.taken and self.owner.get(fold(name), who) == who
        )
        self.taken.add(fold(folder))
        return folder

    def noting_students(self, receipt: Receipt, submission: Submission) -> Receipt:
        """A match by name then still holds when a namesake joins the class."""
        authors = [
            replace(author, student=student.id)
            if student is self.roster.match(author, receipt.platform)
            else author
            for author, student in zip(receipt.authors, submission.students, strict=False)
        ]
        return replace(receipt, authors=authors or receipt.authors)


def is_continued(old: Submission, new: Submission) -> bool:
    """Two of a platform's submissions are one only as the work of a group on the roster."""
    assert new.receipt
    if not old.receipt or old.receipt.platform != new.receipt.platform:
        return True
    is_partner = bool(new.group) and old.group == new.group and old.students != new.students
    return new.receipt.platform == "plain" or (is_partner and not new.receipt.group)
