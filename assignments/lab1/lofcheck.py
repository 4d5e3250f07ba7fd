"""Check your lab work, instantly and offline.

    lofcheck.check(function)    try a step on the public cases
    lofcheck.hint(function)     the next of three hints
    lofcheck.example(function)  the arguments of the smallest case that you get wrong
    lofcheck.summary()          your progress, and what to do next

Keep lofcheck.py and lofcheck.json in the folder of your notebook.
"""

from __future__ import annotations
import base64
import contextlib
import copy
import dataclasses
import functools
import hashlib
import html
import inspect
import io
import itertools
import json
import linecache
import math
import numbers
import numpy as np
import os
import platform
import re
import sys
import traceback
import tracemalloc
import warnings
from collections.abc import Callable, Iterator, Sequence
from collections.abc import Callable, Sequence
from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Mapping
from collections.abc import Mapping, Sequence
from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import dataclass, field
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

__all__ = ['check', 'example', 'hint', 'my_data', 'ready', 'summary', 'verdict']


DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("not plain data")


@dataclass(frozen=True)
class Raised:
    """An exception, with the student's own line."""

    kind: str
    message: str = ""
    code: str = ""

    def __post_init__(self) -> None:
        require(all(isinstance(text, str) for text in (self.kind, self.message, self.code)))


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


@dataclass(frozen=True)
class Axes:
    """Among a case's arguments, stands for empty matplotlib axes."""


RESULT_TYPES = (Raised, Opaque, Table, Drawing)


