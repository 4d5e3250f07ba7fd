"""A CSV file as people save it, read so that it can be written back the same way."""

import csv
import io
import math
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from lofkit.errors import UserError

MAX_MB = 50
MAX_TITLE_ROWS = 50
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BOM = "\ufeff"
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")

Row = list[str]


@dataclass(frozen=True)
class CsvFile:
    """`top` is the index of the header, which may stand below a title."""

    path: Path
    rows: list[Row]
    top: int
    separator: str
    newline: str
    encoding: str

    @property
    def header(self) -> Row:
        return [
            " ".join(unicodedata.normalize("NFKC", text).split()) for text in self.rows[self.top]
        ]

    @property
    def body(self) -> list[Row]:
        return [row for row in self.rows[self.top + 1 :] if any(map(str.strip, row))]

    def column(self, *names: str) -> int | None:
        """The first of these headings that there is, in any letter case."""
        headings = [heading(text) for text in self.header]
        return next((headings.index(n) for n in map(heading, names) if n in headings), None)

    def place(self, row: Row) -> str:
        number = next(i for i, each in enumerate(self.rows, 1) if each is row)
        return f"{self.path}, row {number}"

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return text.getvalue().encode(self.encoding)


def heading(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def cell(row: Row, column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def read_table(path: Path, is_header: Callable[[Row], bool]) -> CsvFile | None:
    """None if no row near the top is a header."""
    if not path.is_file() or path.stat().st_size > MAX_MB * 1e6:
        raise UserError(f"{path} is not a file of up to {MAX_MB} MB. Give the sheet's CSV.")
    data = path.read_bytes()
    # Text that is valid in an earlier one of ENCODINGS is in that, however odd it looks.
    readings = from_bytes(data, threshold=math.inf, cp_isolation=ENCODINGS)
    found = min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if found is None or data.startswith(WORKBOOKS) or "\0" in str(found):
        raise UserError(f"{path} is a workbook, or no text that we know. Save it as CSV UTF-8.")
    text = str(found).removeprefix(BOM)
    encoding = "utf_8_sig" if found.bom and found.encoding == "utf_8" else found.encoding
    newline = "\r\n" if "\r\n" in text else "\n"

    def reader(separator: str, strict: bool) -> Any:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)

    headers = []
    try:
        for separator in ",;\t|":
            rows = zip(range(MAX_TITLE_ROWS), lines := reader(separator, False), strict=False)
            headers += [(len(row), -top, separator) for top, row in rows if is_header(row)][:1]
        if not headers:
            return None
        _, above, separator = max(headers, key=lambda header: header[:2])
        # Strict, because an unclosed quote would otherwise swallow the rows below it.
        all_rows = list(lines := reader(separator, True))
    except csv.Error as error:
        raise UserError(
            f"Line {lines.line_num} of {path} is not valid CSV ({error}). Fix its quotes, or "
            "download the file again."
        ) from None
    return CsvFile(path, all_rows, -above, separator, newline, encoding)
