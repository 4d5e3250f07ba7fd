"""Canvas's gradebook export."""

import re

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.platforms.sheet import Line, Sheet, whole
from lofkit.platforms.tables import CsvFile, Row, cell, heading
from lofkit.roster.receipts import Author

ASSIGNMENT = re.compile(r"(.+?)\s*\(\d+\)", re.DOTALL)


def is_header(row: Row) -> bool:
    headings = set(map(heading, row))
    has_assignment = any(ASSIGNMENT.fullmatch(text.strip()) for text in row)
    return "id" in headings and (has_assignment or {"student", "section"} <= headings)


def read_canvas(table: CsvFile) -> Sheet:
    id, name = table.column("ID"), table.column("Student")
    number, login = table.column("SIS User ID"), table.column("SIS Login ID")
    lines, above = [], []
    for row in table.body:
        if user := whole(cell(row, id)):
            details = cell(row, name), cell(row, login), whole(cell(row, number))
            lines.append(Line(row, Author(user, user, *details)))
        else:
            above.append(row)
    # Of the rows without an id, only Points Possible holds a number.
    maxima = {
        column: next((cell(row, column) for row in above if cell(row, column)[:1].isdigit()), "")
        for column, title in enumerate(table.header)
        if ASSIGNMENT.fullmatch(title)
    }
    return Sheet("Canvas", table, lines, maxima)


def columns_named_for(sheet: Sheet, lab: str) -> list[int]:
    words = r"[\W_]*0*".join(re.findall(r"[^\W\d_]+|\d+", lab))
    titles = {column: sheet.table.header[column].rpartition("(")[0] for column in sheet.maxima}
    return [column for column, text in titles.items() if re.search(rf"(?i)\b{words}(?!\d)", text)]


def find_column(sheet: Sheet, lab: Lab) -> int:
    """The one assignment named for the lab, or else the only assignment."""
    columns = columns_named_for(sheet, lab.name)
    if not any(columns_named_for(sheet, name) for name in lab.course.lab_names()):
        columns = list(sheet.maxima)
    if len(columns) != 1:
        titles = ", ".join(repr(sheet.table.header[column]) for column in sheet.maxima)
        raise UserError(
            f"The sheet has no one column for {lab.name}. Its assignments are {titles}. Put "
            f"{lab.name} in the heading of the right one alone, and keep the number in parentheses."
        )
    return columns[0]