def plain(value: Any) -> Any:
    """Reduce a result to arrays, text, lists, dicts and tables."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, np.ma.MaskedArray):
        is_mask = value.dtype == bool
        value = value.filled(False) if is_mask else np.ma.filled(value.astype(float), np.nan)
    if isinstance(value, (np.ndarray, np.generic, int, float)):
        array = np.asarray(value)
        if array.dtype.kind in DTYPES:
            return array
        if array.ndim:
            return plain(array.tolist())
    if isinstance(value, (numbers.Real, Decimal)):
        return np.asarray(float(value))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return plain(sorted(value))
    if isinstance(value, (list, tuple, range)):
        return plain_sequence(value)
    if hasattr(value, "to_numpy") and hasattr(value, "columns"):
        return Table({str(name): plain(column) for name, column in value.items()})
    if hasattr(value, "to_numpy"):
        return plain(value.to_numpy())
    if hasattr(value, "toarray"):
        return plain(value.toarray())
    return Opaque(type(value).__name__)


def plain_sequence(items: Any) -> Any:
    if all(isinstance(item, (float, np.number, np.bool_)) for item in items):
        return plain(np.array(items))
    parts = [plain(item) for item in items]
    if all(isinstance(part, np.ndarray) and part.shape == parts[0].shape for part in parts):
        return np.array(parts)
    return parts


def encode(value: Any) -> Any:
    """Plain data and records as JSON values. Each dict has one key, which names its type."""
    if isinstance(value, (np.ndarray, np.generic)):
        dtype = DTYPES[value.dtype.kind]
        content = base64.b64encode(np.asarray(value, dtype).tobytes()).decode()
        return {"array": [dtype, list(value.shape), content]}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[key, encode(item)] for key, item in value.items()]}
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return {type(value).__name__: [encode(getattr(value, field.name)) for field in fields]}
    return value


def decode(data: Any, types: tuple[type, ...]) -> Any:
    """Undo `encode`, building no record but of the given types."""
    if isinstance(data, list):
        return [decode(item, types) for item in data]
    if not isinstance(data, dict):
        return data
    ((kind, parts),) = data.items()
    if kind == "array":
        dtype, shape, content = parts
        require(dtype in DTYPES.values())
        array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
        # An empty array may claim any length, which would cost whoever loops over it.
        require(array.size > 0 or max(array.shape) <= 100_000)
        return array
    if kind == "dict":
        require(all(isinstance(key, str) for key, _ in parts))
        return {key: decode(item, types) for key, item in parts}
    (record,) = (each for each in types if each.__name__ == kind)
    return record(*decode(parts, types))


def number_text(value: Any, digits: int = 4) -> str:
    """A number as one would write it on paper: 3, 1.5, 2/3 or 0.4082."""
    if isinstance(value, (bool, np.bool_)):
        return str(bool(value))
    value = float(value)
    text = f"{value + 0:.{max(digits, len(f'{value:.0f}') if abs(value) < 1e15 else 0)}g}"
    if not abs(value) < 1e15 or math.isclose(float(text), value, rel_tol=1e-11):
        return text
    fraction = Fraction(value).limit_denominator(200)
    return str(fraction) if math.isclose(fraction, value, rel_tol=1e-11) else text


def contrast(yours: Any, expected: Any) -> str:
    """Two numbers, with as many digits as it takes to tell them apart."""
    digits = 4
    if not isinstance(expected, (bool, np.bool_)):
        while digits < 16 and f"{yours:.{digits}g}" == f"{expected:.{digits}g}":
            digits += 2
    return f"  yours {number_text(yours, digits)}    expected {number_text(expected, digits)}"


def listing(words: Iterable[str]) -> str:
    *most, last = list(words) or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def result_text(result: Any) -> str:
    """What sort of thing a function returned."""
    if result is None:
        return "None (is a `return` missing?)"
    if isinstance(result, np.ndarray):
        sort = {"b": "Boolean", "f": "decimal number"}.get(result.dtype.kind, "whole number")
        return f"an array of {sort}s" if result.ndim else f"a single {sort}"
    if isinstance(result, Opaque):
        return f"an object of type {result.kind[:40]}"
    sorts = {str: "text", dict: "a dict", Table: "a DataFrame", Drawing: "a plot"}
    return sorts.get(type(result), "a list whose items are not numbers or differ in length")


def breakdown_text(result: Raised | Stopped) -> str:
    if isinstance(result, Stopped):
        return f"Your function {result.reason}."
    message = f": {result.message[:300]}" if result.message else ""
    line = f"\n  in your line: {result.code[:200]}" if result.code else ""
    return f"Your function raised {result.kind[:40]}{message}{line}"


class Canvas:
    """One figure, wiped between calls, since a new one costs more than a whole check."""

    def __init__(self) -> None:
        self.ax: Any = None

    def draw(self, function: Any, arguments: list[Any], position: int) -> Drawing:
        """Call `function` with empty axes as the argument at `position`."""
        import matplotlib.pyplot as plt

        ax = self.empty_axes()
        others = set(plt.get_fignums())
        show, plt.show = plt.show, lambda *args, **kwargs: None
        try:
            function(*arguments[:position], ax, *arguments[position + 1 :])
        finally:
            plt.show = show
            for number in set(plt.get_fignums()) - others:
                plt.close(number)
        artists = sorted(ax.get_children(), key=lambda artist: artist.get_zorder())
        rows = [rows for artist in artists if artist.get_visible() for rows in markers(artist)]
        marks = np.vstack([np.empty((0, 11)), *rows])
        return Drawing(marks[np.isfinite(marks).all(axis=1)])

    def empty_axes(self) -> Any:
        import matplotlib.pyplot as plt

        ax = self.ax
        if ax is None or not plt.get_fignums() or plt.gcf().axes != [ax]:
            self.close()
            self.ax = plt.figure().add_subplot()
            return self.ax
        for artist in [*ax.collections, *ax.lines, *ax.patches, *ax.texts]:
            artist.remove()
        ax.containers.clear()
        ax.set_prop_cycle(None)
        return ax

    def close(self) -> None:
        if self.ax is not None:
            import matplotlib.pyplot as plt

            plt.close(self.ax.figure)
            self.ax = None


def markers(artist: Any) -> Iterator[np.ndarray]:
    """The rows of a `Drawing` for what `scatter`, `plot` or a circle patch drew."""
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba
    from matplotlib.lines import Line2D
    from matplotlib.patches import Circle

    places: np.ndarray
    style: tuple[Any, Any, Any]
    if isinstance(artist, PathCollection):
        artist.update_scalarmappable()
        places = np.ma.filled(np.ma.asarray(artist.get_offsets(), dtype=float), np.nan)
        style = np.sqrt(artist.get_sizes()), artist.get_facecolor(), artist.get_edgecolor()
    elif isinstance(artist, Line2D) and str(artist.get_marker()).strip().lower() not in (
        "none",
        "",
    ):
        places = np.asarray(artist.get_xydata(), dtype=float)
        colors = artist.get_markerfacecolor(), artist.get_markeredgecolor()
        face, edge = (to_rgba(color, artist.get_alpha()) for color in colors)
        style = artist.get_markersize(), face, edge
    elif isinstance(artist, Circle):
        places = np.array([artist.center], dtype=float)
        style = 6 + artist.radius, artist.get_facecolor(), artist.get_edgecolor()
    else:
        return
    # matplotlib cycles through short lists of sizes and colors, as np.resize does.
    columns = [
        np.resize(part, (len(places), width)) for part, width in zip(style, (1, 4, 4), strict=True)
    ]
    yield np.hstack([places, *columns])


UNDEFINED = Raised("NotImplementedError", "not defined")

# For one function, pairs of arguments and the right result.
Answers = list[tuple[Sequence[Any], Any]]


@dataclass(frozen=True)
class Calls:
    """A request to call one function on each of several argument lists."""

    name: str
    arguments: list[Sequence[Any]]
    stand_ins: dict[str, Answers] = field(default_factory=dict)
    memory_mb: float | None = None
    patience: float = 1


# Gives a result for each argument list, and may end early after a `Stopped`.
Caller = Callable[[Calls], list[Any]]


def perform(calls: Calls, namespace: dict[str, Any], canvas: Canvas) -> Iterator[Any]:
    """Yield each call's result as plain data."""
    function = namespace.get(calls.name)
    own = {name: namespace.get(name) for name in calls.stand_ins}
    namespace.update({name: stand_in(own[name], calls.stand_ins[name]) for name in own})

    def result_of(arguments: Sequence[Any]) -> Any:
        if not callable(function):
            return UNDEFINED
        try:
            with memory_limit(calls.memory_mb):
                return invoke(function, list(map(fresh, arguments)), canvas)
        except (Exception, SystemExit) as error:
            return describe_error(error, getattr(function, "__globals__", namespace))

    try:
        with quiet():
            yield from map(result_of, calls.arguments)
    finally:
        namespace.update(own)


def local_caller(namespace: dict[str, Any], canvas: Canvas) -> Caller:
    """Calls in this process: on a student's own computer, or of the course's own code."""
    return lambda calls: list(perform(calls, namespace, canvas))


def invoke(function: Any, arguments: list[Any], canvas: Canvas) -> Any:
    for position, argument in enumerate(arguments):
        if isinstance(argument, Axes):
            return canvas.draw(function, arguments, position)
    return plain(function(*arguments))


