"""The one list of the class that every command uses."""

import difflib
import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.roster.loading import gradebook_students, load_roster, without_work
from lofkit.roster.students import Roster, Student, fold, name_key, name_keys, slug
from lofkit.roster.submissions import Submission, lab_submissions
from lofkit.text import some

BY_FOLDER = "submitted/"


class ClassList:
    """The roster's students or, without a roster, whoever handed in any lab."""

    def __init__(self, course: Course, roster: Roster | None = None) -> None:
        self.course, self.roster = course, roster or load_roster(course)
        self.by_lab: dict[str, dict[str, Submission]] = {}

    def submissions(self, lab: Lab) -> dict[str, Submission]:
        if lab.name not in self.by_lab:
            self.by_lab[lab.name] = lab_submissions(lab, self.roster)
        return self.by_lab[lab.name]

    def authors(self, labs: Sequence[Lab]) -> Iterator[Student]:
        for lab in labs:
            for submission in self.submissions(lab).values():
                yield from submission.students

    def students(self, labs: Sequence[Lab]) -> list[Student]:
        """The class, and anyone else with work for these labs, in order of id."""
        enrolled = [student for student in self.roster.students if student.on_roster]
        if not self.roster.students:
            labs = self.course.labs()
            enrolled = without_work(self.course, gradebook_students(self.course))
        found = {each.id: each for each in enrolled if fold(each.id) not in self.roster.aliases}
        for student in self.authors(labs):
            if student.id not in found or not found[student.id].name:
                found[student.id] = student
        return [found[id] for id in sorted(found)]

    @functools.cached_property
    def owners(self) -> dict[str, Student | None]:
        """Whose row each folder is in Formgrader, or None if it is a group's."""
        owners: dict[str, Student | None] = {}
        for lab in self.course.labs():
            for folder, each in self.submissions(lab).items():
                named = (student for student in each.students if slug(student.id) == folder)
                owners[folder] = None if each.is_named_for_group else next(named, each.students[0])
        return owners

    def find(self, text: str) -> Student | None:
        """By any id, by name, or by the folder of their own work."""
        labs = self.course.labs()
        everyone = replace(self.roster, students=self.students(labs))
        if student := everyone.find(text):
            return student
        owners = {
            student.id: student
            for lab in labs
            if (submission := self.submissions(lab).get(text))
            for student in submission.students
        }
        return next(iter(owners.values())) if len(owners) == 1 else None

    def extension_key(self, student: Student) -> str:
        """A roster that comes later may give this id to another, so without one a folder serves."""
        if fold(student.id) in self.roster.by_id:
            return student.id
        own = (folder for folder, each in self.owners.items() if each and each.id == student.id)
        return next((f"{BY_FOLDER}{folder}" for folder in own), student.id)

    def extension_holder(self, key: str) -> str:
        """The id of the student whom a key of `extension_key` stands for today."""
        id = key.removeprefix(BY_FOLDER)
        student = self.roster.find(id) if id == key else self.owners.get(id)
        return student.id if student else self.roster.aliases.get(fold(id), id)

    def require(self, text: str) -> Student:
        if student := self.find(text):
            return student
        students = self.students(self.course.labs())
        named = [student.id for student in students if name_key(text) in name_keys(student.name)]
        close = named or difflib.get_close_matches(text, [student.id for student in students])
        hint = f"Did you mean {' or '.join(close)}?" if close else "`lofkit roster` lists the ids."
        raise UserError(f"No one student is known as {text!r}. {hint}")

    def unmatched(self, lab: Lab) -> list[str]:
        """A line, with its remedy, for each submission whose author is not certain."""
        submissions = self.submissions(lab).values()
        if not self.roster.students:
            return self.namesakes(lab)
        lines = []
        for submission in submissions:
            for student in submission.students:
                if fold(student.id) not in self.roster.by_id:
                    lines.append(self.describe(lab, submission, student))
        return lines

    def leavers(self, labs: Sequence[Lab]) -> list[str]:
        left = {
            s.id for s in self.authors(labs) if not s.on_roster and fold(s.id) in self.roster.by_id
        }
        return [f"No longer on the roster, but listed for their work: {some(sorted(left))}"] * bool(
            left
        )

    def describe(self, lab: Lab, submission: Submission, student: Student) -> str:
        receipt = submission.receipt
        label = f"{student.id} ({student.name!r})" if student.name else student.id
        named = [each.id for each in self.roster.by_name.get(name_key(student.name), [])]
        cause = f"may be {some(named)}" if named else "is not on the roster"
        remedy = f"`lofkit match {student.id} ID`, or add them to the roster"
        if receipt and receipt.platform == "Moodle" and not receipt.time:
            remedy = f"`lofkit import {lab.name} ZIP --sheet WORKSHEET`, or {remedy}"
        return f"{lab.name}: {label} {cause}. Run {remedy}."

    def namesakes(self, lab: Lab) -> list[str]:
        """Without a roster or emails, Moodle's namesakes get new ids in each lab."""
        ids = defaultdict(set)
        for student in self.authors(self.course.labs()):
            ids[name_key(student.name)].add(student.id)
        return [
            f"{lab.name}: {student.id} has a namesake, and cannot be followed from lab to lab. Run "
            f"`lofkit import {lab.name} ZIP --sheet WORKSHEET`, or `lofkit match {student.id} ID`."
            for each in self.submissions(lab).values()
            if each.receipt and each.receipt.platform == "Moodle"
            for student in each.students
            if len(ids[name_key(student.name)]) > 1
            and not student.email
            and student.id not in self.roster.aliases.values()
        ]
