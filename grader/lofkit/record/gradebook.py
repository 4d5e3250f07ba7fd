"""Writing results into nbgrader's gradebook, many students to a transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select, update
from traitlets.config.loader import Config

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.read.work import Template, check_cell
from lofkit.record.database import find_notebook, late_plugin
from lofkit.record.result import Result
from lofkit.roster.decisions import Review, load_decisions, save_decisions
from lofkit.roster.loading import load_roster
from lofkit.roster.submissions import Submission, lab_submissions
from lofkit.timestamps import read_timestamp

Row = dict[str, Any]


def review_of(result: Result, submission: Submission | None) -> Review:
    doubts = submission.doubts if submission else []
    return Review(result.work, " ".join(filter(None, [result.reason, *doubts])))


@dataclass(frozen=True)
class ResultChange:
    """A result to record, and the one that it replaces. They are the same if nothing changed."""

    result: Result
    previous: Result | None


class RowBatch:
    """Rows of one gradebook table, read in one statement and written back in two."""

    def __init__(self, db: Any, model: Any, keys: Sequence[str], *where: Any) -> None:
        self.db, self.model, self.keys = db, model, keys
        rows = db.execute(select(model.__table__).where(*where)).mappings()
        self.stored = {tuple(row[key] for key in keys): dict(row) for row in rows}
        self.rows: dict[tuple[Any, ...], Row] = {}

    def row(self, *key: Any) -> Row:
        if key not in self.rows:
            new = {"id": api.new_uuid(), **dict(zip(self.keys, key, strict=True))}
            self.rows[key] = dict(self.stored.get(key, new))
        return self.rows[key]

    def save(self) -> None:
        """Only changed columns are written, so a mark entered meanwhile in formgrader stays."""
        new, changed = [], []
        for key, row in self.rows.items():
            if (old := self.stored.get(key)) is None:
                new.append(row)
            elif changes := {name: value for name, value in row.items() if old[name] != value}:
                changed.append(changes | {"id": row["id"]})
        if new:
            self.db.execute(insert(self.model).execution_options(render_nulls=True), new)
        if changed:
            self.db.execute(update(self.model), changed)


class Recorder:
    """`open_reasons` say why a recorded submission still waits for the instructor."""

    def __init__(self, gradebook: Any, config: Config, lab: Lab, template: Template) -> None:
        self.db, self.lab, self.template = gradebook.db, lab, template
        notebook = find_notebook(gradebook, lab, template)
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.due = notebook.assignment.duedate
        self.grade_cells = {cell.name: cell.id for cell in notebook.grade_cells}
        self.answer_cells = {cell.name: cell.id for cell in notebook.solution_cells}
        self.late = late_plugin(config)
        self.submissions = lab_submissions(lab, load_roster(lab.course))
        self.decisions = load_decisions(lab)
        self.open_reasons: dict[str, str] = {}

    def record(self, entries: Sequence[ResultChange]) -> None:
        """Write all of `entries` or none. Manual marks and comments are never written."""
        ids = [entry.result.student for entry in entries]
        handed, sheet = api.SubmittedAssignment, api.SubmittedNotebook
        ours = handed.assignment_id == self.assignment_id, handed.student_id.in_(ids)
        students = RowBatch(self.db, api.Student, ["id"], api.Student.id.in_(ids))
        submissions = RowBatch(self.db, handed, ["assignment_id", "student_id"], *ours)
        in_class = sheet.assignment_id.in_([row["id"] for row in submissions.stored.values()])
        notebooks = RowBatch(self.db, sheet, ["assignment_id", "notebook_id"], in_class)
        stored = [row["id"] for row in notebooks.stored.values()]
        grades, comments = (
            RowBatch(self.db, model, ["notebook_id", "cell_id"], model.notebook_id.in_(stored))
            for model in (api.Grade, api.Comment)
        )
        reviews = dict(self.decisions.reviews)
        for entry in entries:
            student = entry.result.student
            students.row(student)
            submission = submissions.row(self.assignment_id, student)
            submission["timestamp"] = self.timestamp(student)
            notebook = notebooks.row(submission["id"], self.notebook_id)
            notebook["flagged"] = self.flag(entry, notebook.get("flagged"))
            score = self.fill_cells(entry, notebook["id"], grades, comments)
            notebook["late_submission_penalty"] = self.penalty(submission, score)
            self.note_open_reason(entry.result, notebook, grades)
        for table in (students, submissions, notebooks, grades, comments):
            table.save()
        self.db.commit()
        if reviews != self.decisions.reviews:  # last, so that a crash can only raise a flag again
            save_decisions(self.lab, self.decisions)

    def flag(self, entry: ResultChange, flagged: bool | None) -> bool:
        """Flag new work or a new reason, and unflag a past one. Else leave the flag alone."""
        student, reviews = entry.result.student, self.decisions.reviews
        review = review_of(entry.result, self.submissions.get(student))
        before = reviews.get(student) or review_of(entry.previous or entry.result, None)
        if flagged is not None and (review == before or not (review.reason or before.reason)):
            return flagged
        if review.reason:
            reviews[student] = review
        else:
            reviews.pop(student, None)
        return bool(review.reason)

    def note_open_reason(self, result: Result, notebook: Row, grades: RowBatch) -> None:
        cells = [self.grade_cells[check_cell(step)] for step in self.template.steps]
        by_hand = all(grades.row(notebook["id"], c).get("manual_score") is not None for c in cells)
        reason = review_of(result, self.submissions.get(result.student)).reason
        is_open = notebook["flagged"] if result.steps else not by_hand
        self.open_reasons[result.student] = reason if is_open else ""

    def fill_cells(
        self, entry: ResultChange, notebook: str, grades: RowBatch, comments: RowBatch
    ) -> float:
        """Set the automatic scores and comments, and return the notebook's score."""
        result = entry.result
        answers = self.template.answers(result.cells)
        earlier = self.template.answers(entry.previous.cells) if entry.previous else answers
        scores: dict[str, float | None] = {step.name: step.score for step in result.steps}
        if result.steps and not result.notes:  # a note may mean that an answer was misplaced
            scores |= {name: 0.0 for name in self.template.questions if name not in answers}
        is_replaced = bool(entry.previous and entry.previous.work != result.work)
        is_unseen = is_replaced and not (result.cells or result.fault)
        total = 0.0
        for name, cell in self.answer_cells.items():
            blank = bool(result.steps) and name not in answers
            comments.row(notebook, cell)["auto_comment"] = "No response." if blank else None
            grade = grades.row(notebook, self.grade_cells[self.template.grade_cell(name)])
            manual, grade["auto_score"] = grade.get("manual_score"), scores.get(name)
            if manual is None:
                grade["needs_manual_grade"] = grade["auto_score"] is None
            elif is_unseen or (result.cells and answers.get(name) != earlier.get(name)):
                grade["needs_manual_grade"] = True  # the mark was for an earlier answer
            total += (grade["auto_score"] or 0) if manual is None else manual
            total += grade.get("extra_credit") or 0
        return total

    def timestamp(self, student: str) -> datetime | None:
        try:
            return read_timestamp(self.lab.submitted(student))
        except (UserError, OSError):  # the export, which needs it, says so
            return None

    def penalty(self, submission: Row, score: float) -> float | None:
        """nbgrader's own late penalty, if the course sets one."""
        if not (self.due and submission["timestamp"]):
            return None
        late = submission["timestamp"] - self.due
        if extension := submission.get("extension"):
            late -= extension
        if late.total_seconds() <= 0:
            return None
        student = submission["student_id"]
        penalty = self.late.late_submission_penalty(student, score, late.total_seconds())
        return None if penalty is None else float(min(max(penalty, 0), score))
