"""Numbers, results and lists in words."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from .values import FORBIDDEN_CALL, NAME_TAKEN, Drawing, Opaque, Raised, Stopped, Table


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
    if result.kind == NAME_TAKEN:
        return "The step's name no longer stands for a function, but for a value."
    if result.kind == FORBIDDEN_CALL:
        return (
            f"Your function calls `{result.message[:100]}`, which this step may not use: "
            "that call is the exercise itself."
        )
    # NumPy's advice is wrong wherever the student meant to work entry by entry.
    message = re.sub(r"\s*Use a\.(any|empty).*", "", result.message[:300])
    message = f": {message}" if message else ""
    line = f"\n  in your line: {result.code[:200]}" if result.code else ""
    return f"Your function raised {result.kind[:40]}{message}{line}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def literal_text(value: Any, length: int = 160) -> str:
    """A value as one would type it, with arrays as lists."""

    def written(item: Any, levels: int = 4) -> str:
        if isinstance(item, (np.ndarray, np.generic)):
            item = np.asarray(item)[:12].tolist() if item.ndim else item.item()
        if isinstance(item, float):
            return f"{item:.10g}" if not item.is_integer() or abs(item) > 1e9 else f"{item:.0f}"
        if isinstance(item, (list, tuple)):
            parts = [written(part, levels - 1) if levels else "..." for part in item[:length]]
            return ("[{}]" if isinstance(item, list) else "({})").format(", ".join(parts))
        return repr(item)

    is_cut = isinstance(value, np.ndarray) and value.ndim and len(value) > 12
    return shortened(f"{written(value)[:-1]}, ...]" if is_cut else written(value), length)


def live_value_text(value: Any) -> str:
    """A live value in a few words: small ones as they are, others by type and shape."""
    kind = type(value).__name__
    if isinstance(value, np.ndarray) and value.ndim:
        sorts = {"b": "Booleans", "f": "floats", "i": "integers", "u": "integers"}
        return f"an array of {sorts.get(value.dtype.kind, 'objects')} with shape {value.shape}"
    if isinstance(value, (float, np.floating)):
        return f"the float {float(value)!r}"
    if value is None or isinstance(value, (int, str, np.generic, np.ndarray)):
        return literal_text(value, 40)
    if isinstance(value, (list, tuple, set, dict, range)):
        return f"a {kind} of length {len(value)}"
    if isinstance(shape := getattr(value, "shape", None), tuple):
        return f"a {kind} with shape {shape}"
    return "a function" if callable(value) else f"an object of type {kind}"
