"""Formgrader's lists, with the scores that the export has, and its errors without tracebacks."""

import contextlib
import statistics
from collections.abc import Callable
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.nbgrader_plugin.commands import REFUSAL, find_course
from lofkit.record.nbgrader_fixes import wrap

Row = dict[str, Any]
BUTTONS = (
    *("generate_assignment", "release_assignment", "autograde"),
    *("generate_feedback", "release_feedback"),
)


def find_labs(api: Any, name: str | None) -> list[Lab]:
    """A list must still show while the settings are broken. The buttons say what is wrong."""
    with contextlib.suppress(UserError):
        if course := find_course(api.coursedir):
            return [lab for lab in course.labs() if name in (None, lab.name)]
    return []


def corrections(api: Any, assignment_id: str | None) -> dict[str, float]:
    """For one assignment's scores or, with None, for the students' totals."""
    from lofkit.term.corrections import lab_corrections, total_corrections

    with contextlib.suppress(UserError):
        if labs := find_labs(api, assignment_id):
            return lab_corrections(labs) if assignment_id else total_corrections(labs)
    return {}


def as_list(found: Any) -> list[Row]:
    return found if isinstance(found, list) else [found] if found else []


def correct(rows: list[Row], key: str, by: dict[str, float]) -> None:
    for row in rows:
        row["score"] = round(max(0.0, row["score"] + by.get(row[key], 0.0)), 6)


def with_final_scores(position: int) -> Callable[..., Any]:
    """For a method that gives submissions, and has the assignment at this `position`."""

    def method(stock: Any, api: Any, *arguments: Any, **options: Any) -> Any:
        before, api.needs_totals = getattr(api, "needs_totals", True), False
        try:  # it lists all students for their names alone
            found = stock(api, *arguments, **options)
        finally:
            api.needs_totals = before
        if rows := [row for row in as_list(found) if row["score"]]:
            name = options.get("assignment_id") or arguments[position]
            correct(rows, "student", corrections(api, name))
        return found

    return method


def with_final_totals(stock: Any, api: Any, *arguments: Any, **options: Any) -> Any:
    found = stock(api, *arguments, **options)
    if getattr(api, "needs_totals", True):
        correct(as_list(found), "id", corrections(api, None))
    return found


def with_final_average(stock: Any, api: Any, assignment_id: str, *more: Any, **options: Any) -> Any:
    found = stock(api, assignment_id, *more, **options)
    for row in as_list(found):
        if row["average_score"] and (by := corrections(api, assignment_id)):
            row["average_score"] += statistics.fmean(by.values())
    return found


def autograded(stock: Any, api: Any, assignment_id: str) -> set[str]:
    """nbgrader goes by timestamps. Our results know the work and the suite that they are for."""
    from lofkit.grade import current_results

    for lab in find_labs(api, assignment_id):
        try:
            current = {student for student, result in current_results(lab).items() if result}
        except UserError:
            return set()
        with api.gradebook as gradebook:
            return current & {
                work.student_id for work in gradebook.assignment_submissions(assignment_id)
            }
    return set(stock(api, assignment_id))


def plainly(stock: Any, *arguments: Any, **options: Any) -> Any:
    outcome = stock(*arguments, **options)
    if REFUSAL in outcome.get("error", ""):
        outcome["error"] = outcome["error"].rpartition(REFUSAL)[2].strip()
    return outcome


def install() -> None:
    for name in ("get_submissions", "get_submission", "get_notebook_submissions"):
        wrap(NbGraderAPI, name, with_final_scores(0))
    wrap(NbGraderAPI, "get_student_notebook_submissions", with_final_scores(1))
    for name in ("get_students", "get_student"):
        wrap(NbGraderAPI, name, with_final_totals)
    for name in ("get_assignment", "get_notebooks"):
        wrap(NbGraderAPI, name, with_final_average)
    wrap(NbGraderAPI, "get_autograded_students", autograded)
    for name in BUTTONS:
        wrap(NbGraderAPI, name, plainly)
