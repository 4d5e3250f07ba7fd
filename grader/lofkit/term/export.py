"""`lofkit export`: a table of marks, or the platform's own sheet filled in."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.platforms.sheet import NUMBER, Row, Sheet, cell, read_sheet, to_number
from lofkit.read.work import load_template
from lofkit.term.grades import StudentGrade, student_grades
from lofkit.text import counted, some

DETAILS = ("max_score", "unmarked", "hours_late", "late_penalty", "name", "reason", "mistakes")


def export(lab: Lab, into: Path | None, allow_unmarked: bool) -> tuple[bytes, list[str]]:
    """The file's content, and warnings for the instructor."""
    sheet = read_sheet(into, lab) if into else None
    students = student_grades(lab)
    warnings = list(class_warnings(lab, students))
    if sheet is None:
        template = load_template(lab.release)
        names = [*template.steps, *template.questions]
        rows = [table_row(student, names) for student in students]
        return to_csv([["student", "status", "score", *names, *DETAILS], *rows]), warnings
    places = find_rows(sheet, students)
    if not places:
        raise UserError(
            f"No student with work for {lab.name} is in {into}. Download the sheet from the "
            "assignment whose submissions you imported, and import those first."
        )
    waiting = [s.id for s, row in places if s.unmarked and not sheet.is_excused(row)]
    if waiting and not allow_unmarked:
        raise UserError(
            f"Written answers are unmarked for {counted(len(waiting), 'student')}: "
            f"{some(waiting)}. "
            "Mark them in formgrader, or pass --allow-unmarked to count them as 0."
        )
    warnings += fill(sheet, places, students)
    return sheet.to_bytes(), warnings


def check_destination(path: Path, into: Path | None) -> None:
    """A slip in -o must not destroy the gradebook or the platform's sheet."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt") or path.is_dir():
        raise UserError(
            f"The export is CSV, so it cannot go to {path}. Give a name like marks.csv."
        )
    if path.exists() and not into and not b"student,status,".startswith(path.read_bytes()[:15]):
        raise UserError(
            f"{path} is not an earlier export. Fill it in with --into, or name a new file."
        )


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


def is_flagged(student: StudentGrade) -> bool:
    """Late by the platform's word alone."""
    return bool(student.receipt and student.receipt.late and student.seconds_late is None)


def warn(students: list[StudentGrade], message: str) -> Iterator[str]:
    if students:
        yield f"{message} ({counted(len(students), 'student')}): {some([s.id for s in students])}"


def class_warnings(lab: Lab, students: list[StudentGrade]) -> Iterator[str]:
    scored = [student for student in students if student.marks]
    yield from warn(
        [s for s in students if s.unmarked], "Scores lack written answers that are still unmarked"
    )
    yield from warn(
        [s for s in students if s.status == "ungraded"],
        f"No score, because the work is ungraded; `lofkit grade {lab.name}` mends it or says why",
    )
    yield from warn([s for s in students if s.status == "review"], "Scored, but worth a look")
    yield from warn(
        [s for s in students if s.outdated],
        "An answer changed after you marked it by hand; the mark counts until you give it again",
    )
    remedy = f"It needs a due date and a time in submitted/ID/{lab.name}/timestamp.txt"
    yield from warn(
        list(filter(is_flagged, scored)), f"Flagged late by Canvas, but given no penalty. {remedy}"
    )
    if lab.course.settings.late.percent_per_day:
        # Canvas vouches for those that it did not flag.
        unknown = [s for s in scored if not s.receipt or s.receipt.platform != "Canvas"]
        unknown = [s for s in unknown if s.seconds_late is None]
        yield from warn(unknown, f"The late policy was not applied. {remedy}")


def find_rows(sheet: Sheet, students: list[StudentGrade]) -> list[tuple[StudentGrade, Row]]:
    """By the platform's id. Work that came another way may be under a Canvas id or login."""
    platform, rows = sheet.layout.platform, sheet.layout.students
    present = [student for student in students if student.status != "missing"]
    own = {
        s.receipt.platform_id: s for s in present if s.receipt and s.receipt.platform == platform
    }
    imported = {student.id for student in own.values()}
    others = {s.id.casefold(): s for s in present if s.id not in imported and platform == "Canvas"}
    places = []
    for row, ids in rows:
        choices = [own.get(ids[0].removesuffix(".0")), *(others.get(i.casefold()) for i in ids)]
        if student := next(filter(None, choices), None):
            places.append((student, row))
    return places


def fill(
    sheet: Sheet, places: list[tuple[StudentGrade, Row]], students: list[StudentGrade]
) -> list[str]:
    column, mark = sheet.layout.column, sheet.decimal_mark()
    excused, capped, changed, kept = [], [], [], []
    for student, row in places:
        before = cell(row, column)
        if sheet.is_excused(row):
            excused.append(student)
        elif student.score is None:
            kept += [student] if before else []
        else:
            # As people round, with a half going up.
            score = round(student.score / student.maximum * sheet.maximum + 1e-9, 2)
            if sheet.layout.platform == "Moodle" and score > sheet.maximum:
                score = sheet.maximum
                capped.append(student)
            if before and not (NUMBER.fullmatch(before) and to_number(before) == score):
                changed.append(student)
            row += [""] * (column + 1 - len(row))
            row[column] = f"{score:.2f}".replace(".", mark)
    placed = {student.id for student, _ in places}
    absent = [s for s in students if s.marks and s.id not in placed]
    return [
        f"Scores are in the column {sheet.layout.title!r}, out of {sheet.maximum:g}.",
        *warn(absent, "Scored, but not in the sheet"),
        *warn(changed, "A different grade in the sheet was replaced"),
        *warn(kept, "Ungraded, so the sheet's earlier grade stands"),
        *warn(excused, "Excused in the sheet, and left so"),
        *warn(capped, "Cut to the maximum, since Moodle takes no more"),
    ]
