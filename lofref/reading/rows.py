"""A file as rows of text cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lofref.reading.numbers import looks_numeric

MAX_TEXT_MB = 100
MAX_UNPACKED_XLSX_MB = 50

Rows = dict[int, tuple[str, ...]]  # by their number from 1, without the empty ones


def read_text(path: Path, separator: str | None, encoding: str) -> tuple[Rows, str]:
    """The rows and their separator. pandas would hide short rows and stray quotation marks."""
    if path.stat().st_size > MAX_TEXT_MB * 1e6:
        raise ValueError(f"The file is past the limit of {MAX_TEXT_MB} MB. Use lofref from Python.")
    try:
        # A line of just "" is no empty row: it is how pandas writes a gap in a lone column.
        text = path.read_text(encoding=encoding).replace('\n""\n', '\n""""""\n')
        if "\0" in text[:2]:
            raise UnicodeError("it starts with a zero byte")
        text = text.replace("\0", "\ufffd")  # `numbers.parse` joins cells with it
        separator = separator or _find_separator(text.split("\n", 200)[:200])
        rows = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        return _numbered(rows), separator
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as text ({error}). Save it as CSV UTF-8 or .xlsx, or name "
            "its encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from error
    except csv.Error as error:
        advice = "Look for a stray quotation mark, or pass --separator."
        raise ValueError(f"The file is not valid CSV ({error}). {advice}") from error


def read_sheet(path: Path, wanted: str | None) -> tuple[Rows, str]:
    """The rows and name of the wanted sheet, or else of the first visible one with numbers."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_XLSX_MB * 1e6:
                raise ValueError(f"it unpacks to more than the limit of {MAX_UNPACKED_XLSX_MB} MB")
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(path, "openpyxl") as book:
            names = book.sheet_names
            for sheet in book.book.worksheets:
                if sheet.title == wanted or (not wanted and sheet.sheet_state == "visible"):
                    cells = book.parse(sheet.title, header=None, dtype=object, na_filter=False)
                    rows = _numbered(cells.fillna("#ERROR!").map(str).to_numpy().tolist())
                    if sum(any(map(looks_numeric, row)) for row in rows.values()) >= 2:
                        return rows, sheet.title
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise ValueError(
            f"The file is not a readable .xlsx workbook ({error}). Open it in a spreadsheet "
            "program and save it as .xlsx, without a password, or as CSV."
        ) from error
    raise ValueError(
        f"No sheet{f' named {wanted!r}' if wanted else ''} holds two rows of numbers. "
        f"The sheets are {', '.join(map(repr, names))}; --sheet picks one."
    )


def _numbered(rows: Iterable[list[str]]) -> Rows:
    # Tuples of text cost the garbage collector nothing, unlike lists.
    return {number: tuple(row) for number, row in enumerate(rows, 1) if "".join(row).strip()}


def _find_separator(lines: list[str]) -> str:
    """Tabs and semicolons come first, since the commas between them may be decimal marks."""
    data = [line for line in lines if re.search(r"\d", line)]
    for separator in "\t;":
        rows = csv.reader(data, delimiter=separator, skipinitialspace=True)
        if sum(len(row) > 1 and any(map(looks_numeric, row)) for row in rows) > len(data) / 3:
            return separator
    # A line without a comma, above or among lines like 1,5, suggests a file of one column.
    lines = [line.strip() for line in lines if line.strip()]
    top = next((n for n, line in enumerate(lines) if any(map(looks_numeric, line.split(",")))), 0)
    pairs = [line for line in lines[top:] if "," in line]
    one_column = "," not in lines[top - 1] if top else len(pairs) < len(lines)
    if pairs and one_column and all(re.fullmatch(r"-?\d+(,\d+|(,\d{3})*)", x) for x in lines[top:]):
        raise ValueError(
            f"{pairs[0]!r} may be one number with a comma in it, or two numbers. "
            "Pass --separator ';' for one, or --separator ',' for two."
        )
    return ","
