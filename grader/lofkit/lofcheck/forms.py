"""Expectations of form alone, for answers whose values only the hidden suite can judge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from .expect import Expectation, Mismatch, as_array
from .personal import PLACEHOLDER_ID, SAMPLE_ID, Personal, is_placeholder, normal_id
from .properties import Property
from .values import Opaque, Raised, Table
from .wording import listing, result_text

FILL_IN = "Replace each `...` or `_` of the template with a number."
# lofcheck.py lies beside the solution only in a course's source/LAB/.
BESIDE_SOLUTION = Path(__file__).resolve().parent.parent.name == "source"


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


def has_blanks(result: Any) -> bool:
    """In a notebook, `_` is the last output: often a table, and at first an empty text."""
    if isinstance(result, list):
        return any(isinstance(item, Table) or has_blanks(item) for item in result)
    return isinstance(result, (Opaque, str)) and result in (Opaque("ellipsis"), "")


@dataclass(frozen=True)
class AnyNumbers(Expectation):
    """Numbers of one of `shapes`, in which None is any length up to `longest`."""

    wanted: str
    shapes: Sequence[Sequence[int | None]] = ((),)
    longest: int = 100

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if has_blanks(result):
            return Mismatch(FILL_IN)
        numbers = typed_numbers(result)
        if numbers is None:
            return Mismatch(f"Expected {self.wanted}, and found {result_text(result)}.")
        for shape in self.shapes:
            if len(shape) == numbers.ndim and all(
                0 < length <= self.longest if shape[axis] is None else length == shape[axis]
                for axis, length in enumerate(numbers.shape)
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


@dataclass(frozen=True)
class OwnAnswer(Expectation):
    """A dict of `fields`, with the "id" that picked the data to which it is the answer.

    `rules` get the answer, with arrays for its typed numbers, and that data.
    """

    fields: dict[str, Expectation]
    personal: Personal
    rules: Property | None = None

    def miss(self, result: Any, names: Sequence[str] = ()) -> Mismatch | None:
        if isinstance(result, Raised) and result.kind == "NameError" and "'_'" in result.message:
            return Mismatch(FILL_IN)
        return super().miss(result, names)

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        return self.id_mismatch(result, BESIDE_SOLUTION) or self.form_mismatch(result)

    def id_mismatch(self, result: Any, is_solution: bool) -> Mismatch | None:
        if not isinstance(result, dict) or not ("id" in result or self.personal.optional):
            return Mismatch(
                f"Return a dict with the keys {listing(map(repr, ['id', *self.fields]))}."
            )
        if "id" not in result:
            return None
        if (student_id := typed_id(result)) is None:
            return Mismatch("Under 'id': Write your student id, in quotes.")
        if is_placeholder(student_id):
            return Mismatch(
                f'Put your student id in place of "{PLACEHOLDER_ID}". It picks your data.'
            )
        if normal_id(student_id) == SAMPLE_ID and not is_solution:
            return Mismatch(f'The id "{SAMPLE_ID}" earns nothing. Use your own, and its data.')
        return None

    def form_mismatch(self, result: Any) -> Mismatch | None:
        return Fields(self.fields).miss(result) or self.broken_rule(result)

    def broken_rule(self, result: dict[str, Any]) -> Mismatch | None:
        if self.rules is None:
            return None
        miss = replace(self.rules, given=[self.data(result)]).miss(self.read(result))
        return miss and Mismatch(miss.text.rpartition("\n  yours ")[0])

    def read(self, result: dict[str, Any]) -> dict[str, Any]:
        """An answer of the right form, with an array for each field of numbers."""
        return {
            name: typed_numbers(result[name]) if isinstance(form, AnyNumbers) else result[name]
            for name, form in self.fields.items()
        }

    def data(self, result: dict[str, Any]) -> Any:
        student_id = typed_id(result)
        return None if student_id is None else self.personal.data(student_id)


def typed_id(answer: dict[str, Any]) -> str | None:
    """A student number without its quotes is an id too."""
    given = answer.get("id")
    if isinstance(given, np.ndarray) and not given.ndim and given.dtype.kind in "iu":
        return str(given)
    return given if isinstance(given, str) else None
