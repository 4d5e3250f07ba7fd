"""Whose work each folder of submitted/ is.

This is worked out anew from the roster and the receipts. No folder is ever renamed or merged, so a
roster may arrive late, and a mistake in one is undone by loading the right one.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from lofkit.course import Lab
from lofkit.roster.loading import load_roster
from lofkit.roster.receipts import Receipt, load_receipts
from lofkit.roster.students import Roster, Student, fold, name_key
from lofkit.text import some


@dataclass(frozen=True)
class Submission:
    """`id` names the folder, and the rows in the gradebook. It counts for all `students`.

    `rivals` are other submissions of the same group. `sender` mailed it, if anyone did.
    """

    id: str
    receipt: Receipt | None
    students: list[Student]
    group: str = ""
    rivals: tuple[str, ...] = ()
    sender: Student | None = None

    @property
    def is_named_for_group(self) -> bool:
        """As Moodle names a group's work. Other work is in the folder of one of its students."""
        receipt = self.receipt
        if not (self.group and receipt and receipt.platform == "Moodle"):
            return False
        return bool(receipt.group) or name_key(receipt.name) == name_key(self.group)

    @property
    def doubts(self) -> list[str]:
        """Reasons for a review that do not lie in the work."""
        doubts = []
        if self.receipt and self.receipt.draft:
            doubts.append("Moodle has this as a draft, which was never submitted.")
        if self.rivals:
            doubts.append(
                f"The group {self.group} also handed in {some(self.rivals)}. Each counts for its "
                "author alone, until you move all but one out of submitted/. If the lab is not "
                "group work, list it as `individual` under [term] in lofkit.toml."
            )
        if self.sender and self.sender not in self.students:
            doubts.append(
                f"{self.sender.id} mailed this for a group that no longer counts. Move it to their "
                f"own folder, and bring back the work that it replaced from earlier/{self.id}/."
            )
        return doubts


def lab_submissions(lab: Lab, roster: Roster) -> dict[str, Submission]:
    receipts = load_receipts(lab)
    own = by_authors(lab, {folder: receipts.get(folder) for folder in lab.students()}, roster)
    return with_groups(own, roster, lab_groups(lab, roster))


def lab_groups(lab: Lab, roster: Roster) -> dict[str, str]:
    return {} if lab.name in lab.course.settings.term.individual else roster.groups(lab.name)


def by_authors(
    lab: Lab, receipts: dict[str, Receipt | None], roster: Roster
) -> dict[str, Submission]:
    """Each submission with those whom the platform names, and the group that they are in."""
    groups = lab_groups(lab, roster)
    spellings = defaultdict(set)
    for name in groups.values():
        spellings[name_key(name)].add(name)
    bearers = defaultdict(set)
    for folder, receipt in receipts.items():
        for author in receipt.authors_of(folder) if receipt else []:
            bearers[name_key(author.name)].add(author.platform_id)

    def submission(folder: str, stored: Receipt | None) -> Submission:
        receipt = stored or Receipt("plain", folder, folder)
        authors, platform = receipt.authors_of(folder), receipt.platform
        is_unexplained = platform == "Moodle" and not receipt.group and not authors[0].email
        named = spellings[name_key(receipt.name)]
        if is_unexplained and len(named := named & {receipt.name} or named) == 1:
            return Submission(folder, stored, [], min(named))
        students = []
        for author in authors:
            key = name_key(author.name)
            # Namesakes of whom the roster knows one: either may be that one.
            is_unclear = len(bearers[key]) > max(1, len(roster.by_name.get(key, [])))
            students.append(roster.identify(author, platform, bool(key) and is_unclear))
        group = receipt.group or groups.get(students[0].id, "")
        return Submission(folder, stored, students, group, sender=roster.find(receipt.sender))

    return {folder: submission(folder, receipt) for folder, receipt in receipts.items()}


def with_groups(
    submissions: dict[str, Submission], roster: Roster, groups: dict[str, str]
) -> dict[str, Submission]:
    """Give a group's only submission to all its members. Moodle's own groups are complete."""
    members, handed_in = defaultdict(list), defaultdict(list)
    authors = {student.id for each in submissions.values() for student in each.students}
    for student in roster.students:
        if student.id in groups and student.id not in authors:
            members[groups[student.id]].append(student)
    for each in submissions.values():
        if each.group and not (each.receipt and each.receipt.group):
            handed_in[each.group].append(each)
    shared = {}
    for group, all_of in handed_in.items():
        for each in all_of:
            rivals = tuple(other.id for other in all_of[:11] if other is not each)
            others = [] if rivals and each.students else members[group]
            students = [*each.students, *others] or [Student(each.id, group, on_roster=False)]
            shared[each.id] = replace(each, students=students, rivals=rivals)
    return submissions | shared


def known_ids(lab: Lab) -> dict[str, frozenset[str]] | None:
    """By folder, every id of its students and their groups, in lower case. None without a roster.

    Work that matches nobody on the roster is left out.
    """
    roster = load_roster(lab.course)
    if not roster.students:
        return None
    of_student: defaultdict[str, set[str]] = defaultdict(set)
    of_group: defaultdict[str, set[str]] = defaultdict(set)
    for alias, id in roster.aliases.items():
        of_student[id].add(alias)
    groups = lab_groups(lab, roster)
    for student in roster.students:
        of_student[student.id] |= student.ids | {fold(student.email.partition("@")[0])}
        if student.id in groups:
            of_group[groups[student.id]] |= of_student[student.id]
    known = {}
    for folder, each in lab_submissions(lab, roster).items():
        if all(fold(student.id) in roster.by_id for student in each.students):
            ids = of_group[each.group].union(*(of_student[s.id] for s in each.students))
            if each.receipt:
                for author in each.receipt.authors_of(folder):
                    own = "" if each.receipt.platform == "Moodle" else author.platform_id
                    ids |= {fold(id) for id in (own, author.email, author.number)}
            known[folder] = frozenset(ids - {""})
    return known
