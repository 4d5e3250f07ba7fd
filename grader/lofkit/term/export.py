"""`lofkit export`: a table of marks, or the platform's own sheet filled in."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.platforms import canvas
from lofkit.platforms.detect import read_sheet
from lofkit.platforms.sheet import Sheet
from lofkit.read.work import load_template
from lofkit.roster.classlist import ClassList
from lofkit.term import upload
from lofkit.term.grades import StudentGrade, course_grades, read_maxima
from lofkit.term.returned import SHEET, note_returned
from lofkit.term.totals import term_rows
from lofkit.term.warnings import is_flagged, lab_warnings

DETAILS = ("max_score", "unmarked", "hours_late", "late_penalty", "name", "reason", "mistakes")

Export = tuple[bytes, list[str]]


def export(lab: Lab, into: Path | None, allow_unmarked: bool) -> Export:
    """The file's content, and warnings for the instructor."""
    people = ClassList(lab.course)
    if into:
        sheet = read_sheet(into)
        column = canvas.find_column(sheet, lab) if sheet.platform == "Canvas" else min(sheet.maxima)
        return fill_sheet(sheet, people, {lab: column}, allow_unmarked)
    students = course_grades(people, [lab])[lab.name]
    names = list(read_maxima(load_template(lab.release)))
    rows = [table_row(student, names) for student in students]
    warnings = [*people.unmatched(lab), *people.leavers([lab]), *lab_warnings(lab, students)]
    return to_csv([["student", "status", "score", *names, *DETAILS], *rows]), warnings


def export_term(course: Course, into: Path | None, allow_unmarked: bool) -> Export:
    """Every lab that anybody has handed in."""
    people, labs = ClassList(course), [lab for lab in course.labs() if lab.students()]
    if not labs:
        raise UserError("Nothing is handed in yet. Run `lofkit import LAB ZIP` first.")
    if into:
        sheet = read_sheet(into)
        if not (columns := upload.find_columns(sheet, people, labs)):
            raise UserError(
                f"{into} is for none of the labs with work. Download it from the assignment that "
                "you imported. In Canvas's sheet, put each lab's name in its column's heading."
            )
        content, warnings = fill_sheet(sheet, people, columns, allow_unmarked)
        if sheet.platform == "Canvas":
            warnings += [
                f"{lab.name}: The sheet has no column for it." for lab in labs if lab not in columns
            ]
        return content, warnings
    grades = course_grades(people, labs)
    rows, warnings = term_rows(course, people.students(labs), grades, allow_unmarked)
    for lab in labs:
        warnings += people.unmatched(lab)
        warnings += [f"{lab.name}: {text}" for text in lab_warnings(lab, grades[lab.name])]
    return to_csv(rows), [*warnings, *people.leavers(labs)]


def fill_sheet(sheet: Sheet, people: ClassList, columns: dict[Lab, int], allow: bool) -> Export:
    grades, warnings = course_grades(people, list(columns)), []
    for lab, column in columns.items():
        own = grades[lab.name]
        notes = [*lab_warnings(lab, own), *upload.fill(sheet, people, lab, column, own, allow)]
        warnings += people.unmatched(lab)
        warnings += [f"{lab.name}: {text}" for text in notes] if len(columns) > 1 else notes
    if len(sheet.maxima) > len(columns):
        upload.drop_other_assignments(sheet, set(columns.values()))
        warnings.append(
            "Other assignments' columns are left out, so the upload cannot change them."
        )
    if sheet.platform == "Moodle":
        warnings.append("Upload the grades before the feedback, or Moodle will skip them.")
    for lab in columns:
        note_returned(lab, grades[lab.name], SHEET)
    return sheet.table.to_bytes(), warnings


def check_destination(path: Path, into: Path | None) -> None:
    """A slip in -o must not destroy the gradebook or the platform's sheet."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt") or path.is_dir():
        raise UserError(
            f"The export is CSV, so it cannot go to {path}. Give a name like marks.csv."
        )
    content = path.read_bytes() if path.exists() and not into else b""
    if content and not is_own(content):
        raise UserError(
            f"{path} is not an earlier export. Fill it in with --into, or name a new file."
        )


def is_own(content: bytes) -> bool:
    header = content.partition(b"\n")[0]
    is_term = header.startswith(b"student,name,") and header.endswith(b",total")
    return is_term or header.startswith(b"student,status,")


def table_row(student: StudentGrade, names: list[str]) -> list[object]:
    seconds = student.seconds_late
    hours_late = "unknown" if is_flagged(student) else seconds and seconds / 3600
    return [
        student.id,
        student.status,
        student.score,
        *(student.marks.get(name) for name in names),
        student.maximum,
        " ".join(student.unmarked),
        hours_late,
        student.late_penalty if student.marks else None,
        student.name,
        student.reason,
        " ".join(student.result.mistakes) if student.result else "",
    ]


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    def spell(value: object) -> object:
        # A spreadsheet would run such text as a formula.
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return f"'{value}"
        return round(value, 6) if isinstance(value, float) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spell, row) for row in rows)
    return text.getvalue().encode(errors="replace")
