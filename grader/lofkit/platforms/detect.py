"""Telling which platform a grade sheet is from."""

from pathlib import Path

from lofkit.errors import UserError
from lofkit.platforms import canvas, moodle
from lofkit.platforms.sheet import Sheet
from lofkit.platforms.tables import Row, read_table


def is_wide(row: Row) -> bool:
    return sum(bool(text.strip()) for text in row) >= 3


def find_sheet(path: Path) -> Sheet | None:
    if table := read_table(path, canvas.is_header):
        return canvas.read_canvas(table)
    table = read_table(path, is_wide)
    return moodle.read_moodle(table) if table else None


def read_sheet(path: Path) -> Sheet:
    if sheet := find_sheet(path):
        return sheet
    raise UserError(
        f"{path} cannot be read as a Canvas gradebook export or a Moodle grading worksheet with "
        "grades in points. Download the sheet again."
    )
