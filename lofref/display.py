"""Names and number formats for the tutorial, the plots, the workbook and the command line."""

import re
from collections.abc import Hashable, Sequence
from numbers import Integral

import numpy as np

from lofref.arrays import Floats
from lofref.scores import Scores

_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


def outlyingness(result: Scores) -> Floats:
    """The scores, signed so that the most outlying point has the largest."""
    return result.steps.scores if result.variant.outliers_are_high else -result.steps.scores


def heading(result: Scores) -> str:
    return f"{result.variant.title}, k = {result.k}, {result.metric.title()} distance"


def one_line(text: object, limit: int | None = None) -> str:
    """Text without line breaks or terminal codes, cut to `limit` characters."""
    line = _CONTROL_CODES.sub(" ", str(text)).strip()
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def rounded(value: float, digits: int) -> str:
    """To that many significant digits, but 1394 and not 1.39e+03."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= value < 1e16 else f"{value:.{digits}g}"


def point_name(label: object) -> str:
    """A label as shown. A bare number gets a "p", so it is not read as a coordinate or a score."""
    name = one_line(label, 32)
    return f"p{name}" if name.isdecimal() else name


def name_of(result: Scores, row: int) -> str:
    return point_name(row if result.labels is None else result.labels[row])


def column_names(given: Sequence[str] | None, count: int) -> list[str]:
    usual = "xyz"[:count] if count <= 3 else [f"x{number + 1}" for number in range(count)]
    return [one_line(name, 32) for name in given or usual]


def row_of(result: Scores, point: Hashable) -> int:
    """The row of a point given by its label, or by its position from 0 if the data has none."""
    count = len(result.points)
    if result.labels is None:
        if isinstance(point, Integral) and -count <= int(point) < count:
            return int(point) % count
        raise ValueError(f"point must be a row position from 0 to {count - 1}, not {point!r}")
    if point not in result.labels:
        first, last = result.labels[[0, -1]].tolist()
        raise ValueError(f"no point is labeled {point!r}; the labels run {first!r} to {last!r}")
    rows = np.atleast_1d(np.arange(count)[result.labels.get_loc(point)])
    if len(rows) > 1:
        raise ValueError(f"{len(rows)} points are labeled {point!r}; give the data a unique index")
    return int(rows[0])
