"""The expectation of any result that passes a test of the lab's author."""

from __future__ import annotations

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .equal import Equal, oversized, python_value, value_text
from .expect import Expectation, Mismatch
from .runtime.output import quiet


@functools.cache
def compiled_test(source: str) -> Any:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return namespace["__test__"]


def with_scalars(result: Any) -> Any:
    """With Python's numbers in place of arrays of no dimension, and arrays that may be changed."""
    if isinstance(result, np.ndarray):
        return result.copy() if result.ndim else result.item()
    if isinstance(result, list):
        return [with_scalars(item) for item in result]
    if isinstance(result, dict):
        return {key: with_scalars(item) for key, item in result.items()}
    return result


@dataclass(frozen=True)
class Property(Expectation):
    """A result for which `__test__(result, *given)`, as `source` defines it, returns True.

    Any other result gets the text that the test returns or asserts, or else `wanted`.
    """

    source: str
    given: Sequence[Any] = ()
    wanted: str = ""

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if miss := oversized(result, self.given):
            return miss
        test = compiled_test(self.source)
        try:
            with quiet():
                outcome = test(with_scalars(result), *copy.deepcopy(self.given))
        except AssertionError as error:
            outcome = str(error)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # A test need not foresee every form of result. Its other errors are its own fault.
            outcome = f"{self.wanted}\nTesting your result raised {type(error).__name__}: {error}"
        if isinstance(outcome, (bool, np.bool_)) and outcome:
            return None
        reason = outcome.strip() if isinstance(outcome, str) and outcome else self.wanted
        return Mismatch(f"{reason}\n  yours {value_text(python_value(result))}")

    def expectation_from(self, result: Any) -> Expectation | None:
        return Equal(python_value(result))
