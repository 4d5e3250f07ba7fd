"""The plugin behind stock `nbgrader export`."""

from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.term.export import to_csv, warn
from lofkit.term.grades import student_grades

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class Export(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, properly quoted, and with no score where work is ungraded."""

    def export(self, gradebook: Gradebook) -> None:
        rows: list[Any] = [COLUMNS]
        for assignment in gradebook.assignments:
            if is_wanted(assignment.name, self.assignment):
                ungraded = self.find_ungraded(assignment.name)
                works = {work.student_id: work for work in assignment.submissions}
                rows += [
                    row(assignment, student, works.get(student.id), student.id in ungraded)
                    for student in gradebook.students
                    if is_wanted(student.id, self.student)
                ]
        destination = self.to or "grades.csv"
        self.log.info("Exporting grades to %s", destination)
        write_atomically(Path(destination), to_csv(rows))

    def find_ungraded(self, assignment: str) -> set[str]:
        try:
            course = Course.open(Path(self.parent.coursedir.root))
            is_ours = assignment in course.lab_names()
            students = student_grades(course.lab(assignment)) if is_ours else []
        except UserError as error:
            raise SystemExit(str(error)) from None
        ungraded = [student for student in students if student.status == "ungraded"]
        unmarked = [student for student in students if student.unmarked]
        for warning in (
            *warn(ungraded, f"{assignment} is ungraded, and has no score"),
            *warn(unmarked, f"{assignment} has unmarked written answers, which count as 0"),
        ):
            self.log.warning(warning)
        return {student.id for student in ungraded}


def is_wanted(name: str, chosen: list[object]) -> bool:
    return not chosen or name in map(str, chosen)


def row(assignment: Any, student: Any, work: Any, is_ungraded: bool) -> list[object]:
    raw, penalty = (work.score, work.late_submission_penalty) if work else (0.0, 0.0)
    scores = [None] * 3 if is_ungraded else [raw, penalty, max(0.0, raw - penalty)]
    person = [student.id, student.last_name, student.first_name, student.email]
    times = [assignment.duedate, work and work.timestamp]
    return [assignment.name, *times, *person, *scores, assignment.max_score]
