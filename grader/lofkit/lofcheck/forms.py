"""Expectations of form alone, for answers whose values only the hidden suite can judge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .expect import Expectation, Mismatch, as_array
from .wording import listing, result_text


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
