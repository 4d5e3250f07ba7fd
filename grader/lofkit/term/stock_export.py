"""The plugin behind stock `nbgrader export`."""

from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.roster.classlist import ClassList
from lofkit.roster.students import Student, name_key, name_keys
from lofkit.term.export import to_csv
from lofkit.term.grades import StudentGrade, course_grades
from lofkit.term.warnings import warn

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)

Row = list[object]


class Export(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, properly quoted. A lab has the students and scores of `lofkit export`."""

    def export(self, gradebook: Gradebook) -> None:
        assignments = [a for a in gradebook.assignments if is_wanted(a.name, self.assignment)]
        try:
            people = ClassList(Course.open(Path(self.parent.coursedir.root)))
            names = {assignment.name for assignment in assignments}
            labs = [lab for lab in people.course.labs() if lab.name in names]
            grades = course_grades(people, labs)
        except UserError as error:
            raise SystemExit(str(error)) from None
        everyone = {student.id: student for student in people.students(labs)}
        students = {student.id: student for student in gradebook.students}
        rows: list[Row] = []
        for assignment in assignments:
            works = {work.student_id: work for work in assignment.submissions}
            if assignment.name in grades:
                self.warn_of(assignment.name, grades[assignment.name])
                found = [
                    lab_row(g, students.get(g.id), works.get(g.submission), everyone[g.id])
                    for g in grades[assignment.name]
                ]
            else:
                found = [stock_row(student, works.get(id)) for id, student in students.items()]
            rows += [
                [assignment.name, assignment.duedate, *row, assignment.max_score]
                for row in found
                if is_wanted(str(row[1]), self.student)
            ]
        destination = self.to or "grades.csv"
        self.log.info("Exporting grades to %s", destination)
        write_atomically(Path(destination), to_csv([COLUMNS, *rows]))

    def warn_of(self, lab: str, grades: list[StudentGrade]) -> None:
        for warning in (
            *warn([g for g in grades if g.status == "ungraded"], "is ungraded, and has no score"),
            *warn([g for g in grades if g.unmarked], "has unmarked written answers, counted as 0"),
        ):
            self.log.warning("%s %s", lab, warning)


def is_wanted(name: str, chosen: list[object]) -> bool:
    return not chosen or name in map(str, chosen)


def lab_row(grade: StudentGrade, stored: Any, work: Any, student: Student) -> Row:
    """`stored` and `work` are the gradebook's rows, if there are any."""
    first, last = student.first_and_last_name
    stored_name = " ".join(filter(None, [stored.first_name, stored.last_name])) if stored else ""
    # The row of this id may be that of a folder, which holds another student's work.
    if stored_name and (not student.name or name_key(stored_name) in name_keys(student.name)):
        first, last = stored.first_name, stored.last_name
    scores: Row = [float(grade.earned), grade.late_penalty, grade.score or 0.0]
    scores = [None] * 3 if grade.status == "ungraded" else scores
    return [work and work.timestamp, grade.id, last, first, student.email, *scores]


def stock_row(student: Any, work: Any) -> Row:
    raw, penalty = (work.score, work.late_submission_penalty) if work else (0.0, 0.0)
    person = [student.id, student.last_name, student.first_name, student.email]
    return [work and work.timestamp, *person, raw, penalty, max(0.0, raw - penalty)]