def stand_in(own: Any, answers: Answers) -> Callable[..., Any]:
    """Replace an earlier step, so that its mistake is not charged again."""

    def answer(*args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        if kwargs:
            with contextlib.suppress(TypeError, ValueError):
                given = list(inspect.signature(own).bind(*args, **kwargs).args)
        given = list(map(plain, given))
        for arguments, result in answers:
            if len(given) == len(arguments) and all(map(same_argument, given, arguments)):
                return fresh(result)
        return own(*args, **kwargs)

    return answer


def same_argument(given: Any, known: Any) -> bool:
    known = np.asarray(known)
    if not isinstance(given, np.ndarray) or given.shape != known.shape:
        return False
    return bool((given == known).all() or np.allclose(given, known, rtol=1e-9, atol=0))


def fresh(value: Any) -> Any:
    """A copy that the student's code may change."""
    return value.copy() if type(value) is np.ndarray else copy.deepcopy(value)


class Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Printing and warnings never affect a verdict."""
    with (
        contextlib.redirect_stdout(Silence()),
        contextlib.redirect_stderr(Silence()),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield


@contextlib.contextmanager
def memory_limit(megabytes: float | None) -> Iterator[None]:
    if megabytes is None:
        yield
        return
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    if peak > megabytes:
        raise MemoryError(f"it held {peak:.0f} MB at once, and the limit is {megabytes:g} MB")


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """Name an exception and the last line of the student's own that led to it."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [
        (frame.f_code.co_filename, line) for frame, line in frames if frame.f_globals is namespace
    ]
    code = linecache.getline(*own[-1]).strip() if own else ""
    kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return Raised(kind.__name__, str(error)[:300], code[:200])


@dataclass(frozen=True)
class Mismatch:
    """How a result is wrong. `row` is the first wrong row, if the form was right."""

    text: str
    row: int | None = None


class Expectation:
    def miss(self, result: Any, names: Sequence[str] = ()) -> Mismatch | None:
        """None if `result` is right. `names` label the rows."""
        if isinstance(result, (Raised, Stopped)):
            return Mismatch(breakdown_text(result))
        return self.compare(result, names)

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        raise NotImplementedError

    def expectation_from(self, result: Any) -> Expectation | None:
        """The expectation that results like this one meet, to recognize a known mistake by."""
        return None

    def sort_of(self, result: Any) -> Any:
        """Results that no `expectation_from` covers are alike when their sorts are equal."""
        return result.shape if isinstance(result, np.ndarray) else type(result)


def row_name(names: Sequence[str], row: int) -> str:
    return names[row] if row < len(names) else f"row {row}"


def wrong_type(result: Any, wanted: str) -> Mismatch:
    return Mismatch(f"Your function returned {result_text(result)}. It should return {wanted}.")


def as_array(result: Any) -> Any:
    """A table of numbers counts as a matrix."""
    if isinstance(result, Table):
        columns = list(result.columns.values())
        if columns and all(isinstance(each, np.ndarray) and each.ndim == 1 for each in columns):
            return np.column_stack(columns) if len(set(map(len, columns))) == 1 else result
    return result


def wrong_form(result: Any, expected: np.ndarray, kinds: str, wanted: str) -> Mismatch | None:
    if not isinstance(result, np.ndarray) or result.dtype.kind not in kinds:
        return wrong_type(result, wanted)
    if result.shape != expected.shape:
        return Mismatch(
            f"Your result has shape {result.shape}. It should have shape {expected.shape}."
        )
    return None


@dataclass(frozen=True)
class Numbers(Expectation):
    """An array or a number, within a relative `tolerance` plus an absolute `slack`.

    Entries are not judged where the Boolean array `skip` is true.
    """

    value: Any
    tolerance: float = 1e-9
    slack: float = 0
    skip: Any = False

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        value = np.asarray(self.value, dtype=float)
        margin = np.abs(np.where(np.isfinite(value), value, 0)) * self.tolerance + self.slack
        with np.errstate(over="ignore"):
            return value - margin, value + margin

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        result, expected = as_array(result), np.asarray(self.value)
        if miss := wrong_form(result, expected, "iuf", "numbers" if expected.ndim else "a number"):
            return miss
        low, high = self.bounds
        right = ((low <= result) & (result <= high)) | self.skip
        if right.all():
            return None
        place = tuple(map(int, np.unravel_index(np.argmin(right), right.shape)))
        values = contrast(result[place], expected[place])
        if not place:
            return Mismatch(values, 0)
        where = [row_name(names, place[0])]
        if len(place) == 2 and expected.shape == (len(names), len(names)):
            where = [f"row {names[place[0]]}, column {names[place[1]]}"]
        elif len(place) > 1:
            where.append(f"column {place[1]}")
        return Mismatch(f"Look at {', '.join(where)}.\n{values}", place[0])

    def expectation_from(self, result: Any) -> Expectation | None:
        result = as_array(result)
        if not isinstance(result, np.ndarray) or result.dtype == bool:
            return None
        skip = self.skip if result.shape == np.shape(self.value) else False
        # Known results are stored to 13 digits.
        return Numbers(result, max(self.tolerance, 1e-12), self.slack, skip)


@dataclass(frozen=True)
class Flags(Expectation):
    """A Boolean array. Each row of a square one is read as a set of rows."""

    value: np.ndarray

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        result = as_array(result)
        if miss := wrong_form(result, self.value, "b", "Booleans (True or False)"):
            return miss
        wrong = np.atleast_1d(result != self.value)
        if not wrong.any():
            return None
        if not result.ndim:
            return Mismatch(contrast(result[()], self.value[()]), 0)
        row = int(np.argwhere(wrong)[0, 0])
        if result.ndim == 1:
            values = contrast(result[row], self.value[row])
        else:
            yours, expected = (
                ", ".join(row_name(names, int(i)) for i in np.flatnonzero(mask[row])[:12])
                for mask in (result, self.value)
            )
            values = f"  yours {{{yours}}}    expected {{{expected}}}"
        return Mismatch(f"Look at {row_name(names, row)}.\n{values}", row)

    def expectation_from(self, result: Any) -> Expectation | None:
        result = as_array(result)
        if not isinstance(result, np.ndarray):
            return None
        return Flags(result) if result.dtype == bool else Numbers(result)


