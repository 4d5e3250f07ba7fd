"""A file as text cells, with rows and columns numbered from 1."""

import csv
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lofref.reading.numbers import looks_numeric

MAX_TEXT_MB = 100
MAX_CELLS = 50_000_000
MAX_UNPACKED_XLSX_MB = 50
_USE_PYTHON = "Load it in Python and call lofref.lof."


class Grid(NamedTuple):
    cells: pd.DataFrame  # stripped, padded with "", and without empty rows
    lengths: "pd.Series[int]"  # how many cells each row had in the file
    separator: str | None = None
    sheet: str | None = None


def read_text(path: Path, separator: str | None, encoding: str) -> Grid:
    if path.stat().st_size > MAX_TEXT_MB * 1e6:
        raise ValueError(f"The file is larger than the limit of {MAX_TEXT_MB} MB. {_USE_PYTHON}")
    try:
        text = path.read_text(encoding=encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as text ({error}). Save it as CSV UTF-8 or .xlsx, or name "
            "its encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from error
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    # A line of just "" is no empty row: it is how pandas writes a gap in a lone column.
    source = io.StringIO(text.replace('\n""\n', '\n""""""\n'))
    try:
        separator = separator or _find_separator(lines)
        width = 1 + max(map(len, csv.reader(lines, delimiter=separator)), default=0)
        if width * text.count("\n") > MAX_CELLS:
            raise ValueError(f"The file is past the limit of {MAX_CELLS:,} cells. {_USE_PYTHON}")
        # The C engine would let two stray quotation marks swallow the rows between them.
        cells = pd.read_csv(
            source, sep=separator, names=range(width), engine="python", dtype=object,
            na_filter=False, skip_blank_lines=False, skipinitialspace=True,
        )  # fmt: skip
    except (csv.Error, pd.errors.ParserError) as error:
        raise ValueError(
            f"The file is not valid CSV ({error}). Look for a stray quotation mark or separator."
        ) from error
    return _grid(cells)._replace(separator=separator)


def read_sheet(path: Path, wanted: str | None) -> Grid:
    """The wanted sheet, or else the first visible one with rows of numbers."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_XLSX_MB * 1e6:
                raise ValueError(f"it unpacks to more than the limit of {MAX_UNPACKED_XLSX_MB} MB")
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(path, "openpyxl") as book:
            names = book.sheet_names
            for sheet in book.book.worksheets:
                if sheet.title == wanted or (not wanted and sheet.sheet_state == "visible"):
                    raw = book.parse(sheet.title, header=None, dtype=object, na_filter=False)
                    grid = _grid(raw.fillna("#ERROR!").map(str))  # pandas reads errors as NaN
                    if grid.cells.head(200).map(looks_numeric).any(axis=1).sum() >= 2:
                        return grid._replace(sheet=sheet.title)
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise ValueError(
            f"The file is not a readable .xlsx workbook ({error}). Open it in a spreadsheet "
            "program and save it as .xlsx, without a password, or as CSV."
        ) from error
    raise ValueError(
        f"No sheet{f' named {wanted!r}' if wanted else ''} holds two rows of numbers. "
        f"The sheets are {', '.join(map(repr, names))}; --sheet picks one."
    )


def _grid(raw: pd.DataFrame) -> Grid:
    raw.index = pd.RangeIndex(1, len(raw) + 1)
    text = {n: [x.strip() if x else "" for x in raw[c].tolist()] for n, c in enumerate(raw, 1)}
    cells = pd.DataFrame(text, raw.index, dtype=object)
    return Grid(cells[cells.astype(bool).any(axis=1)], raw.count(axis=1))


def _find_separator(lines: list[str]) -> str:
    """Tabs and semicolons come first, since the commas between them may be decimal marks."""
    data = [line for line in lines if re.search(r"\d", line)]
    for separator in "\t;":
        rows = csv.reader(data, delimiter=separator, skipinitialspace=True)
        if sum(len(row) > 1 and any(map(looks_numeric, row)) for row in rows) > len(data) / 3:
            return separator
    # A file of one column has no separator to show that its commas are inside the numbers.
    is_value = re.compile(r" *-?\d+(,\d+|(,\d{3})+)? *").fullmatch
    top = next((n for n, line in enumerate(lines) if any(map(looks_numeric, line.split(",")))), 0)
    pairs = [line for line in lines[top:] if "," in line]
    one_column = "," not in lines[top - 1] if top else len(pairs) < len(lines)
    if pairs and one_column and all(map(is_value, lines[top:])):
        raise ValueError(
            f"{pairs[0]!r} may be one number with a comma in it, or two numbers. "
            "Pass --separator ';' for one, or --separator ',' for two."
        )
    return ","
