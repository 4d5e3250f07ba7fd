"""Marks and comments given by hand, read from and written to the gradebook."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from nbgrader import api

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.record.database import open_gradebook


@dataclass(frozen=True)
class HandMark:
    """`name` is a step or a question. None leaves a score or comment alone, and "" clears it."""

    submission: str
    name: str
    score: float | str | None = None
    comment: str | None = None


def cell_rows(gradebook: Any, lab: Lab, model: Any, *columns: Any) -> Any:
    """A query of a lab's grades or comments: the submission's id, the cell's name, `columns`."""
    work, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    rows = gradebook.db.query(work.student_id, api.BaseCell.name, *columns).select_from(model)
    rows = rows.join(model.cell).join(model.notebook).join(notebook.assignment)
    return rows.join(work.assignment).filter(api.Assignment.name == lab.name)


def by_answer(gradebook: Any, lab: Lab, model: Any) -> dict[tuple[str, str], Any]:
    """A step's grade belongs to its check cell, and its comment to its answer cell."""
    comments = cell_rows(gradebook, lab, api.Comment).all()
    names = {name for _, name in comments}
    return {
        (submission, name if name in names else name.removeprefix("check_")): row
        for submission, name, row in cell_rows(gradebook, lab, model, model)
    }


def read_hand_marks(lab: Lab) -> dict[tuple[str, str], tuple[float | None, str]]:
    """The manual score and the comment of every answer, by submission and step or question."""
    with open_gradebook(lab.course) as gradebook:
        grades, comments = (by_answer(gradebook, lab, model) for model in (api.Grade, api.Comment))
        return {
            key: (grades[key].manual_score, comment.manual_comment or "")
            for key, comment in comments.items()
        }


def write_hand_marks(lab: Lab, marks: Iterable[HandMark]) -> None:
    """All of them or none, and into the backup too. The caller holds the course's lock."""
    with open_gradebook(lab.course) as gradebook:
        grades, comments = (by_answer(gradebook, lab, model) for model in (api.Grade, api.Comment))
        for mark in marks:
            key = mark.submission, mark.name
            if key not in grades:
                raise UserError(
                    f"The gradebook has no {mark.name} of {mark.submission}. Run "
                    f"`lofkit grade {lab.name}`, then this again."
                )
            if mark.score is not None:
                grade = grades[key]
                grade.manual_score = None if mark.score == "" else float(mark.score)
                grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None
            if mark.comment is not None:
                comments[key].manual_comment = mark.comment or None
        gradebook.db.commit()
