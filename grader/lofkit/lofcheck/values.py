"""Plain data: all that is kept of a function's result."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
NAME_TAKEN = "NameTaken"  # a kind of `Raised`: the step's name now stands for a value
FORBIDDEN_CALL = "ForbiddenCall"  # a kind of `Raised`, whose message is the name of what was called


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("not plain data")


@dataclass(frozen=True)
class Raised:
    """An exception, with the student's own line.

    `limit` is a sentence on what grading does not allow, if that is why it was raised.
    """

    kind: str
    message: str = ""
    code: str = ""
    limit: str = ""

    def __post_init__(self) -> None:
        require(all(isinstance(text, str) for text in vars(self).values()))


@dataclass(frozen=True)
class Opaque:
    """A result that is not data, known by its type's name alone."""

    kind: str

    def __post_init__(self) -> None:
        require(isinstance(self.kind, str))


@dataclass(frozen=True)
class Table:
    """A DataFrame's columns."""

    columns: dict[str, Any]

    def __post_init__(self) -> None:
        require(isinstance(self.columns, dict))


@dataclass(frozen=True)
class Drawing:
    """The markers on a plot, bottom first. A row is x, y, size, face RGBA, edge RGBA."""

    marks: np.ndarray

    def __post_init__(self) -> None:
        require(isinstance(self.marks, np.ndarray) and self.marks.shape[1:] == (11,))
        require(self.marks.dtype == float and bool(np.isfinite(self.marks).all()))


@dataclass(frozen=True)
class Stopped:
    """A call that gave no result. The reason completes "Your function ..."."""

    reason: str
    out_of_memory: bool = False
    out_of_time: bool = False


@dataclass(frozen=True)
class Finding:
    """A general rule's id and its text. An experiment also has the changed code's `result`."""

    id: str
    text: str
    result: Any = None

    def __post_init__(self) -> None:
        require(isinstance(self.id, str) and isinstance(self.text, str))


@dataclass(frozen=True)
class Inspection:
    """What one closely watched call showed.

    `crash` has the values in the line that raised, `changed` says which argument was changed in
    place, and `returned` describes the result. `findings` has one for each table of rules.
    """

    printed: str = ""
    crash: str = ""
    changed: str = ""
    returned: str = ""
    findings: dict[str, Finding] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(isinstance(self.findings, dict))
        texts = [self.printed, self.crash, self.changed, self.returned]
        require(all(isinstance(text, str) for text in texts))
        require(all(isinstance(each, Finding) for each in self.findings.values()))


@dataclass(frozen=True)
class Axes:
    """Among a case's arguments, stands for empty matplotlib axes.

    With `only`, they are not pyplot's current axes, so `plt.scatter` draws elsewhere.
    """

    only: bool = False


def plain(value: Any) -> Any:
    """Reduce a result to arrays, text, lists, dicts and tables."""
    if value is None or isinstance(value, Drawing):
        return value
    if isinstance(value, str):
        return str(value)  # NumPy has its own kind
    if isinstance(value, np.ma.MaskedArray):
        is_mask = value.dtype == bool
        value = value.filled(False) if is_mask else np.ma.filled(value.astype(float), np.nan)
    if isinstance(value, (np.ndarray, np.generic, int, float)):
        array = np.asarray(value)
        if array.dtype == np.uint64 and (array >= 2**63).any():
            return array.astype(float)
        if array.dtype.kind in DTYPES:
            return array
        if array.ndim:
            return plain(array.tolist())
    if isinstance(value, (numbers.Real, Decimal)):
        return np.asarray(float(value))
    if isinstance(value, Mapping):
        return {key_text(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        try:
            return plain(sorted(value))
        except TypeError:  # its members are of several kinds
            return plain(sorted(value, key=key_text))
    if isinstance(value, (list, tuple, range)):
        return plain_sequence(value)
    if hasattr(value, "to_numpy") and hasattr(value, "columns"):
        return Table({str(name): plain(column) for name, column in value.items()})
    if hasattr(value, "to_numpy"):
        return plain(value.to_numpy())
    if hasattr(value, "toarray"):
        return plain(value.toarray())
    return Opaque(type(value).__name__)


def key_text(key: Any) -> str:
    """The same for NumPy's numbers as for Python's, and for a set in any order."""
    if isinstance(key, (tuple, frozenset)):
        parts = list(map(key_text, key))
        return f"({', '.join(parts if isinstance(key, tuple) else sorted(parts))})"
    return str(int(key) if isinstance(key, float) and key.is_integer() else key)


def plain_sequence(items: Any) -> Any:
    if all(isinstance(item, (float, np.number, np.bool_)) for item in items):
        return plain(np.array(items))
    parts = [plain(item) for item in items]
    if all(isinstance(part, np.ndarray) and part.shape == parts[0].shape for part in parts):
        return np.array(parts)
    return parts


def same(one: Any, other: Any) -> bool:
    """Whether two pieces of plain data are equal, numbers to 9 digits."""
    if isinstance(one, (np.ndarray, np.generic)) and isinstance(other, (np.ndarray, np.generic)):
        return one.shape == other.shape and bool(
            (one == other).all() or np.allclose(one, other, rtol=1e-9, atol=0, equal_nan=True)
        )
    if type(one) is not type(other):
        return False
    if isinstance(one, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    return same(one.columns, other.columns) if isinstance(one, Table) else bool(one == other)