@dataclass(frozen=True)
class Columns(Expectation):
    """A DataFrame with at least these columns."""

    columns: dict[str, Expectation]

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, Table):
            return wrong_type(result, "a DataFrame")
        if missing := [name for name in self.columns if name not in result.columns]:
            yours = listing(repr(name[:30]) for name in list(result.columns)[:8])
            return Mismatch(
                f"Your table lacks {listing(map(repr, missing))}. Its columns are {yours}."
            )
        for name, column in self.columns.items():
            if miss := column.miss(result.columns[name], names):
                return Mismatch(f"In the column {name!r}: {miss.text}", miss.row)
        return None

    def expectation_from(self, result: Any) -> Expectation | None:
        if not isinstance(result, Table) or not set(self.columns) <= set(result.columns):
            return None
        parts = {
            name: each.expectation_from(result.columns[name]) for name, each in self.columns.items()
        }
        known = {name: part for name, part in parts.items() if part}
        return Columns(known) if len(known) == len(parts) else None


def mentions(message: str, words: str) -> bool:
    """In any letter case. "row 2" is not in "row 21"."""
    return bool(re.search(rf"(?<!\d){re.escape(words)}(?!\d)", message, re.IGNORECASE))


@dataclass(frozen=True)
class Raises(Expectation):
    """An exception of a built-in type, whose message holds each of `mentions`."""

    kind: str
    mentions: Sequence[str] = ()

    def miss(self, result: Any, names: Sequence[str] = ()) -> Mismatch | None:
        if not isinstance(result, (Raised, Stopped)):
            return Mismatch(f"Your function returned a result. It should raise {self.kind}.")
        if isinstance(result, Stopped) or result.kind != self.kind:
            return Mismatch(f"{breakdown_text(result)}\nIt should raise {self.kind}.")
        if missing := [word for word in self.mentions if not mentions(result.message, word)]:
            wanted = listing(map(repr, missing))
            return Mismatch(f"{breakdown_text(result)}\nThe message should mention {wanted}.")
        return None

    def sort_of(self, result: Any) -> Any:
        return result.kind if isinstance(result, Raised) else "returned"


@dataclass(frozen=True)
class Colored(Expectation):
    """A plot with a marker on each point: one color where `flags` is false, others where true."""

    points: np.ndarray
    flags: np.ndarray

    def colors(self, drawing: Drawing) -> list[frozenset[tuple[float, ...]]]:
        """For each point, the colors that the markers above leave to be seen."""
        marks, seen = drawing.marks[:2000], []
        near = np.isclose(marks[None, :, :2], self.points[:, None, :2], rtol=1e-6, atol=0)
        for on_point in near.all(axis=2):
            colors, covered = set(), 0.0
            for _, _, size, *paint in marks[on_point][::-1].tolist():
                if size > covered:
                    colors |= {tuple(rgba[:3]) for rgba in (paint[:4], paint[4:]) if rgba[3] > 0}
                    covered = size if paint[3] == 1 else covered
            seen.append(frozenset(colors))
        return seen

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, Drawing) or not len(result.marks):
            return Mismatch("Your function drew no markers on the axes that it was given.")
        colors = self.colors(result)
        if not all(colors):
            row = colors.index(frozenset())
            return Mismatch(f"Look at {row_name(names, row)}. No marker lies there.", row)
        for first in np.flatnonzero(~self.flags)[:1].tolist():
            for row, flag in enumerate(self.flags):
                if (colors[row] == colors[first]) == flag:
                    pair = f"Look at {row_name(names, row)} and {row_name(names, first)}."
                    if flag:
                        return Mismatch(
                            f"{pair} Only one is flagged, yet they have one color.", row
                        )
                    return Mismatch(f"{pair} Neither is flagged, yet their colors differ.", row)
        return None

    def sort_of(self, result: Any) -> Any:
        if not isinstance(result, Drawing):
            return type(result)
        colors = self.colors(result)
        places = {(float(f"{x:.6g}"), float(f"{y:.6g}")) for x, y in result.marks[:2000, :2]}
        return places, [colors.index(color) for color in colors]


def typed_numbers(result: Any) -> np.ndarray | None:
    """Read finite numbers as people type them: 0.67, 2/3, "2/3" or "0,67"."""
    result = as_array(result)
    if isinstance(result, np.ndarray):
        return result.astype(float) if np.isfinite(result).all() else None
    if isinstance(result, list):
        parts = [typed_numbers(item) for item in result]
        shapes = {None if part is None else part.shape for part in parts}
        return np.array(parts) if len(shapes) == 1 and None not in shapes else None
    # An exponent would let a short text stand for an enormous fraction.
    if isinstance(result, str) and len(result) < 40 and "e" not in result.lower():
        try:
            return np.asarray(float(Fraction(result.replace(" ", "").replace(",", "."))))
        except (ValueError, ZeroDivisionError):
            return None
    return None


