"""Where each student stands: the result, the marks given by hand, and lateness."""

import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api

from lofkit.course import Lab
from lofkit.grade import current_results
from lofkit.platforms.receipts import Receipt, load_receipts
from lofkit.read.work import Template, cell_points, load_template
from lofkit.record.gradebook import open_gradebook
from lofkit.record.result import Result
from lofkit.settings import LatePolicy
from lofkit.timestamps import read_timestamp

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class StudentGrade:
    """`marks`, `maxima` and `comments` are keyed by step or question, the steps first.

    `marks` include manual overrides and extra credit. An unmarked written answer has None, and
    an ungraded or missing student has no marks, until every step is marked by hand.
    `seconds_late` is None without a submission time or a due date. `name` is empty where nobody
    gave one. `outdated` marks were given by hand to an answer that has changed since.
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


@dataclass
class GradebookRecord:
    """What the gradebook holds on one student's lab. `grades` are its rows, by cell."""

    name: str = ""
    timestamp: datetime | None = None
    due: datetime | None = None
    penalty: float | None = None
    grades: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


def student_grades(lab: Lab) -> list[StudentGrade]:
    """For every student of the gradebook or submitted/, in order of id."""
    results = current_results(lab)
    template = load_template(lab.release)
    entries, receipts = read_entries(lab), load_receipts(lab)
    maxima = read_maxima(template)
    labs = [*lab.course.labs(), lab]
    names = {s: r.name for each in labs for s, r in load_receipts(each).items() if r.name}

    def student_grade(student: str) -> StudentGrade:
        entry, receipt, result = entries[student], receipts.get(student), results.get(student)
        name = entry.name or names.get(student, "")
        blank = StudentGrade(student, name, "ungraded", "", maxima, result, receipt)
        if student not in results:
            return replace(blank, status="missing", reason="Nothing was handed in.")
        if result is None or (result.steps and not entry.grades):
            return replace(
                blank, result=None, reason=f"Not graded yet: run lofkit grade {lab.name}"
            )
        grades = {name: entry.grades.get(grade_cell(name, template)) for name in maxima}
        if any(mark(grades[step]) is None for step in template.steps):
            return replace(blank, reason=result.reason, comments=entry.comments)
        handed_in = read_timestamp(lab.submitted(student)) or entry.timestamp
        marked = replace(
            blank,
            status=result.status if result.steps else "review",
            reason=result.reason if result.steps else f"Marked by hand. {result.reason}",
            marks={name: mark(grade) for name, grade in grades.items()},
            outdated=[name for name, grade in grades.items() if is_outdated(grade)],
            comments=entry.comments,
            seconds_late=seconds_late(handed_in, entry.due),
        )
        return replace(marked, late_penalty=penalty(marked, lab.course.settings.late, entry))

    return [student_grade(student) for student in sorted(entries.keys() | results.keys())]


def grade_cell(name: str, template: Template) -> str:
    return f"check_{name}" if name in template.steps else name


def read_maxima(template: Template) -> dict[str, float]:
    points = cell_points(template.notebook)
    names = (*template.steps, *template.questions)
    return {name: points[grade_cell(name, template)] for name in names}


def mark(grade: Any) -> float | None:
    if grade is None or (grade.manual_score is None and grade.auto_score is None):
        return None
    return round(float(grade.score), 6)


def is_outdated(grade: Any) -> bool:
    return bool(grade and grade.needs_manual_grade and grade.manual_score is not None)


def seconds_late(handed_in: datetime | None, due: datetime | None) -> float | None:
    return max(0.0, (handed_in - due).total_seconds()) if handed_in and due else None


def percent_off(seconds: float, policy: LatePolicy) -> float:
    """Each started day after the grace period counts in full."""
    days = math.ceil(max(0.0, seconds - 60 * policy.grace_minutes) / DAY)
    return min(days * policy.percent_per_day, policy.cap_percent, 100)


def penalty(student_grade: StudentGrade, policy: LatePolicy, entry: GradebookRecord) -> float:
    """By the course's policy if it has one, else by nbgrader's late plugin. Never by both."""
    if not student_grade.seconds_late:
        return 0.0
    if policy.percent_per_day:
        return round(
            student_grade.earned * percent_off(student_grade.seconds_late, policy) / 100, 6
        )
    return min(entry.penalty or 0.0, student_grade.earned)


def read_entries(lab: Lab) -> defaultdict[str, GradebookRecord]:
    """Five statements, whatever the size of the class."""
    entries: defaultdict[str, GradebookRecord] = defaultdict(GradebookRecord)
    work, notebook, cell = api.SubmittedAssignment, api.SubmittedNotebook, api.BaseCell
    grade, comment, person = api.Grade, api.Comment, api.Student
    with open_gradebook(lab.course) as gradebook:
        query = gradebook.db.query

        def submissions(*columns: Any) -> Any:
            rows = query(work.student_id, *columns).select_from(work).join(work.notebooks)
            return rows.join(work.assignment).filter(api.Assignment.name == lab.name)

        for student, first, last in query(person.id, person.first_name, person.last_name):
            entries[student].name = " ".join(filter(None, (first, last)))
        due = query(api.Assignment.duedate).filter(api.Assignment.name == lab.name).scalar()
        for row in submissions(work.timestamp, work.extension, notebook.late_submission_penalty):
            entry = entries[row.student_id]
            entry.timestamp, entry.penalty = row.timestamp, row.late_submission_penalty
            entry.due = due and due + (row.extension or timedelta())
        scores = grade.auto_score, grade.manual_score, grade.score
        grades = submissions(cell.name, grade.needs_manual_grade, *scores)
        for row in grades.join(notebook.grades).join(grade.cell):
            entries[row.student_id].grades[row.name] = row
        comments = submissions(cell.name, comment.manual_comment).join(notebook.comments)
        for student, name, text in comments.join(comment.cell).filter(comment.manual_comment != ""):
            entries[student].comments[name] = text
    return entries
