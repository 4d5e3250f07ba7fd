"""Which cells are meant as numbers, and their values."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

# Wider than what `parse` accepts: "$1,200" or "3 kg" must lead to an error that names the cell,
# and not to a column that is left out as text. 24.12.2024 is a date.
_NUMBER = (
    r"\s*(?!\d\d?\.\d\d?\.\d{2,4}$)[-+−(<>≤≥~$€£¥\s]*+[.,]?\d[\d.,'’\s]*+(e[-+]?\d+)?[-)%$€£¥\s]*+"
)
_number = re.compile(rf"{_NUMBER}((?<=\s)[a-zµ°]{{1,3}})?", re.IGNORECASE).fullmatch
_quantity = re.compile(
    rf"(?!\d+(st|nd|rd|th)$)([A-Z]{{0,2}}[$₹₩₽]|(USD|EUR|GBP|CHF|JPY) ?)?{_NUMBER}([^\d\s]+[23]?)?"
).fullmatch
may_be_thousands = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}").fullmatch


def looks_numeric(cell: str) -> bool:
    return bool(_number(cell))


def looks_like_quantity(cell: str) -> bool:
    """A number with any unit, such as 2kg. A lone one may be a name, such as 3M."""
    return bool(_number(cell) or _quantity(cell))


def parse(cells: Sequence[str], decimal: str, *, grouped: bool) -> list[float]:
    """The value of each cell, or NaN. If `grouped`, thousands may be set off, as in 1,200.5."""
    other = "," if decimal == "." else "."
    if decimal == "." and "_" not in "".join(cells):
        with suppress(ValueError):  # the usual case, several times faster
            return list(map(float, cells))
    groups = re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{other}'’\s]\d{{3}})+([{decimal}]\d*)?").fullmatch

    def value(cell: str) -> float:
        if grouped and groups(cell):
            cell = re.sub(rf"[{other}'’\s]", "", cell)
        if other in cell or "_" in cell:  # Python would read 1_2 as 12
            return math.nan
        try:
            return float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            return math.nan

    return [value(cell) for cell in cells]


def decimal_mark(columns: Sequence[Sequence[str]], separator: str | None) -> str | None:
    """The mark that the cells use for decimals, or None if it may as well set off thousands."""
    marked = {
        mark: [cell for cells in columns for cell in cells if mark in cell and other not in cell]
        for mark, other in (".,", ",.")
    }
    if proven := [mark for mark in marked if not all(map(may_be_thousands, marked[mark]))]:
        return max(proven, key=lambda mark: len(marked[mark]))
    # Between commas, and in a workbook, 1.234 is a decimal. But no program writes 1.200 beside 950.
    mixed = any(
        any(map(str.isdecimal, cells)) and any("." in cell and cell[-1] == "0" for cell in cells)
        for cells in columns
    )
    return None if marked[","] or (marked["."] and (mixed or separator not in (",", None))) else "."