@dataclass(frozen=True)
class AnyNumbers(Expectation):
    """Numbers of one of `shapes`, in which None is any length up to `longest`."""

    wanted: str
    shapes: Sequence[Sequence[int | None]] = ((),)
    longest: int = 100

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        numbers = typed_numbers(result)
        if numbers is None:
            return Mismatch(f"Expected {self.wanted}, and found {result_text(result)}.")
        for shape in self.shapes:
            if len(shape) == numbers.ndim and all(
                0 < length <= self.longest if wanted is None else length == wanted
                for length, wanted in zip(numbers.shape, shape, strict=True)
            ):
                return None
        return Mismatch(f"Expected {self.wanted}, and found shape {numbers.shape}.")


@dataclass(frozen=True)
class AnyText(Expectation):
    """Text that is not blank, and one of `choices` (in any letter case) if there are some."""

    choices: Sequence[str] = ()

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, str) or not result.strip():
            return Mismatch("Expected some text in quotes.")
        if self.choices and result.strip().lower() not in map(str.lower, self.choices):
            return Mismatch(f"The choices are {listing(map(repr, self.choices))}.")
        return None


@dataclass(frozen=True)
class Fields(Expectation):
    """A dict with at least these keys."""

    fields: dict[str, Expectation]

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, dict) or not set(self.fields) <= set(result):
            return Mismatch(f"Return a dict with the keys {listing(map(repr, self.fields))}.")
        for name, field in self.fields.items():
            if miss := field.miss(result[name], names):
                return Mismatch(f"Under {name!r}: {miss.text}", miss.row)
        return None


FORMAT = 1


@dataclass(frozen=True)
class Sketch:
    """Points to draw, with each row's links to others and its ball in the given norm."""

    points: np.ndarray
    links: np.ndarray | None = None
    radii: np.ndarray | None = None
    norm: float = 2


@dataclass(frozen=True)
class Case:
    """Arguments and what to expect, with the words and picture that present them.

    `story` sets the scene, `names` label the rows, and `facts` has a sentence for each row
    with what one needs to work it out on paper.
    """

    arguments: Sequence[Any]
    expect: Expectation
    story: str = ""
    names: Sequence[str] = ()
    facts: Sequence[str] = ()
    sketch: Sketch | None = None


@dataclass(frozen=True)
class KnownMistake:
    """A mistake, known by what its spellings return on each public case ("right" if right)."""

    id: str
    does: str
    question: str
    spellings: list[list[Any]]


@dataclass(frozen=True)
class Exercise:
    """One step. With `form_only`, the public cases cannot tell whether the answer is right."""

    name: str
    points: dict[str, float]
    cases: dict[str, list[Case]]
    hints: list[str]
    mistakes: list[KnownMistake] = field(default_factory=list)
    builds_on: list[str] = field(default_factory=list)
    form_only: bool = False
    memory_mb: float | None = None
    patience: float = 1
    variants: list[Any] = field(default_factory=list)

    @property
    def probes(self) -> list[Case]:
        return [case for cases in self.cases.values() for case in cases]


RECORD_TYPES = (
    *(Exercise, Case, Sketch, KnownMistake, Axes, *RESULT_TYPES),
    *(Numbers, Flags, Columns, Raises, Colored, AnyNumbers, AnyText, Fields),
)


class Exercises:
    """A lab's steps in order, each decoded when first needed."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise ValueError(f"{path} is from another version of lofcheck. Fetch the lab again.")
        self.lab: str = data["lab"]
        self.encoded: dict[str, Any] = data["steps"]
        self.names = list(self.encoded)
        self.decoded: dict[str, Exercise] = {}

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.decoded:
            self.decoded[name] = decode(self.encoded[name], RECORD_TYPES)
        return self.decoded[name]

    def before(self, name: str) -> list[Exercise]:
        """The steps that this one may call."""
        return [self[earlier] for earlier in self[name].builds_on]


def normal_id(student_id: str) -> str:
    return "".join(student_id.split()).casefold()


def pick_variant(variants: Sequence[Any], student_id: str) -> Any:
    digest = hashlib.sha256(normal_id(student_id).encode(errors="replace")).digest()
    return variants[int.from_bytes(digest, "big") % len(variants)]


RIGHT = "right"
PAPER_SIZE = 5


@dataclass(frozen=True)
class Trial:
    """In a `helped` trial, right results stood in for the student's earlier steps."""

    case: Case
    result: Any
    miss: Mismatch | None
    helped: bool = False


def attempt(
    caller: Caller,
    calls: Calls,
    cases: Sequence[Case],
    earlier: Mapping[str, Sequence[Case]],
    help_first: bool = False,
) -> list[Trial]:
    """Try `cases` on the student's own earlier steps, or on the right results in `earlier`.

    Either may pass. If both fail, the helped trials show this step's own mistake.
    """

    def trials(helped: bool) -> list[Trial]:
        stand_ins = {name: answers(known) for name, known in earlier.items()} if helped else {}
        arguments = [case.arguments for case in cases]
        results = caller(replace(calls, arguments=arguments, stand_ins=stand_ins))
        results += results[-1:] * (len(cases) - len(results))
        return [
            Trial(case, result, case.expect.miss(result, case.names), helped)
            for case, result in zip(cases, results, strict=True)
        ]

    first = trials(helped=help_first)
    if not earlier or all_right(first) or isinstance(first[-1].result, Stopped):
        return first
    second = trials(helped=not help_first)
    return first if help_first and not all_right(second) else second


def answers(cases: Sequence[Case]) -> Answers:
    return [(c.arguments, c.expect.value) for c in cases if isinstance(c.expect, (Numbers, Flags))]


def all_right(trials: Sequence[Trial]) -> bool:
    return not any(trial.miss for trial in trials)


