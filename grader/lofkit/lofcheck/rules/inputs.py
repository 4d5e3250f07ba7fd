"""One trait of the input that all wrong cases have, and right ones lack."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .pair import Pairs, holds, wrong_pairs
from .rule import Rule


def only_when(trait: Callable[[Any], Any], text: str, odds: int) -> Callable[[Pairs], str]:
    """Finds `text` if all wrong cases have the trait, and nearly all that have it are wrong.

    Chance must make that no likelier than 1 in `odds`.
    """

    def find(pairs: Pairs) -> str:
        # An expected 0 is met by much wrong code, whatever the input is like.
        pairs = [p for p in pairs if not (p.right and holds(lambda y, e: not e.any(), p.numbers))]
        wrong = len(wrong_pairs(pairs))
        for place in range(min(len(pair.arguments) for pair in pairs)):
            having = [pair for pair in pairs if holds(trait, (pair.arguments[place],))]
            is_match = len(wrong_pairs(having)) == wrong >= 0.75 * len(having)
            if is_match and math.comb(len(pairs), wrong) >= odds * math.comb(len(having), wrong):
                return text
        return ""

    return find


def has_repeats(value: Any) -> bool:
    if isinstance(value, str):
        return len(set(value.split())) < len(value.split())
    return value.dtype != bool and len(np.unique(value, axis=0)) < len(value)


def rule_for(id: str, inputs: str, trait: Callable[[Any], Any], ask: str, odds: int = 12) -> Rule:
    text = f"Your function is wrong only where an input {inputs}.\n{ask}"
    return Rule(id, f"is wrong only on input that {inputs}", only_when(trait, text, odds))


INPUT_RELATIONS = (
    rule_for(
        "fails-on-empty",
        "is empty",
        lambda value: not len(value),
        "What should come out when there is nothing to go through?",
        odds=4,
    ),
    rule_for(
        "fails-on-columns",
        "has other than two columns",
        lambda value: value.shape[1] != 2,
        "Where does your code assume how many columns there are?",
    ),
    rule_for(
        "fails-on-columns",
        "has more than two columns",
        lambda value: value.shape[1] > 2,
        "Does your code use every column?",
    ),
    rule_for(
        "fails-on-negatives",
        "has a negative number",
        lambda value: (value < 0).any(),
        "Where does your code assume that there is none, as a start at 0 or an `abs` may?",
    ),
    rule_for(
        "fails-on-repeats",
        "repeats a value or a row",
        has_repeats,
        "Does your code tell equal ones apart, or search by value where it needs a position?",
    ),
    rule_for(
        "fails-on-even-length",
        "has an even length",
        lambda value: len(value) % 2 == 0,
        "What is different when there is no single item in the middle?",
    ),
)
