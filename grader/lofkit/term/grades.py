"""Each student's grade: the result, the marks given by hand, and lateness."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lofkit.course import Lab
from lofkit.grade import current_results
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.platforms.attempts import earlier_attempts
from lofkit.read.work import Template, cell_points, load_template
from lofkit.record.database import find_notebook, late_plugin, open_gradebook
from lofkit.record.gradebook import review_of
from lofkit.record.result import Result
from lofkit.roster.classlist import ClassList
from lofkit.roster.decisions import load_decisions
from lofkit.roster.receipts import Receipt
from lofkit.roster.students import Student
from lofkit.roster.submissions import Submission
from lofkit.term.entries import Entry, due_date, read_entries
from lofkit.term.lateness import LateRules


@dataclass(frozen=True)
class StudentGrade:
    """`marks`, `maxima` and `comments` are keyed by step or question, the steps first.

    `marks` include manual overrides and extra credit. An unmarked written answer has None, and
    an ungraded or missing student has no marks, until every step is marked by hand.
    `seconds_late` is None without a submission time or a due date. `name` is empty where nobody
    gave one. `outdated` marks were given by hand to an answer that has changed since.
    `submission` is the id of the work's folder, which the `members` of a group share.
    A `resolved` review may have the lecturer's `note`.
    """

    id: str
    name: str
    status: str
    reason: str
    maxima: dict[str, float]
    result: Result | None = None
    receipt: Receipt | None = None
    marks: dict[str, float | None] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    seconds_late: float | None = None
    late_penalty: float = 0.0
    outdated: list[str] = field(default_factory=list)
    late_percent: float = 0.0
    late_disputed: bool = False
    extended: bool = False
    submission: str = ""
    group: str = ""
    members: list[str] = field(default_factory=list)
    resolved: bool = False
    note: str = ""

    @property
    def unmarked(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark is None]

    @property
    def maximum(self) -> float:
        return round(sum(self.maxima.values()), 6)

    @property
    def earned(self) -> float:
        return round(sum(mark or 0.0 for mark in self.marks.values()), 6)

    @property
    def score(self) -> float | None:
        """The final score, which lacks the marks of any `unmarked` answers."""
        return round(self.earned - self.late_penalty, 6) if self.marks else None


def student_grades(lab: Lab) -> list[StudentGrade]:
    """For every student of the class, and anyone else who handed in work, in order of id."""
    return course_grades(ClassList(lab.course), [lab])[lab.name]


def one_per_submission(grades: Iterable[StudentGrade]) -> list[StudentGrade]:
    """A group's first member stands for it."""
    first: dict[str, StudentGrade] = {}
    for grade in grades:
        if grade.submission:
            first.setdefault(grade.submission, grade)
    return list(first.values())


def course_grades(people: ClassList, labs: Sequence[Lab]) -> dict[str, list[StudentGrade]]:
    course = people.course
    config = nbgrader_config(course)
    with open_gradebook(course, config) as gradebook:
        plugin = late_plugin(config)
        return {lab.name: LabGrades(lab, people, gradebook, plugin).of_class() for lab in labs}


class LabGrades:
    def __init__(self, lab: Lab, people: ClassList, gradebook: Any, plugin: Any) -> None:
        self.lab, self.people = lab, people
        self.results = current_results(lab)
        self.template = load_template(lab.release)
        find_notebook(gradebook, lab, self.template)
        self.maxima = read_maxima(self.template)
        self.entries = read_entries(gradebook, lab)
        self.reviews = load_decisions(lab).reviews
        self.rules = LateRules(lab, people, due_date(gradebook, lab), plugin)

    def of_class(self) -> list[StudentGrade]:
        handed_in = defaultdict(list)
        for submission in self.people.submissions(self.lab).values():
            grade = self.of_submission(submission)
            for student in submission.students:
                handed_in[student.id].append(grade)
        students = self.people.students([self.lab])
        return [self.of_student(student, handed_in[student.id]) for student in students]

    def of_student(self, student: Student, own: list[StudentGrade]) -> StudentGrade:
        if len(own) == 1:
            return replace(own[0], id=student.id, name=student.name)
        folders = " and ".join(f"submitted/{each.submission}/{self.lab.name}" for each in own)
        status, reason = ("missing", "Nothing was handed in.")
        if earlier_attempts(self.lab, student.id):  # as when a group's work has been parted
            reason += f" But see earlier/{student.id}/{self.lab.name}."
        if own:
            status = "ungraded"
            reason = f"Theirs are {folders}. Move all but the one that counts out of submitted/."
        return StudentGrade(student.id, student.name, status, reason, self.maxima)

    def of_submission(self, submission: Submission) -> StudentGrade:
        result, entry = self.results.get(submission.id), self.entries[submission.id]
        grades = {name: entry.grades.get(self.template.grade_cell(name)) for name in self.maxima}
        blank = StudentGrade(
            *(submission.id, "", "ungraded", "", self.maxima, result, submission.receipt),
            submission=submission.id,
            group=submission.group,
            members=[student.id for student in submission.students],
        )
        if result is None or not is_recorded(result, grades):
            reason = f"Not graded yet: run lofkit grade {self.lab.name}"
            return replace(blank, result=None, reason=reason)
        if any(mark(grades[step]) is None for step in self.template.steps):
            return replace(blank, reason=result.reason, comments=entry.comments)
        marked = replace(
            blank,
            marks={name: mark(grade) for name, grade in grades.items()},
            outdated=[name for name, grade in grades.items() if is_outdated(grade)],
            comments=entry.comments,
            **self.verdict(submission, result, entry),
        )
        late = self.rules.lateness(submission, entry, marked.earned)
        return replace(
            marked,
            seconds_late=late.seconds,
            extended=late.extended,
            late_disputed=late.disputed,
            late_percent=late.percent,
            late_penalty=late.penalty,
        )

    def verdict(self, submission: Submission, result: Result, entry: Entry) -> dict[str, Any]:
        """A review ends when its flag is taken off, for as long as the work and reason stay."""
        if not result.steps:
            return {"status": "graded", "reason": f"Marked by hand. {result.reason}"}
        review = review_of(result, submission)
        if not review.reason:
            return {"status": "graded"}
        flagged_for = self.reviews.get(submission.id) or review_of(result, None)
        if entry.flagged or flagged_for != review:
            return {"status": "review", "reason": review.reason}
        note = flagged_for.note
        reason = f"Resolved{f' ({note})' if note else ''}: {review.reason}"
        return {"status": "graded", "reason": reason, "resolved": True, "note": note}


def is_recorded(result: Result, grades: dict[str, Any]) -> bool:
    """An older copy of the gradebook may lack a result's marks."""
    return all(
        (grade := grades.get(step.name)) and grade.auto_score == step.score for step in result.steps
    )


def read_maxima(template: Template) -> dict[str, float]:
    points = cell_points(template.notebook)
    names = (*template.steps, *template.questions)
    return {name: points[template.grade_cell(name)] for name in names}


def mark(grade: Any) -> float | None:
    if grade is None or (grade.manual_score is None and grade.auto_score is None):
        return None
    return round(float(grade.score), 6)


def is_outdated(grade: Any) -> bool:
    return bool(grade and grade.needs_manual_grade and grade.manual_score is not None)
