"""Writing results into nbgrader's gradebook, many students to a transaction."""

import contextlib
import os
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import insert, select, update
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import Config, PyFileConfigLoader

from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.read.work import Template
from lofkit.record.result import Result
from lofkit.timestamps import read_timestamp

Row = dict[str, Any]


def nbgrader_config(course: Course) -> Config:
    try:
        config: Config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
    except Exception as error:
        raise UserError(f"{course.root / 'nbgrader_config.py'} fails: {error}. Fix it.") from None
    return config


@contextlib.contextmanager
def open_gradebook(course: Course, config: Config | None = None) -> Iterator[Any]:
    folders = CourseDirectory(config=config or nbgrader_config(course))
    # nbgrader runs `alembic` by name to start a gradebook, and our venv may not be activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = path if scripts in path.split(os.pathsep) else scripts + os.pathsep + path
    try:
        with api.Gradebook(folders.db_url, folders.course_id or "default_course") as gradebook:
            yield gradebook
    except DatabaseError as error:
        raise UserError(
            f"The gradebook cannot be used: {error.orig}. No mark was lost. Close whatever else "
            "is writing to it or free some disk space, then run this again."
        ) from None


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
    def __init__(self, gradebook: Any, config: Config, lab: Lab, template: Template) -> None:
        self.db, self.lab, self.template = gradebook.db, lab, template
        try:
            notebook = gradebook.find_notebook(lab.name, lab.name)
        except api.MissingEntry:
            raise UserError(f"{lab.name} is not in the gradebook. Run `lofkit build`.") from None
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.due = notebook.assignment.duedate
        self.grade_cells = {cell.name: cell.id for cell in notebook.grade_cells}
        self.answer_cells = {cell.name: cell.id for cell in notebook.solution_cells}
        self.stubs = {cell["id"]: cell["source"] for cell in template.notebook["cells"]}
        if set(self.answer_cells) != {*template.steps, *template.questions}:
            raise UserError(f"The gradebook has other cells than {lab.name}. Run `lofkit build`.")
        self.late = AssignLatePenalties(config=config)
        self.late.init_plugin()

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
        for entry in entries:
            student = entry.result.student
            students.row(student)
            submission = submissions.row(self.assignment_id, student)
            submission["timestamp"] = self.timestamp(student) or submission.get("timestamp")
            notebook = notebooks.row(submission["id"], self.notebook_id)
            notebook["flagged"] = is_flagged(entry, notebook.get("flagged"))
            score = self.fill_cells(entry, notebook["id"], grades, comments)
            notebook["late_submission_penalty"] = self.penalty(submission, score)
        for table in (students, submissions, notebooks, grades, comments):
            table.save()
        self.db.commit()

    def fill_cells(
        self, entry: ResultChange, notebook: str, grades: RowBatch, comments: RowBatch
    ) -> float:
        """Set the automatic scores and comments, and return the notebook's score."""
        result = entry.result
        answers = self.answers(result)
        earlier = self.answers(entry.previous) if entry.previous else answers
        scores: dict[str, float | None] = {step.name: step.score for step in result.steps}
        if result.steps and not result.notes:  # a note may mean that an answer was misplaced
            scores |= {name: 0.0 for name in self.template.questions if name not in answers}
        total = 0.0
        for name, cell in self.answer_cells.items():
            blank = bool(result.steps) and name not in answers
            comments.row(notebook, cell)["auto_comment"] = "No response." if blank else None
            grade_cell = f"check_{name}" if name in self.template.steps else name
            grade = grades.row(notebook, self.grade_cells[grade_cell])
            manual, grade["auto_score"] = grade.get("manual_score"), scores.get(name)
            if manual is None:
                grade["needs_manual_grade"] = grade["auto_score"] is None
            elif answers.get(name) != earlier.get(name) and result.cells:
                grade["needs_manual_grade"] = True  # the mark was for an earlier answer
            total += (grade["auto_score"] or 0) if manual is None else manual
            total += grade.get("extra_credit") or 0
        return total

    def answers(self, result: Result) -> dict[str, str]:
        """The answers that are neither empty nor the stub."""
        texts = {cell.place: cell.source.strip() for cell in result.cells if not cell.added}
        return {
            k: text for k, text in texts.items() if text and text != self.stubs.get(k, "").strip()
        }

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
        plugin, student = self.late.plugin_inst, submission["student_id"]
        penalty = plugin.late_submission_penalty(student, score, late.total_seconds())
        return None if penalty is None else float(min(max(penalty, 0), score))


def is_flagged(entry: ResultChange, flagged: bool | None) -> bool:
    """Flag a new reason to look and unflag a past one, but leave an instructor's choice alone."""
    before = entry.previous.reason if entry.previous and flagged is not None else ""
    return bool(entry.result.reason) if entry.result.reason != before else bool(flagged)
