"""Where the titles end, which row names the columns, and where the data starts."""

import re
from itertools import islice, zip_longest

import numpy as np

from lofref.reading.numbers import looks_like_quantity, looks_numeric
from lofref.reading.rows import Rows

_marks_a_gap = re.compile(r"NA|(?i:#?n/a|nan|null|-?inf)|#[A-Z/0]+[!?]|[-?]").fullmatch
_is_year = re.compile(r"(19|20)\d\d").fullmatch


def find_header(rows: Rows) -> tuple[int, int]:
    """The number of the header row, or 0, and of the first row that may hold data."""
    top = {n: tuple(map(str.strip, row)) for n, row in islice(rows.items(), 200)}
    columns = list(zip_longest(*top.values(), fillvalue=""))
    for is_number in looks_numeric, looks_like_quantity:
        # The lower half shows which columns hold numbers, away from any titles.
        if numeric := [c for c in columns if np.mean([*map(is_number, c[len(c) // 2 :])]) >= 0.5]:
            break
    else:
        raise ValueError(
            "No column of numbers was found. The file needs one row per point, with commas, "
            "semicolons or tabs between the cells; --separator names another character."
        )
    own = dict(zip(top, zip(*numeric, strict=True), strict=True))
    data = [n for n in own if any(map(is_number, own[n])) or all(map(_marks_a_gap, own[n]))]
    full = next((n for n in data if all(map(is_number, own[n]))), max(top) + 1)
    width = len(top[max(top)])
    # R and pandas leave the cell above their row names empty, or leave it out.
    words = [n for n in top if n < full and n not in data]
    words = [n for n in words if all(own[n][1:] or own[n]) or _lacks_corner(top, n, full)]
    # Of several rows of words the first is the header, so that a row of "lost" is reported as data.
    for n in words:
        is_title = sum(map(bool, top[n])) == 1 and (width > 1 or n + 1 not in top)
        if n == words[-1] or not is_title:
            return n, n + 1

    first, *later = (own[n] for n in data)
    if first == ("", *map(str, range(len(first) - 1))):
        return data[0], data[0] + 1  # pandas, for columns without names
    if all(map(str.isdecimal, first)) and _may_be_names(first, later):
        raise ValueError(
            f"Row {data[0]} ({', '.join(first[:4])}) may be column names or a point. "
            f"Pass --header {data[0]} for names, or --header 0 for a point."
        )
    return 0, data[0]


def _lacks_corner(top: Rows, row: int, below: int) -> bool:
    return row + 1 == below and all(top[row]) and 1 < len(top[row]) == len(top[max(top)]) - 1


def _may_be_names(first: tuple[str, ...], later: list[tuple[str, ...]]) -> bool:
    """Whether a row of whole numbers is unlike the rest: years, or even steps such as 0, 1, 2."""
    if all(map(_is_year, first)):
        return 2 * sum(all(map(_is_year, row)) for row in later) < len(later)
    steps = set(np.diff(list(map(float, first))).tolist())
    counts, even = first[0] == "0" and steps <= {1}, len(first) > 2 and len(steps) == 1
    fractions = any(not any(map(str.isdecimal, cells)) for cells in zip(*later, strict=True))
    return (counts and even) or (fractions and (counts or even) and steps != {0})
