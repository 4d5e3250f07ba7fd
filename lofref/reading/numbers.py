"""Which cells are meant as numbers, and their values."""

import re
from collections.abc import Sequence
from contextlib import suppress
from math import nan

# Wider than what `parse` accepts: "$1,200" or "3 kg" must lead to an error that names the cell,
# and not to a column that is left out as text. 24.12.2024 is a date.
_NUMBER = (
    r"\s*(?!\d\d?\.\d\d?\.\d{2,4}$)[-+−(<>≤≥~$€£¥\s]*+[.,]?\d[\d.,'’\s]*+(e[-+]?\d+)?[-)%$€£¥\s]*+"
)
_number = re.compile(rf"{_NUMBER}((?<=\s)[a-zµ°]{{1,3}})?", re.IGNORECASE).fullmatch
_quantity = re.compile(
    rf"(?!\d+(st|nd|rd|th)$)([A-Z]{{0,2}}[$₹₩₽]|(USD|EUR|GBP|CHF|JPY) ?)?{_NUMBER}([^\d\s]+[23]?)?"
).fullmatch
_plain = re.compile(r"(?i)[-+]?(\d++\.?\d*|\.\d+)(e[-+]?\d+)?").fullmatch
_THOUSANDS = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"


def looks_numeric(cell: str) -> bool:
    return bool(_number(cell))


def looks_like_quantity(cell: str) -> bool:
    """A number with any unit, such as 2kg. A lone one may be a name, such as 3M."""
    return bool(_number(cell) or _quantity(cell))


def parse(cells: Sequence[str], decimal: str, *, grouped: bool) -> list[float]:
    """The value of each cell, or NaN. If `grouped`, thousands may be set off, as in 1,200.5."""
    other = "," if decimal == "." else "."
    if grouped:
        groups = re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{other}'’\s]\d{{3}})+([{decimal}]\d*)?")
        cells = [re.sub(rf"[{other}'’\s]", "", x) if groups.fullmatch(x) else x for x in cells]
    # One pass over the whole column. A "?" spoils what Python would misread, such as 1_2 for 12.
    text = "\0".join(cells).replace(other, "?").replace("_", "?")
    plain = text.replace(",", ".").replace("−", "-").split("\0")
    with suppress(ValueError):
        return list(map(float, plain))
    return [float(cell) if _plain(cell) else nan for cell in plain]


def decimal_mark(columns: Sequence[Sequence[str]], separator: str | None) -> str | None:
    """The mark that the cells use for decimals, or None if it may as well set off thousands."""
    texts = ["\n".join(cells) for cells in columns]
    text = "\n".join(texts)
    for mark in sorted(".,", key=text.count, reverse=True):
        if mark in text and re.search(rf"(?m)^(?!{_THOUSANDS}$)[^.,\n]*[{mark}][^.,\n]*$", text):
            return mark
    # Between commas, and in a workbook, 1.234 is a decimal. But no program writes 1.200 beside 950.
    mixed = any(re.search(r"(?m)\.\d\d0$", x) and re.search(r"(?m)^\d+$", x) for x in texts)
    return None if "," in text or mixed or ("." in text and separator not in (",", None)) else "."
