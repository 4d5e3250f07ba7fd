"""What a result should be. Each expectation judges type, then shape, then value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .values import Drawing, Raised, Stopped, Table
from .wording import breakdown_text, contrast, listing, literal_text, result_text


@dataclass(frozen=True)
class Mismatch:
    """How a result is wrong. `row` is the first wrong row, if the form was right."""

    text: str
    row: int | None = None


class Expectation:
    """Students get no code but lofcheck's, so a public case must use one of its subclasses."""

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

    def kind_of(self, result: Any) -> Any:
        """Results that no `expectation_from` covers are alike when their kinds are equal."""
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


def differing_rows(result: np.ndarray, expected: np.ndarray) -> str:
    """For a short table with rows missing or extra, which ones."""
    is_table = result.ndim == 2 and result.shape[1:] == expected.shape[1:]
    if not is_table or max(len(result), len(expected)) > 500:
        return ""
    yours, wanted = (Counter(map(tuple, table.tolist())) for table in (result, expected))
    lines = []
    for word, rows in (("extra", yours - wanted), ("missing", wanted - yours)):
        if rows and yours & wanted:
            lines.append(f"\n  {word}: {literal_text(list(rows.elements()), 80).strip('[]')}")
    return "".join(lines)


def wrong_form(result: Any, expected: np.ndarray, kinds: str, wanted: str) -> Mismatch | None:
    if not isinstance(result, np.ndarray) or result.dtype.kind not in kinds:
        return wrong_type(result, wanted)
    if result.shape != expected.shape:
        text = f"Your result has shape {result.shape}. It should have shape {expected.shape}."
        return Mismatch(text + differing_rows(result, expected))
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

    def kind_of(self, result: Any) -> Any:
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

    def kind_of(self, result: Any) -> Any:
        if not isinstance(result, Drawing):
            return type(result)
        colors = self.colors(result)
        places = {(float(f"{x:.6g}"), float(f"{y:.6g}")) for x, y in result.marks[:2000, :2]}
        return places, [colors.index(color) for color in colors]
