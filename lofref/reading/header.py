"""Where the titles end, which row names the columns, and where the data starts."""

import re

import numpy as np

from lofref.reading.grid import Grid
from lofref.reading.numbers import looks_like_quantity, looks_numeric

_marks_a_gap = re.compile(r"NA|(?i:#?n/a|nan|null|-?inf)|#[A-Z/0]+[!?]|[-?]").fullmatch
_is_year = re.compile(r"(19|20)\d\d").fullmatch


def find_header(grid: Grid) -> tuple[int, int]:
    """The number of the header row, or 0, and of the first row that may hold data."""
    top = grid.cells.head(200)
    numeric = top.map(looks_numeric)
    # The lower half shows which columns hold numbers, away from any titles.
    places = numeric[len(top) // 2 :].mean() >= 0.5
    if not places.any():
        places = top[len(top) // 2 :].map(looks_like_quantity).mean() >= 0.5
        numeric = top.map(looks_like_quantity)
    if not places.any():
        raise ValueError(
            "No column of numbers was found. The file needs one row per point, with commas, "
            "semicolons or tabs between the cells; --separator names another character."
        )
    own, numeric = top.loc[:, places], numeric.loc[:, places]
    has_values = numeric.any(axis=1) | own.map(lambda cell: bool(_marks_a_gap(cell))).all(axis=1)
    above = ~numeric.all(axis=1).cummax()
    # R and pandas leave the cell above their row names empty, or leave it out.
    filled, lengths = top != "", grid.lengths[top.index]
    count, width = filled.sum(axis=1), lengths.iloc[-1]
    lacks_corner = (count == lengths) & (count == width - 1) & (count > 1)
    lacks_corner &= ~above.shift(-1, fill_value=False)
    names_all = (own.iloc[:, min(1, own.shape[1] - 1) :] != "").all(axis=1) | lacks_corner
    # Of several rows of words the first is the header, so that a row of "lost" is reported as data.
    rows = top.index[above & names_all & ~has_values].tolist()
    for row in rows:
        is_title = count[row] == 1 and (width > 1 or row + 1 not in top.index)
        if row == rows[-1] or not is_title:
            return row, row + 1

    first = top.index[has_values].tolist()[0]
    head, *later = own[has_values].to_numpy().tolist()
    if head == ["", *map(str, range(len(head) - 1))]:
        return first, first + 1  # pandas, for columns without names
    if _may_be_names(head, [cell for row in later for cell in row]):
        raise ValueError(
            f"Row {first} ({', '.join(head[:4])}) may be column names or a point. "
            f"Pass --header {first} for names, or --header 0 for a point."
        )
    return 0, first


def _may_be_names(first: list[str], later: list[str]) -> bool:
    """Whether a row of numbers is unlike the rest: years, or even steps such as 0, 1, 2."""
    if not all(map(str.isdecimal, first)):
        return False
    if all(map(_is_year, first)):
        return 2 * sum(bool(_is_year(cell)) for cell in later) < len(later)
    steps = set(np.diff(list(map(float, first))).tolist())
    counts = first[0] == "0" and steps <= {1}
    if len(first) < 3:
        return counts and not any(map(str.isdecimal, later))
    is_even = len(steps) == 1 and steps != {0}
    return counts or (is_even and 2 * sum(map(str.isdecimal, later)) < len(later))
