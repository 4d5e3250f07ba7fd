"""Which columns are coordinates. A heading alone never rules out a column of numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from lofref.reading.numbers import looks_like_quantity, looks_numeric
from lofref.reading.rows import Rows

MAX_CELLS = 50_000_000

# "Unnamed: 0" and "...1" are row numbers that pandas or readr has read and written again.
_names_ids = re.compile(r"(?i:(.*[ _.])?id|(row ?)?names?)|.*[a-z]I[Dd]|Unnamed: \d+|\.\.\.1")
_may_name_row_numbers = re.compile(r"(?i)index|row|n[or]\.?|#|point")


@dataclass(frozen=True, eq=False)
class Column:
    place: int  # from 1
    heading: str
    cells: list[str]

    @property
    def name(self) -> str:
        return self.heading or f"column {self.place}"

    @property
    def counts_rows(self) -> bool:
        return any(all(x == str(n) for n, x in enumerate(self.cells, start)) for start in (0, 1))


def cut_columns(
    headings: Sequence[str], header: int, body: Rows, separator: str | None
) -> list[Column]:
    """The columns that have a heading or a cell."""
    if len(body) * (width := max(map(len, [headings, *body.values()]))) > MAX_CELLS:
        raise ValueError(f"The file is past the limit of {MAX_CELLS:,} cells. Use fewer rows.")
    padded = (row + ("",) * (width - len(row)) for row in body.values())
    flat = list(map(str.strip, chain.from_iterable(padded)))
    cells = [flat[place::width] for place in range(width)]
    if headings and (extra := list(filter(any, cells[len(headings) :]))):
        has_row_names = separator != "," or Column(1, "", cells[0]).counts_rows
        if not (has_row_names and len(extra) == 1 and all(cells[len(headings)])):
            row = next(n for n in body if "".join(body[n][len(headings) :]).strip())
            raise ValueError(
                f"Row {row} has more cells than the header in row {header}. "
                f"Name every column, and put quotes around a cell that holds {separator!r}."
            )
        headings = ["", *headings]  # R's write.table
    pairs = enumerate(zip(chain(map(str.strip, headings), repeat("")), cells, strict=False), 1)
    return [Column(n, heading, own) for n, (heading, own) in pairs if heading or any(own)]


def choose_coordinates(
    found: list[Column], wanted: Sequence[str], has_header: bool
) -> list[Column]:
    """The wanted columns, or else all that hold numbers and do not just label the rows."""
    if wanted:
        chosen = [_pick(found, name) for name in wanted]
        if len(set(chosen)) < len(chosen):
            raise ValueError("--columns names a column twice. Name each one once.")
        return chosen
    numeric = list(filter(_holds_numbers, found))
    if not numeric:
        raise ValueError("No column of numbers was found. Check --header and --separator.")
    if len(numeric) > 1 and not found[0].heading and (has_header or found[0].counts_rows):
        numeric = [column for column in numeric if column is not found[0]]
    return [c for c in numeric if len(numeric) == 1 or not _labels_rows(c)] or numeric[-1:]


def _holds_numbers(column: Column) -> bool:
    """One number is enough, so that a column with many gaps is reported and not dropped."""
    some = list(filter(None, column.cells[:200]))
    return 2 * sum(map(looks_like_quantity, some)) > len(some) or any(
        map(looks_numeric, column.cells)
    )


def _labels_rows(column: Column) -> bool:
    if _names_ids.fullmatch(column.heading):
        return not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]0*", cell) for cell in column.cells)
    if not _may_name_row_numbers.fullmatch(column.heading) or column.heading == "NO":  # a gas
        return column.heading == "NO" and column.counts_rows
    if not all(map(str.isdecimal, column.cells)) or len(set(column.cells)) < len(column.cells):
        return False
    if column.cells != sorted(column.cells, key=int):
        raise ValueError(
            f"Column {column.place} ({column.heading}) may number the rows or be a coordinate. "
            "Name the coordinates with --columns."
        )
    return True


def _pick(found: list[Column], wanted: str) -> Column:
    matches = (
        [column for column in found if column.name == wanted]
        or [column for column in found if column.name.casefold() == wanted.casefold()]
        or [column for column in found if str(column.place) == wanted]
    )
    if len(matches) != 1:
        listing = ", ".join(f"{column.place} ({column.name})" for column in found)
        raise ValueError(
            f"{'Several columns are' if matches else 'No column is'} named {wanted!r}. "
            f"Give --columns names or numbers from: {listing}."
        )
    return matches[0]
