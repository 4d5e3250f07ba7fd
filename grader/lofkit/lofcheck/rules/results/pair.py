"""A result beside the expected one, in the forms that the relations compare."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...values import same


@dataclass(frozen=True)
class Pair:
    """Plain data of one case. `right` is the verdict, since a relation must fit right cases too."""

    yours: Any
    expected: Any
    arguments: Sequence[Any]
    right: bool

    @cached_property
    def arrays(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Both as arrays. Dicts with the same keys and lists of the same build are flattened."""
        y, e = self.yours, self.expected
        if isinstance(y, np.ndarray) and isinstance(e, np.ndarray):
            return y, e
        if isinstance(y, dict) and isinstance(e, dict) and y.keys() == e.keys():
            y, e = [y[key] for key in e], list(e.values())
        if not (isinstance(y, list) and isinstance(e, list) and len(y) == len(e)):
            return None
        if not all(isinstance(part, np.ndarray) for part in (*y, *e)):
            return None
        if [part.shape for part in y] != [part.shape for part in e]:
            return None
        return np.concatenate([[], *map(np.ravel, y)]), np.concatenate([[], *map(np.ravel, e)])

    @cached_property
    def numbers(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Both as floats, if they are numbers of one shape."""
        if not self.arrays:
            return None
        y, e = self.arrays
        if y.shape != e.shape or bool in (y.dtype, e.dtype):
            return None
        return y.astype(float), e.astype(float)


Pairs = Sequence[Pair]


def wrong_pairs(pairs: Pairs) -> list[Pair]:
    return [pair for pair in pairs if not pair.right]


def holds(test: Callable[..., Any], values: tuple[Any, ...] | None) -> bool:
    """Whether `test(yours, expected)` is true. It is not if it makes no sense for such values."""
    try:
        return values is not None and bool(test(*values))
    except (ValueError, IndexError, TypeError, AttributeError, KeyError, OverflowError):
        return False


def maps(text: str, *changes: Callable[[Any], Any]) -> Callable[[Pairs], str]:
    """Finds `text` if one of the `changes` turns the expected array into yours on every case."""

    def find(pairs: Pairs) -> str:
        def fits(change: Callable[[Any], Any]) -> bool:
            return all(holds(lambda y, e: same(y, change(e)), pair.arrays) for pair in pairs)

        return text if any(map(fits, changes)) else ""

    return find


def whenever_wrong(
    text: str, test: Callable[[Any, Any], Any], form: str = ""
) -> Callable[[Pairs], str]:
    """Finds `text` if each wrong case meets `test`, as it is or as "arrays" or "numbers"."""

    def find(pairs: Pairs) -> str:
        wrong = wrong_pairs(pairs)
        values = (getattr(p, form) if form else (p.yours, p.expected) for p in wrong)
        return text if all(holds(test, each) for each in values) else ""

    return find
