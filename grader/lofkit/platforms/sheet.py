"""A platform's own grade sheet, read so that it can be written back as it was."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from lofkit.course import Lab
from lofkit.errors import UserError

MAX_SHEET_MB = 50
BOM = "\ufeff"
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
CANVAS_ASSIGNMENT = re.compile(r"(.+) \(\d+\)", re.DOTALL)
MOODLE_PARTICIPANT = re.compile(r"\D+(\d+)")

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """`students` pairs a row with the ids in it, the platform's own first."""

    platform: str
    title: str
    column: int
    maximum: str
    students: list[tuple[Row, list[str]]]


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    layout: Layout
    separator: str
    start: str
    newline: str

    @property
    def maximum(self) -> float:
        return to_number(self.layout.maximum)

    def is_excused(self, row: Row) -> bool:
        return cell(row, self.layout.column).upper() == "EX"

    def decimal_mark(self) -> str:
        grades = [cell(row, self.layout.column) for row, _ in self.layout.students]
        numbers = "".join(filter(NUMBER.fullmatch, [self.layout.maximum, *grades]))
        usual = "," if self.separator == ";" else "."
        return next((mark for mark in numbers if mark in ".,"), usual)

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return (self.start + text.getvalue()).encode(errors="surrogateescape")


def read_sheet(path: Path, lab: Lab) -> Sheet:
    if not path.is_file() or path.stat().st_size > MAX_SHEET_MB * 1e6:
        raise UserError(f"{path} is not a file of up to {MAX_SHEET_MB} MB. Give the sheet's CSV.")
    # Bytes that are not UTF-8 pass through, so the sheet keeps the encoding it came in.
    text = path.read_bytes().decode(errors="surrogateescape")
    if "\0" in text:
        raise UserError(f"{path} is a workbook or UTF-16 text. Save it as CSV UTF-8.")
    start, newline = BOM if text.startswith(BOM) else "", "\r\n" if "\r\n" in text else "\n"
    damage = ""
    for separator in ",;\t":
        lines = io.StringIO(text.removeprefix(BOM), newline="")
        # Strict, because an unclosed quote would otherwise swallow the rows below it.
        reader = csv.reader(lines, delimiter=separator, strict=True)
        rows: list[Row] = []
        try:
            rows.extend(reader)
        except csv.Error as error:
            if any(map(is_header, rows)):
                damage = f"Line {reader.line_num} is not valid CSV ({error}). "
            continue
        if layout := find_layout(rows, lab):
            check_maximum(layout, path)
            return Sheet(rows, layout, separator, start, newline)
    raise UserError(
        f"{path} cannot be read as a Canvas gradebook export or a Moodle grading worksheet with "
        f"grades in points. {damage}Download the sheet again, or export without --into."
    )


def cell(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def to_number(text: str) -> float:
    return float(text.replace(",", "."))


def is_header(row: Row) -> bool:
    return sum(bool(text.strip()) for text in row) >= 3


def find_layout(rows: list[Row], lab: Lab) -> Layout | None:
    for top, row in enumerate(rows):
        if is_header(row):
            header, body = [text.strip() for text in row], rows[top + 1 :]
            return canvas_layout(header, body, lab) or moodle_layout(header, body)
    return None


def canvas_layout(header: Row, body: list[Row], lab: Lab) -> Layout | None:
    names = [name.upper() for name in header]
    titles = {i: m[1] for i, name in enumerate(header) if (m := CANVAS_ASSIGNMENT.fullmatch(name))}
    if "ID" not in names or not titles:
        return None
    column = canvas_column(titles, lab)
    ids = [names.index(name) for name in ("ID", "SIS USER ID", "SIS LOGIN ID") if name in names]
    students = [(row, [cell(row, i) for i in ids]) for row in body if cell(row, ids[0])]
    # Of the rows above the first student, only Points Possible holds a number.
    above = body[: body.index(students[0][0])] if students else body
    maximum = next((cell(row, column) for row in above if cell(row, column)[:1].isdigit()), "")
    return Layout("Canvas", header[column], column, maximum, students)


def canvas_column(titles: dict[int, str], lab: Lab) -> int:
    """The one assignment named for the lab, or else the only assignment."""

    def named_for(name: str) -> list[int]:
        words = r"[\W_]*0*".join(re.findall(r"[^\W\d_]+|\d+", name))
        return [i for i, title in titles.items() if re.search(rf"(?i)\b{words}(?!\d)", title)]

    columns = named_for(lab.name)
    if not columns and not any(map(named_for, lab.course.lab_names())):
        columns = list(titles)
    if len(columns) != 1:
        raise UserError(
            f"The sheet has no one column for {lab.name}. Its assignments are "
            f"{', '.join(map(repr, titles.values()))}. Put {lab.name} in the heading of the "
            "right one alone, and keep the number in parentheses."
        )
    return columns[0]


def moodle_layout(header: Row, body: list[Row]) -> Layout | None:
    names = [name.lower() for name in header]
    first = names.index("identifier" if "identifier" in names else next(filter(None, names)))
    matches = [(row, MOODLE_PARTICIPANT.fullmatch(cell(row, first))) for row in body]
    students = [(row, [found[1]]) for row, found in matches if found]
    columns = [{cell(row, i) for row, _ in students} - {""} for i in range(len(header))]
    if "grade" in names and "maximum grade" in names:
        grade, maximum = names.index("grade"), names.index("maximum grade")
    else:  # Headings are translated, so look for grades with their maximum beside them.
        pairs = [(i, i + 1) for i in range(first + 1, len(header) - 1) if header[i]]
        pairs = [(i, j) for i, j in pairs if are_grades_out_of(columns[i], columns[j])]
        if not pairs:
            return None
        grade, maximum = pairs[-1]
    return Layout("Moodle", header[grade], grade, " or ".join(sorted(columns[maximum])), students)


def are_grades_out_of(grades: set[str], maxima: set[str]) -> bool:
    cells = grades | maxima
    if len(maxima) != 1 or not all(map(NUMBER.fullmatch, cells)):
        return False
    return max(map(to_number, cells)) == to_number(*maxima)


def check_maximum(layout: Layout, path: Path) -> None:
    maximum = layout.maximum
    if (
        not NUMBER.fullmatch(maximum)
        or MAY_BE_THOUSANDS.fullmatch(maximum)
        or not to_number(maximum)
    ):
        raise UserError(
            f"{path} gives no clear maximum for {layout.title!r} (found {maximum!r}). Keep the "
            "sheet's Points Possible row or Maximum Grade column, with a number such as 100."
        )