def probe(
    caller: Caller, exercise: Exercise, earlier: Sequence[Exercise] = (), help_first: bool = False
) -> list[Trial]:
    """Try a step on its public cases."""
    calls = Calls(exercise.name, [], memory_mb=exercise.memory_mb, patience=exercise.patience)
    known = {each.name: each.probes for each in earlier}
    return attempt(caller, calls, exercise.probes, known, help_first)


def not_started(trials: Sequence[Trial]) -> bool:
    return all(getattr(trial.result, "kind", "") == "NotImplementedError" for trial in trials)


def breaks_down(expect: Expectation, result: Any) -> bool:
    """Where one spelling of a mistake divides by zero and raises, another returns NaN."""
    if isinstance(result, Table):
        return any(breaks_down(expect, column) for column in result.columns.values())
    if isinstance(result, np.ndarray):
        judged = True
        if isinstance(expect, Numbers) and result.shape == np.shape(expect.value):
            judged = np.isfinite(expect.value) & ~np.asarray(expect.skip)
        return bool((~np.isfinite(result) & judged).any())
    return isinstance(result, Raised) and not isinstance(expect, Raises)


def alike(expect: Expectation, result: Any, known: Any) -> bool:
    """Whether two results for one case are the same, as far as the case can tell."""
    if breaks_down(expect, known) or breaks_down(expect, result):
        return breaks_down(expect, known) and breaks_down(expect, result)
    if expectation_from := expect.expectation_from(known):
        return expectation_from.miss(result) is None
    return bool(expect.sort_of(result) == expect.sort_of(known))


def matches(trials: Sequence[Trial], spelling: Sequence[Any]) -> bool:
    evidence = False
    for trial, known in zip(trials, spelling, strict=True):
        is_right = isinstance(known, str) and known == RIGHT
        if is_right != (trial.miss is None):
            return False
        if not is_right:
            if not alike(trial.case.expect, trial.result, known):
                return False
            # Any bug can raise, so exceptions alone name nothing.
            evidence |= not isinstance(trial.result, Raised) or isinstance(
                trial.case.expect, Raises
            )
    return evidence


def recognize(exercise: Exercise, trials: Sequence[Trial]) -> KnownMistake | None:
    """The mistake that the results match on every public case, if there is just one."""
    if any(isinstance(trial.result, Stopped) for trial in trials):
        return None
    found = [
        mistake
        for mistake in exercise.mistakes
        if any(matches(trials, spelling) for spelling in mistake.spellings)
    ]
    return found[0] if len(found) == 1 else None


def counterexample(trials: Sequence[Trial]) -> Trial:
    """The first wrong case that fits on paper, with a wrong value rather than a breakdown."""

    def burden(trial: Trial) -> tuple[bool, bool]:
        too_long = not 0 < len(trial.case.names) <= PAPER_SIZE
        return too_long, breaks_down(trial.case.expect, trial.result)

    return min((trial for trial in trials if trial.miss), key=burden)


WIDTH, MARGIN = 340, 30
INK, FOCUS, LINK = "#333333", "#d55e00", "#0072b2"


def frame(xy: np.ndarray, even: bool) -> tuple[Callable[[Any], np.ndarray], int]:
    """A map from data to pixels that fits `xy`, and the picture's height."""
    low, span = xy.min(axis=0), np.ptp(xy, axis=0)
    height = 200 if span[1] > 0 else 80
    room = np.array([WIDTH, height]) - 2 * MARGIN
    scale = room / np.where(span > 0, span, np.inf)
    if even and span.any():
        scale = np.full(2, scale[span > 0].min())
    middle, center = low + span / 2, np.array([WIDTH, height]) / 2
    return lambda points: np.round(center + (points - middle) * scale * [1, -1], 1), height


def svg(shapes: Sequence[str], height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white" stroke="#cccccc"/>{"".join(shapes)}</svg>'
    )


def sketch_svg(sketch: Sketch, names: Sequence[str], row: int | None) -> str:
    """The points, with `row` ringed, joined to its links and inside its ball."""
    flat = sketch.points.shape[1] == 1
    if sketch.points.shape[1] > 2:
        return ""
    xy = np.hstack([sketch.points, np.zeros_like(sketch.points)]) if flat else sketch.points
    ball = np.empty((0, 2))
    if row is not None and sketch.radii is not None:
        angles = np.linspace(0, 2 * np.pi, 3 if flat else 49)[:-1]
        rays = np.round(np.column_stack([np.cos(angles), np.sin(angles)]), 12)
        ball = xy[row] + sketch.radii[row] * rays / np.linalg.norm(rays, sketch.norm, 1)[:, None]
    to_pixels, height = frame(np.vstack([xy, ball]), even=True)
    pixels, outline, shapes = to_pixels(xy), to_pixels(ball), []
    if flat:
        shapes.append(f'<path d="M8 {height / 2}H{WIDTH - 8}" stroke="#bbbbbb"/>')
        band = np.array([0, 11])
        outline = np.vstack([outline + band, outline[::-1] - band])
    if len(outline):
        corners = " ".join(f"{x},{y}" for x, y in outline)
        style = f'fill="{FOCUS}" fill-opacity=".08" stroke="{FOCUS}" stroke-dasharray="4 3"'
        shapes.append(f'<polygon points="{corners}" {style}/>')
    if row is not None:
        x, y = pixels[row]
        for x2, y2 in [] if sketch.links is None else pixels[sketch.links[row]]:
            bend = f"Q{(x + x2) / 2} {y + 8 + abs(x - x2) / 6}" if flat else "L"
            path = f"M{x} {y}{bend} {x2} {y2}"
            shapes.append(f'<path d="{path}" fill="none" stroke="{LINK}" stroke-width="1.5"/>')
        shapes.append(f'<circle cx="{x}" cy="{y}" r="8" fill="white" stroke="{FOCUS}"/>')
    labels: dict[tuple[float, float], list[str]] = {}
    for (x, y), name in zip(pixels, names, strict=True):
        labels.setdefault((x, y), []).append(name)
    for (x, y), here in labels.items():
        shapes.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{INK}"/>')
        shapes.append(f'<text x="{x}" y="{y - 14:.1f}">{html.escape(", ".join(here))}</text>')
    return svg(shapes, height)


