"""What each column of a file is: a coordinate, the points' names, or text to carry along."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from lofref.arrays import LARGEST_EXACT_WHOLE, Floats
from lofref.reading import numbers
from lofref.reading.columns import Column, choose_coordinates, cut_columns
from lofref.reading.header import find_header
from lofref.reading.rows import read_sheet, read_text

_names_a_summary = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average):?").fullmatch


@dataclass(frozen=True)
class PointTable:
    """The coordinates and the remaining columns, both indexed by the points' unique names."""

    points: pd.DataFrame
    others: pd.DataFrame
    notes: list[str]


def read_table(
    path: Path,
    *,
    columns: Sequence[str] = (),
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    sheet: str | None = None,
) -> PointTable:
    """Read points from a CSV, TSV or xlsx file, or raise a `ValueError` with cause and remedy.

    `columns` picks the coordinates by name or by number from 1. `header` is the number of the row
    of column names, or 0 for none. Options left out are worked out from the file.
    """
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers"):
        (lines, sheet), separator = read_sheet(path, sheet), None
    else:
        (lines, separator), sheet = read_text(path, separator, encoding), None
    if not lines:
        raise ValueError("The file is empty. It needs one row of numbers per point.")
    header, start = find_header(lines) if header is None else (header, header + 1)
    body = {number: line for number, line in lines.items() if number >= start}
    if not (rows := list(body)):
        raise ValueError(f"There is no data below row {header}. Check --header.")

    found = cut_columns(lines.get(header, ()), header, body, separator)
    chosen = choose_coordinates(found, columns, has_header=header > 0)
    rest = [column for column in found if column not in chosen]
    for cells, end in product((column.cells for column in rest), (-1, 0)):
        if _names_a_summary(cells[end]) and cells.count(cells[end]) == 1:
            raise ValueError(
                f"Row {rows[end]} ({cells[end]!r}) looks like a summary, not a point. "
                "Delete the row, or rename it if it is a point."
            )
    values = _values(chosen, rows, decimal, separator)

    # The first column that tells all points apart names them. Real names win over row numbers.
    unique = [c for c in rest if all(c.cells) and len(set(c.cells)) == len(rows)]
    label = min(unique, key=lambda column: column.counts_rows, default=None)
    rest = [column for column in rest if column is not label]
    names = label.cells if label else range(1, len(rows) + 1)
    index = pd.Index(names, name=(label and label.heading) or "point")

    top, empty_rows = header or start, rows[-1] - start + 1 - len(rows)
    unused = ", ".join(column.name + " (empty)" * (not any(column.cells)) for column in rest)
    notes = [
        *_warnings(chosen, values, rows[-1]),
        sheet and f"Sheet: {sheet}.",
        top > min(lines) and f"Skipped the titles above row {top}.",
        empty_rows and f"Empty rows skipped: {empty_rows:,}.",
        not header and f"No header: row {rows[0]} is the first point.",
        label and f"Names from {label.name}.",
        unused and f"Not used: {unused}.",
    ]
    points = pd.DataFrame(values, index, [column.name for column in chosen])
    # Floats would round whole numbers of this size, such as times in nanoseconds.
    for place in np.flatnonzero(np.abs(values).max(axis=0) > LARGEST_EXACT_WHOLE):
        with suppress(ValueError, OverflowError):
            points.isetitem(int(place), np.array(chosen[place].cells, np.int64))
    carried = pd.DataFrame(dict(enumerate(column.cells for column in rest)), index)
    carried.columns = pd.Index([column.name for column in rest])
    return PointTable(points, carried, [str(note) for note in notes if note])


def _values(
    chosen: list[Column], rows: list[int], decimal: str | None, separator: str | None
) -> Floats:
    cells = [column.cells for column in chosen]
    mark = decimal or numbers.decimal_mark(cells, separator)
    values = np.array([numbers.parse(x, mark or ".", grouped=bool(decimal)) for x in cells]).T
    bad = (
        ~np.isfinite(values)
        if mark
        else np.array([["." in x or "," in x for x in c] for c in cells]).T
    )
    if not bad.any():
        return values
    row, place = np.argwhere(bad)[0].tolist()
    column, cell = chosen[place], chosen[place].cells[row]
    heading = f" ({column.heading})" if column.heading else ""
    content = f"holds {cell[:40]!r}" if cell else "is empty"
    advice = (
        f"Write a plain number there, like -1234{mark or '.'}5, delete the row, "
        "or pick other columns with --columns."
    )
    if not decimal and any(np.isfinite(numbers.parse([cell], x, grouped=True)[0]) for x in ".,"):
        advice = (
            "Say which mark sets off decimals and not thousands: --decimal '.' reads 1,200 as "
            "1200 and 1.200 as 1.2, and --decimal ',' does the reverse."
        )
    elif re.search(r"\d\s+-?\d", cell):
        advice += " If spaces divide the cells, pass --separator ' '."
    elif row == 0 and (not heading or bad[0].all()):
        advice += f" If the row holds the column names, pass --header {rows[0]}."
    more = f" There are {bad.sum():,} such cells." if bad.sum() > 2 else ""
    raise ValueError(f"Row {rows[row]}, column {column.place}{heading} {content}. {advice}{more}")


def _warnings(chosen: list[Column], values: Floats, last_row: int) -> Iterator[str]:
    """What can be right, but seldom is."""
    if len(chosen) > 1 and chosen[0].counts_rows:
        yield f"Warning: {chosen[0].name} counts the rows. --columns can leave it out."
    with np.errstate(over="ignore"):
        totals = values[:-1].sum(axis=0)
    if len(values) > 4 and totals.any() and np.allclose(totals, values[-1], atol=0):
        yield f"Warning: row {last_row} is the sum of the rows above. Delete it if it is a total."
