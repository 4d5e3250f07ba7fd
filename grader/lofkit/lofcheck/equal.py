"""The expectation of any plain value: text, numbers, and lists, tuples, dicts and sets of them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from .expect import Expectation, Mismatch
from .values import Drawing, Opaque, Table, plain
from .wording import result_text


def python_value(value: Any) -> Any:
    """With lists and Python's own numbers in place of arrays."""
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, list):
        return [python_value(item) for item in value]
    if isinstance(value, dict):
        return {key: python_value(item) for key, item in value.items()}
    return value


def size_of(value: Any) -> int:
    if isinstance(value, (list, tuple, Set, Mapping)):
        return 1 + sum(map(size_of, value.values() if isinstance(value, Mapping) else value))
    return value.size if isinstance(value, np.ndarray) else 1


def oversized(result: Any, expected: Any) -> Mismatch | None:
    """Results are compared outside the sandbox, where one without bounds could stall a class."""
    if (size := size_of(result)) > 10_000 and size > 10 * size_of(expected):
        return Mismatch(f"Your result has {size:,} entries, which is far too many.")
    return None


def in_order(members: Any) -> list[Any]:
    """As `plain` orders a set, so that searches end early and messages are always the same."""
    try:
        return sorted(members)
    except TypeError:
        return sorted(members, key=repr)


def value_text(value: Any) -> str:
    if isinstance(value, (Opaque, Table, Drawing)):
        return result_text(value)
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]}..."


@dataclass(frozen=True)
class Equal(Expectation):
    """This value, with floats within a relative `tolerance`.

    Lists, tuples and arrays stand for one another, and for a set in any order.
    """

    value: Any
    tolerance: float = 1e-9

    def __post_init__(self) -> None:
        if isinstance(self.value, Mapping):  # a Counter could not be stored
            object.__setattr__(self, "value", dict(self.value))

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if result is None and self.value is not None:
            return Mismatch(f"Your function returned {result_text(result)}.")
        if miss := oversized(result, self.value):
            return miss
        text = self.difference(python_value(result), self.value, "result")
        return Mismatch(text) if text else None

    def difference(self, yours: Any, expected: Any, place: str) -> str:
        """The first place where they differ, in words."""
        if isinstance(expected, (np.ndarray, np.generic)):
            expected = expected.tolist()
        if isinstance(expected, Mapping) and isinstance(yours, dict):
            return self.dict_difference(yours, expected, place)
        if isinstance(expected, Set) and isinstance(yours, list):
            return self.set_difference(yours, expected, place)
        if isinstance(expected, (list, tuple, range)) and isinstance(yours, list):
            if len(yours) == len(expected):
                places = range(len(yours))
                parts = (self.difference(yours[i], expected[i], f"{place}[{i}]") for i in places)
                return next(filter(None, parts), "")
        elif self.same(yours, expected):
            return ""
        where = "" if place == "result" else f"Look at {place}.\n"
        return f"{where}  yours {value_text(yours)}    expected {value_text(expected)}"

    def same(self, yours: Any, expected: Any) -> bool:
        if isinstance(yours, (int, float)) and isinstance(expected, float):
            both_nan = math.isnan(yours) and math.isnan(expected)
            return both_nan or math.isclose(yours, expected, rel_tol=self.tolerance)
        return not isinstance(yours, (Table, Drawing)) and yours == python_value(plain(expected))

    def dict_difference(self, yours: dict[str, Any], expected: Any, place: str) -> str:
        keys = {next(iter(plain({key: None}))): key for key in expected}  # a result's are text
        for text, key in keys.items():
            if text not in yours:
                return f"Your {place} lacks the key {value_text(key)}."
        for text in yours:
            if text not in keys:
                return f"Your {place} should not have the key {value_text(text)}."
        parts = (self.difference(yours[t], expected[k], f"{place}[{k!r}]") for t, k in keys.items())
        return next(filter(None, parts), "")

    def set_difference(self, yours: list[Any], expected: Any, place: str) -> str:
        left: dict[str, list[Any]] = {}
        for item in yours:
            left.setdefault(repr(item), []).append(item)
        for member in in_order(expected):
            text = repr(python_value(plain(member)))
            # Most members are found by their text. Only a float may be near enough without it.
            keys = itertools.chain([text] if text in left else [], left)
            key = next((k for k in keys if not self.difference(left[k][0], member, place)), None)
            if key is None:
                return f"Your {place} lacks {value_text(member)}."
            left[key].pop()
            if not left[key]:
                del left[key]
        extra = [items[0] for items in left.values()]
        return f"Your {place} has one {value_text(extra[0])} too many." if extra else ""

    def expectation_from(self, result: Any) -> Expectation | None:
        # Known results are stored to 13 digits.
        return Equal(python_value(result), max(self.tolerance, 1e-12))