def drawing_svg(drawing: Drawing) -> str:
    marks = drawing.marks[:300].clip(-1e100, 1e100)
    if not len(marks):
        return ""
    to_pixels, height = frame(marks[:, :2], even=False)
    shapes = []
    for (x, y), (size, *paint) in zip(to_pixels(marks[:, :2]), marks[:, 2:].tolist(), strict=True):
        fill, stroke = (
            "rgba({:.0f},{:.0f},{:.0f},{:.2f})".format(*(255 * c for c in rgba[:3]), rgba[3])
            for rgba in (paint[:4], paint[4:])
        )
        radius = min(max(size * 0.7, 1), 20)
        shapes.append(
            f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{fill}" stroke="{stroke}"/>'
        )
    return svg(shapes, height)


COLORS = {"passed": "#009e73", "failed": "#d55e00", "not started": "#888888"}
HELPED = (
    "They pass with right results from the earlier steps, as in grading, but not with yours.\n"
    "Does an earlier step still fail its check? Or does one change an array that it is given, "
    "or return a list or table where the next step expects an array?"
)


@dataclass(frozen=True)
class Feedback:
    """`state` is a key of COLORS. `pictures` maps captions to SVG."""

    state: str
    headline: str
    evidence: str = ""
    advice: str = ""
    mistake: str = ""
    pictures: dict[str, str] = field(default_factory=dict)

    def text(self) -> str:
        return "\n".join(part for part in (self.headline, self.evidence, self.advice) if part)

    def html(self) -> str:
        def block(text: str, style: str = "") -> str:
            style = f"white-space:pre-wrap;margin:.3em 0;{style}"
            text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
            return f'<div style="{style}">{text}</div>'

        parts = [block(self.headline, "font-weight:bold")]
        for line in self.evidence.splitlines():
            parts.append(block(line, "font-family:monospace" if line.startswith("  ") else ""))
        for caption, picture in self.pictures.items():
            source = f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"
            parts.append(f'<img alt="{html.escape(caption)}" src="{source}">')
            parts.append(block(caption, "font-size:85%;opacity:.75;margin-top:0"))
        parts.extend(block(line) for line in self.advice.splitlines())
        frame = f"border-left:4px solid {COLORS[self.state]};padding:.1em .8em;max-width:48em"
        return f'<div style="{frame};font-family:sans-serif">{"".join(parts)}</div>'


def headline(step: str, groups: Mapping[str, bool]) -> str:
    passed = [group for group, ok in groups.items() if ok]
    failed = [group for group, ok in groups.items() if not ok]
    if not failed:
        return f"{step}: all cases pass."
    if not passed:
        return f"{step}: not right yet."
    words = {"ordinary": "ordinary cases", "edges": "edge cases"}
    passed, failed = ([words.get(group, group) for group in each] for each in (passed, failed))
    return f"{step}: {listing(passed)} pass, {listing(failed)} do not."


def own_plot(result: object) -> dict[str, str]:
    picture = drawing_svg(result) if isinstance(result, Drawing) else ""
    return {"Your plot: the places and colors of its markers.": picture} if picture else {}


def explain(exercise: Exercise, trials: Sequence[Trial]) -> Feedback:
    """Word the results of a step's public cases: the evidence first, then one question."""
    name = exercise.name
    if not_started(trials):
        advice = f'Write the function and run its cell. Stuck? Try lofcheck.hint("{name}").'
        return Feedback("not started", f"{name}: not started.", advice=advice)
    if all_right(trials):
        if exercise.form_only:
            advice = "Only the form is checked here. The values are judged when you hand in."
            return Feedback("passed", f"{name}: your answer has the right form.", advice=advice)
        advice = HELPED if trials[0].helped else ""
        return Feedback("passed", f"{name}: all {len(trials)} public cases pass.", advice=advice)
    rest = iter(trials)
    groups = {
        group: all_right(list(itertools.islice(rest, len(cases))))
        for group, cases in exercise.cases.items()
    }
    trial = counterexample(trials)
    assert trial.miss
    case, row = trial.case, trial.miss.row
    fact = case.facts[row] if row is not None and row < len(case.facts) else ""
    evidence = "\n".join(part for part in (case.story, trial.miss.text, fact) if part)
    pictures = own_plot(trial.result)
    if case.sketch and (picture := sketch_svg(case.sketch, case.names, row)):
        focus = "" if row is None else f", with {case.names[row]} ringed"
        pictures = {f"The points{focus}.": picture, **pictures}
    mistake = recognize(exercise, trials)
    advice = f"Your results match code that {mistake.does}.\n{mistake.question}" if mistake else ""
    known = mistake.id if mistake else ""
    return Feedback("failed", headline(name, groups), evidence, advice, known, pictures)


STAMP_PATTERN = r"<!--lofcheck:([\w+/=]+)-->"
LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib", "sklearn")


