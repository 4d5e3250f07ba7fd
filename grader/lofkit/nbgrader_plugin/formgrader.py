"""Formgrader's lists, with the scores that the export has, and its errors without tracebacks."""

import contextlib
from collections import Counter
from collections.abc import Callable
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.nbgrader_plugin.commands import REFUSAL, find_course
from lofkit.record.nbgrader_fixes import wrap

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


def penalties(api: Any, name: str | None) -> Counter[str]:
    """By submission, for one assignment or summed over all."""
    from lofkit.term.grades import late_penalties

    total: Counter[str] = Counter()
    with contextlib.suppress(UserError):
        total.update(late_penalties(find_labs(api, name)))
    return total


def charged(assignment: int | None, key: str) -> Callable[..., Any]:
    """For a method that gives rows with a score. `assignment` is that argument's position."""

    def method(stock: Any, api: Any, *arguments: Any, **options: Any) -> Any:
        found = stock(api, *arguments, **options)
        listed = found if isinstance(found, list) else [found]
        if rows := [row for row in listed if row and row["score"]]:
            name = options.get("assignment_id")
            due = penalties(api, name if name or assignment is None else arguments[assignment])
            for row in rows:
                row["score"] = round(max(0.0, row["score"] - due[row[key]]), 6)
        return found

    return method


def charged_average(
    stock: Any, api: Any, assignment_id: str, *arguments: Any, **options: Any
) -> Any:
    found = stock(api, assignment_id, *arguments, **options)
    for row in found if isinstance(found, list) else filter(None, [found]):
        if row["average_score"] and (due := penalties(api, assignment_id)):
            row["average_score"] -= due.total() / len(due)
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
        wrap(NbGraderAPI, name, charged(0, "student"))
    wrap(NbGraderAPI, "get_student_notebook_submissions", charged(1, "student"))
    for name in ("get_students", "get_student"):
        wrap(NbGraderAPI, name, charged(None, "id"))
    for name in ("get_assignment", "get_notebooks"):
        wrap(NbGraderAPI, name, charged_average)
    wrap(NbGraderAPI, "get_autograded_students", autograded)
    for name in BUTTONS:
        wrap(NbGraderAPI, name, plainly)
