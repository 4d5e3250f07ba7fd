"""Turn what a caller passes into checked numbers, or say exactly what is wrong with it."""

from __future__ import annotations

import math
from collections.abc import Sized
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lofref.arrays import LARGEST_EXACT_WHOLE, Floats
from lofref.metrics import METRICS, Metric, find_metric

if TYPE_CHECKING:
    import pandas as pd

LARGEST_VALUE = 1e300  # leaves room to add up distances


@dataclass(frozen=True, eq=False)
class CheckedPoints:
    """Finite points, one a row, with the names they came with.

    A float cannot hold a whole number beyond 2**53, such as a time in nanoseconds. A column of
    those is held as `offsets[column] + values[:, column]`; every other offset is 0.
    """

    values: Floats
    offsets: tuple[int, ...]
    labels: pd.Index[Any] | None
    columns: tuple[str, ...] | None

    @property
    def points(self) -> Floats:
        return self.values + np.array(self.offsets, float) if any(self.offsets) else self.values


def read_points(points: object, like: CheckedPoints | None = None) -> CheckedPoints:
    """Check a list, array, Series or DataFrame. New points must have the columns of `like`."""
    labels, names = _names(points)
    if like and like.columns and names and names != like.columns and len(like.columns) > 1:
        if sorted(names) != sorted(like.columns):
            hint = "; pass one row as frame.iloc[[row]]" if np.ndim(points) == 1 else ""  # type: ignore[arg-type]
            raise ValueError(f"new points need the columns {like.columns}, but have {names}{hint}")
        points, names = points.iloc[:, [names.index(c) for c in like.columns]], like.columns  # type: ignore[attr-defined]
    cells = _cells(points)
    if like and cells.shape[1] != len(like.offsets):
        raise ValueError(
            f"new points need {len(like.offsets)} columns, but have {cells.shape[1]}; "
            "write a single point as [[x, y, ...]]"
        )

    values = _floats(cells)
    magnitudes = np.abs(values)
    largest = magnitudes.max()
    if not largest <= LARGEST_VALUE:
        row, column = np.argwhere(~(magnitudes <= LARGEST_VALUE))[0].tolist()
        where = f"row {row}" if labels is None else f"row {labels.tolist()[row]!r}"
        where += f", column {column if names is None else repr(names[column])}"
        raise ValueError(f"{where} {_describe_bad_cell(cells[row, column])}")

    offsets = (0,) * cells.shape[1]
    if largest >= LARGEST_EXACT_WHOLE or (like and any(like.offsets)):
        columns = _columns(points, cells)
        offsets = like.offsets if like else tuple(map(_offset, columns))
        for column in np.flatnonzero(offsets).tolist():
            values[:, column] = [_subtract(cell, offsets[column]) for cell in columns[column]]
    values.flags.writeable = False
    return CheckedPoints(values, offsets, labels, names)


def read_k(k: object, rows: int) -> int:
    if rows < 2:
        raise ValueError("at least 2 rows are needed, since a point is not its own neighbor")
    if isinstance(k, bool) or not isinstance(k, Real) or k % 1 != 0:
        raise ValueError(f"k must be a whole number from 1 to {rows - 1}, not {k!r}")
    if k < 1 or not k < rows:
        raise ValueError(
            f"k must be from 1 to {rows - 1}, not {k}: "
            f"k counts the other points, and there are {rows} rows"
        )
    return int(float(k))


def read_metric(name: object) -> Metric:
    if metric := find_metric(name):
        return metric
    raise ValueError(
        f"metric must be one of {', '.join(map(repr, METRICS))}, not {name!r}; "
        "lofref.estimator.LocalOutlierFactor takes all of scikit-learn's metrics"
    )


def read_threshold(threshold: object) -> float:
    value = _number(threshold)
    if math.isnan(value):
        raise ValueError(f"threshold must be a number, not {threshold!r}")
    return value


def _names(points: Any) -> tuple[pd.Index[Any] | None, tuple[str, ...] | None]:
    """The row labels and column names of a pandas object, found without importing pandas."""
    if not hasattr(points, "iloc"):
        return None, None
    if points.ndim == 2:
        return points.index, tuple(map(str, points.columns))
    return points.index, None if points.name is None else (str(points.name),)