def stamp(step: str, function: Any) -> str:
    """An HTML comment, since every editor saves a cell's HTML as it is."""
    try:
        code = inspect.getsource(function)
    except Exception:  # it has no source that Python can find
        code = ""
    loaded = [name for name in LIBRARIES if name in sys.modules]
    versions = {name: str(getattr(sys.modules[name], "__version__", "")) for name in loaded}
    record = [step, code, {"Python": platform.python_version(), **versions}]
    return f"<!--lofcheck:{base64.b64encode(json.dumps(record).encode()).decode()}-->"


hints_given: dict[str, int] = {}


@functools.cache
def exercises() -> Exercises:
    path = Path(__file__).with_name("lofcheck.json")
    if not path.exists():
        raise FileNotFoundError("Put lofcheck.json, from the lab's folder, beside lofcheck.py.")
    return Exercises(path)


def locate(function: Any) -> tuple[str, dict[str, Any]]:
    """A step's name and the student's namespace, from the function or from its name."""
    frame = sys._getframe()
    while frame.f_globals is globals() and frame.f_back:
        frame = frame.f_back
    names = exercises().names
    for namespace in (getattr(function, "__globals__", {}), frame.f_globals):
        for name in names:
            if callable(function) and namespace.get(name) is function:
                return name, namespace
    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    if name in names:
        own = {**frame.f_globals, name: function}
        return name, own if callable(function) else frame.f_globals
    raise ValueError(
        f"Pass one of this lab's functions, without calling it: {listing(names)}. "
        "If you used its name for something else, run the function's cell again."
    )


def try_step(name: str, namespace: dict[str, Any], alone: bool = False) -> list[Trial]:
    earlier = [] if alone else exercises().before(name)
    with contextlib.closing(Canvas()) as canvas:
        return probe(local_caller(namespace, canvas), exercises()[name], earlier)


def show(feedback: Feedback, stamps: str = "") -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        bundle = {"text/plain": feedback.text(), "text/html": feedback.html() + stamps}
        sys.modules["IPython.display"].display(bundle, raw=True)
    else:
        print(feedback.text())


def stamp_of(function: Any) -> str:
    name, namespace = locate(function)
    return stamp(name, namespace.get(name))


def verdict(function: Any) -> Feedback:
    """What `check` would show, as a record with `.state` and `.text()`."""
    name, namespace = locate(function)
    return explain(exercises()[name], try_step(name, namespace))


def check(function: Any) -> float | None:
    """Try a step on the public cases, and show the smallest one that it gets wrong."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # nbgrader is running this notebook without the hidden suites. It would take any
        # output for a mark, but it refuses a result above the cell's points.
        print("This course's nbgrader_config.py was not loaded, so nothing can be graded.")
        return float("inf")
    feedback = verdict(function)
    if mode == "validate" and feedback.state != "passed":
        print(feedback.text(), file=sys.stderr)  # how a cell tells nbgrader that it failed
    else:
        show(feedback, stamp_of(function) if feedback.state == "passed" else "")
    return None


def ready(*functions: Any) -> bool:
    """Whether these steps work as they stand. If not, say which ones this cell waits for."""
    steps = map(locate, functions)
    waiting = [name for name, own in steps if not all_right(try_step(name, own, alone=True))]
    if waiting:
        print(f"This cell waits for {listing(waiting)}, earlier steps included.")
    return not waiting


def hint(function: Any, level: int | None = None) -> None:
    """Show one more hint for a step, or those up to `level`. Each gives away more."""
    name, _ = locate(function)
    hints = exercises()[name].hints
    level = hints_given[name] = min(max(level or hints_given.get(name, 0) + 1, 1), len(hints))
    lines = [f"{number}. {text}" for number, text in enumerate(hints[:level], start=1)]
    more = f'For the next: lofcheck.hint("{name}", {level + 1})' if level < len(hints) else ""
    show(Feedback("not started", f"{name}: hint {level} of {len(hints)}", "\n".join(lines), more))


def example(function: Any) -> tuple[Any, ...]:
    """The arguments of the case that `check` shows, or of the first case if all pass."""
    trials = try_step(*locate(function))
    trial = trials[0] if all_right(trials) else counterexample(trials)
    arguments = copy.deepcopy(list(trial.case.arguments))
    return tuple(Canvas().empty_axes() if isinstance(each, Axes) else each for each in arguments)


def my_data(function: Any, student_id: str) -> Any:
    """The data that your student id picks for a personal exercise."""
    variants = exercises()[locate(function)[0]].variants
    return copy.deepcopy(pick_variant(variants, str(student_id)))


def summary() -> None:
    """Show which steps pass, the next one to work on, and what grading adds."""
    lab = exercises()
    states = {name: verdict(name).state for name in lab.names}
    width = max(map(len, states))
    lines = []
    for name, state in states.items():
        word = {"passed": "form is right" if lab[name].form_only else "passes", "failed": "not yet"}
        points = sum(lab[name].points.values())
        lines.append(f"  {name:{width}}  {points:4g} points  {word.get(state, state)}")
    todo = [name for name, state in states.items() if state != "passed"]
    advice = (
        f"Next: {todo[0]}." if todo else "Next: finish the written answers, save, and hand in.",
        "Grading adds larger cases of the same kinds, on data that you have not seen, under the "
        "rules stated in the lab. Each group of cases earns its points when all of it passes.",
    )
    title = f"{lab.lab}: {len(states) - len(todo)} of {len(states)} steps pass."
    page = Feedback("not started" if todo else "passed", title, "\n".join(lines), "\n".join(advice))
    show(page, "".join(stamp_of(name) for name in states if name not in todo))
