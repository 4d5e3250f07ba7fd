"""Our feedback pages, written for Formgrader and released through nbgrader's exchange."""

import logging
from collections.abc import Callable
from pathlib import Path

from nbgrader.utils import notebook_hash

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.pages.feedback import write_feedback
from lofkit.pages.render import page_path
from lofkit.platforms.attempts import earlier_attempts
from lofkit.term.grades import StudentGrade, student_grades
from lofkit.term.returned import EXCHANGE, note_returned
from lofkit.text import counted, some
from lofkit.timestamps import read_secret

Choice = Callable[..., bool]


def write_pages(lab: Lab, is_chosen: Choice, log: logging.Logger) -> list[StudentGrade]:
    """Returns those of the chosen students who have a page."""
    handed_in = [grade for grade in student_grades(lab) if grade.submission]
    grades = [grade for grade in handed_in if is_chosen(grade.id, grade.submission)]
    if not any(grade.result for grade in grades):
        raise UserError(
            f"This work needs autograding first. Run `lofkit grade {lab.name}`, then this again."
        )
    is_everyone = len(grades) == len(handed_in)
    log.info("%s", write_feedback(lab, None if is_everyone else [grade.id for grade in grades]))
    if waiting := [grade.id for grade in grades if not grade.result]:
        log.warning("No page for work that needs autograding: %s", some(waiting, None))
    return [grade for grade in grades if grade.result]


def exchange_copies(lab: Lab, submission: str) -> list[Path]:
    """The work as it came through the exchange. If mail replaced it, that is an earlier attempt."""
    if read_secret(folder := lab.submitted(submission)):
        return [folder]
    return list(filter(read_secret, earlier_attempts(lab, submission)))


def release_pages(lab: Lab, is_chosen: Choice, target: Path, log: logging.Logger) -> None:
    """The pages are written anew, so that none is stale.

    A student's own nbgrader looks for a page under a hash of each notebook that they handed in.
    """
    reached, no_notebook, elsewhere = [], [], []
    grades = write_pages(lab, is_chosen, log)
    for grade in grades:
        copies = exchange_copies(lab, grade.submission)
        names = {
            notebook_hash(secret=read_secret(folder), notebook_id=notebook.stem)
            for folder in copies
            for notebook in folder.glob("*.ipynb")
        }
        # A group has one copy in the exchange, which only the member who submitted can fetch.
        if not copies or (grade.submission in grade.members and grade.id != grade.submission):
            elsewhere.append(grade.id)
        elif not names:
            no_notebook.append(grade.id)
        else:
            for path in (target / f"{name}.html" for name in names):
                write_atomically(path, page_path(lab, grade.id).read_bytes())
                path.chmod(0o644)
            reached.append(grade)
    note_returned(lab, grades, EXCHANGE)
    log.info("Released feedback to %s.", counted(len(reached), "student"))
    for students, cause in (
        (elsewhere, "they did not submit through the exchange"),
        (no_notebook, "nbgrader fetches feedback only for a notebook, and they handed in none"),
    ):
        if students:
            send = f"Send them feedback/ID/{lab.name}/{lab.name}.html"
            log.warning("Not reached, since %s: %s. %s.", cause, some(students, None), send)
    if not reached:
        raise UserError("No feedback was released: the exchange reaches none of these students.")
