"""A result with the right shape and the wrong numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...values import same
from ...wording import number_text
from ..rule import Rule
from .pair import Pair, Pairs, holds, maps, whenever_wrong, wrong_pairs


def differing(y: np.ndarray, e: np.ndarray) -> Any:
    return ~np.isclose(y, e, rtol=1e-9, atol=0, equal_nan=True)


def one_value(values: np.ndarray) -> float | None:
    """The finite number that all of these are, if there is one."""
    if values.size and np.isfinite(values).all() and np.allclose(values, values[0], 1e-6, 0):
        return float(values[0])
    return None


def constant_by(combine: Callable[..., Any], text: str) -> Any:
    """`combine(yours, expected)` is one number: on all cases, or on each case its own."""

    def combined(y: np.ndarray, e: np.ndarray) -> Any:
        values = np.asarray(combine(y, e))
        return values[~np.isnan(values) | differing(y, e)]  # 0 for 0 fits any factor

    def find(pairs: Pairs) -> str:
        numbers = [pair.numbers for pair in pairs if pair.numbers]
        if len(numbers) < len(pairs):
            return ""
        wrong = [each for each, pair in zip(numbers, pairs) if not pair.right]
        amounts = [one_value(combined(y, e)) for y, e in wrong]
        overall = one_value(np.concatenate([combined(y, e) for y, e in numbers]))
        everywhere = len(pairs) > 2 and overall is not None
        # Any two single numbers differ by some amount, so only longer results are evidence.
        each_its_own = all(amounts) and sum(len(np.unique(e)) > 2 for _, e in wrong) > 1
        if not (amounts[0] and (everywhere or each_its_own)):
            return ""
        scope = "On every case" if everywhere else "On this case"
        return f"{scope}, " + text.format(number_text(amounts[0]))

    return find


def off_by_a_count(pairs: Pairs) -> str:
    def ratios(y: np.ndarray, e: np.ndarray) -> Any:
        return np.asarray(y / e)[(y != 0) | (e != 0)]

    wrong = [pair.numbers for pair in wrong_pairs(pairs)]
    if len(wrong) < 3 or not all(wrong):
        return ""
    found = np.concatenate([ratios(*numbers) for numbers in wrong if numbers])
    if any(same(r, np.round(r)) and ((r > 0.5) & (r < 1e6)).all() for r in (found, 1 / found)):
        return (
            "Each of your numbers is off by a whole factor, as a sum is from a mean.\n"
            "What does that factor count? Is a division missing, or done twice?"
        )
    return ""


def unchanged(pairs: Pairs) -> str:
    def is_argument(yours: Any, argument: Any) -> bool:
        """One number may stand for every entry."""
        return same(yours, argument) or (
            argument.ndim == 0 and same(np.unique(yours), argument[None])
        )

    if any(
        all(holds(is_argument, (pair.yours, pair.arguments[position])) for pair in pairs)
        for position in range(min(len(pair.arguments) for pair in pairs))
    ):
        return (
            "You return an argument just as it came.\n"
            "Is what you compute stored anywhere, and is that what you return?"
        )
    return ""


def constant(pairs: Pairs) -> str:
    if len(pairs) < 3 or not all(pair.arrays for pair in pairs):
        return ""
    values = np.unique(np.concatenate([pair.arrays[0].ravel() for pair in pairs if pair.arrays]))
    if len(values) > 1 or not np.isfinite(values).all():
        return ""
    what = f"{number_text(values[0])} everywhere" if len(values) else "empty"
    return (
        f"Your result is {what}, whatever the input.\n"
        "Print one value as you compute it. Is it right? Does it reach what you return?"
    )


def nearly_right(pairs: Pairs) -> str:
    """An epsilon shows as a tiny error, except on tiny inputs, where it swamps the result."""

    def is_tiny(pair: Pair) -> bool:
        arrays = [a for a in (*pair.arguments, pair.expected) if isinstance(a, np.ndarray)]
        return any(a.size and 0 < np.abs(a.astype(float)).max() < 1e-9 for a in arrays)

    def is_close(y: np.ndarray, e: np.ndarray) -> bool:
        smallest = np.abs(e[np.isfinite(e) & (e != 0)]).min(initial=1)
        return np.allclose(y, e, 2e-4, 2e-4 * smallest, equal_nan=True)

    if all(holds(is_close, p.numbers) or (p.arrays and is_tiny(p)) for p in wrong_pairs(pairs)):
        return (
            "Your numbers are nearly right, or wrong only where the input is tiny.\n"
            "Do you add an epsilon, allow a tolerance, or round along the way?"
        )
    return ""


NUMBER_RELATIONS = (
    Rule("returns-argument", "returns its argument unchanged", unchanged),
    Rule("constant-result", "gives the same value whatever the input", constant),
    Rule(
        "reciprocal",
        "gives one over the expected value",
        maps(
            "Each of your numbers is one over the expected one. Is a fraction upside down?",
            lambda e: 1 / e,
        ),
    ),
    Rule(
        "negated",
        "gives the expected value with the other sign",
        maps("Each of your numbers has the wrong sign. What is taken from what?", np.negative),
    ),
    Rule(
        "squared",
        "gives the square or the root of the expected value",
        maps(
            "Your numbers are the squares, or the roots, of the expected ones.\n"
            "Is there a root too few or too many?",
            np.square,
            np.sqrt,
        ),
    ),
    Rule(
        "signs",
        "gets the sizes right and some signs wrong",
        whenever_wrong(
            "Your numbers are right but for some signs. Where does an absolute value belong?",
            lambda y, e: same(abs(y), abs(e)),
            "numbers",
        ),
    ),
    Rule(
        "whole-numbers",
        "keeps only whole numbers",
        maps(
            "Your numbers are the expected ones without their fractions.\n"
            "Is there a `//`, an `int` or a rounding? Can the array that holds them hold 0.5?",
            *(np.trunc, np.floor, np.round, np.ceil),
        ),
    ),
    Rule(
        "single-precision",
        "stores its numbers as float32",
        whenever_wrong(
            "Your numbers are right to about 7 digits, as a float32 holds them. Which dtype is it?",
            lambda y, e: same(y, y.astype(np.float32)) and np.allclose(y, e, 1e-6, 0, True),
            "numbers",
        ),
    ),
    Rule(
        "rounds",
        "rounds its numbers",
        whenever_wrong(
            "Your numbers are the expected ones, rounded. Could rounding wait until you print?",
            lambda y, e: any(
                same(y, np.round(y, places)) and np.allclose(y, e, 0, 0.5001 * 0.1**places, True)
                for places in range(1, 12)
            ),
            "numbers",
        ),
    ),
    Rule(
        "running-total",
        "carries a total over from one row or item to the next",
        maps(
            "Each of your numbers also holds all the earlier ones. Where does a total start again?",
            lambda e: np.cumsum(e, axis=0),
            lambda e: np.cumsum(e, axis=1),
            lambda e: np.cumsum(e).reshape(e.shape),
        ),
    ),
    Rule("nearly-right", "adds an epsilon, or rounds along the way", nearly_right),
    Rule(
        "shifted",
        "is off by the same amount everywhere",
        constant_by(
            np.subtract,
            "your numbers minus the expected ones give {} throughout.\n"
            "Where does your count or sum start? Is something counted too often, or left out?",
        ),
    ),
    Rule(
        "scaled",
        "is off by the same factor everywhere",
        constant_by(
            np.divide,
            "your numbers are {} times the expected ones throughout.\n"
            "Where could that factor come from? What do you multiply or divide by?",
        ),
    ),
    Rule("off-by-a-count", "divides by a count too seldom or too often", off_by_a_count),
    Rule(
        "diagonal",
        "is wrong only on the diagonal",
        whenever_wrong(
            "Only the diagonal is wrong. What should stand where a row meets its own column?",
            lambda y, e: (
                y.shape == e.shape == (len(e), len(e))
                and differing(y, e).sum() == differing(y, e).trace() > 0
            ),
            "arrays",
        ),
    ),
    Rule(
        "not-a-number",
        "gives NaN or infinity where a number is due",
        whenever_wrong(
            "Wherever your result is wrong, it is NaN or infinite.\n"
            "Where can 0 / 0, inf / inf, 0 * inf or the mean of nothing arise?",
            lambda y, e: not np.isfinite(y[differing(y, e)]).any(),
            "numbers",
        ),
    ),
)