def _cells(points: Any) -> NDArray[Any]:
    """The input as a two-dimensional array of whatever it holds."""
    if isinstance(points, np.ma.MaskedArray) and np.ma.getmaskarray(points).any():
        points = points.tolist()  # masked cells become None
    if hasattr(points, "iloc") and points.ndim == 2 and len(set(points.dtypes)) > 1:
        # A common type would widen float32 columns before their decimals are recovered.
        narrow = [dtype in (np.float16, np.float32) for dtype in points.dtypes]
        if any(narrow) and len(points):
            points = points.copy()
            for column in np.flatnonzero(narrow):
                points.isetitem(column, _widen(points.iloc[:, column].to_numpy()))
    try:
        cells = np.asarray(points)
    except ValueError:
        lengths = [len(row) if isinstance(row, Sized) else 1 for row in points]
        row = next((row for row, length in enumerate(lengths) if length != lengths[0]), None)
        if row is None:
            raise ValueError("points must be rows of numbers, but some cells hold lists") from None
        raise ValueError(
            f"row {row} has {lengths[row]} values, but row 0 has {lengths[0]}"
        ) from None
    if cells.dtype.kind in "USc":  # one word turns its whole array into text
        cells = np.asarray(points, dtype=object)
    if cells.ndim == 0:
        raise ValueError(
            f"points must be a list, array, Series or DataFrame, not {type(points).__name__}"
        )
    if cells.ndim > 2:
        raise ValueError(f"points must have 1 or 2 dimensions, but have shape {cells.shape}")
    if cells.size == 0:
        raise ValueError(f"points has no {'columns' if len(cells) else 'rows'}")
    return cells.reshape(len(cells), -1)


def _floats(cells: NDArray[Any]) -> Floats:
    """A fresh array, with NaN for every cell that is no number."""
    if cells.dtype in (np.float16, np.float32):
        return _widen(cells)
    if cells.dtype.kind in "biuf":
        return np.array(cells, dtype=np.float64, order="C")
    return np.array([_number(cell) for cell in cells.flat]).reshape(cells.shape)


def _widen(narrow: NDArray[Any]) -> Floats:
    """Recover the decimals behind short floats: float32(0.1) is 0.1, not 0.10000000149."""
    wide = np.array(narrow, dtype=np.float64, order="C")
    for places in range(13):
        parts = (slice(16), slice(None))  # the first rows rule out most candidates
        if all((wide[p].round(places).astype(narrow.dtype) == narrow[p]).all() for p in parts):
            return wide.round(places)
    return wide


def _number(cell: object) -> float:
    if isinstance(cell, np.timedelta64) or not isinstance(cell, Real | Decimal | np.bool_):
        return math.nan
    try:
        return float(cell)
    except OverflowError:
        return math.inf


def _describe_bad_cell(cell: object) -> str:
    if isinstance(cell, str | bytes):
        return f"holds the text {cell!r}; keep only columns of numbers"
    if cell is None or str(cell).lower() in ("nan", "<na>", "nat"):
        return "is missing (NaN); drop the row or fill the gap"
    if math.isnan(_number(cell)):
        return f"holds {cell!r}, which is not a real number; convert it or drop the column"
    if cell in (math.inf, -math.inf):
        return "is infinite; drop the row or replace the value"
    return f"is beyond the limit of {LARGEST_VALUE:g} in size; rescale the data"


def _columns(points: Any, cells: NDArray[Any]) -> list[list[Any]]:
    """Each column's cells as given, before a common type rounded the whole numbers."""
    if hasattr(points, "iloc"):
        points = points.astype(object)
    columns: list[list[Any]] = np.asarray(points, dtype=object).reshape(cells.shape).T.tolist()
    return columns


def _offset(column: list[Any]) -> int:
    whole = all(isinstance(cell, Integral) for cell in column)
    if whole and max(abs(int(cell)) for cell in column) > LARGEST_EXACT_WHOLE:
        return int(sorted(column)[len(column) // 2])
    return 0


def _subtract(cell: Any, offset: int) -> float:
    return float(int(cell) - offset) if isinstance(cell, Integral) else float(cell) - offset
