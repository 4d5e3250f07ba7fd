"""One trait of the input that all wrong cases have, and right ones lack."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ..rule import Rule
from .pair import Pairs, holds, wrong_pairs

ODDS = 12  # against a match by chance


def rule_for(id: str, inputs: str, trait: Callable[[Any], Any], question: str) -> Rule:
    """All wrong cases have the trait, and nearly all that have it are wrong."""

    def find(pairs: Pairs) -> str:
        # An expected 0 is met by much wrong code, whatever the input is like.
        pairs = [p for p in pairs if not (p.right and holds(lambda y, e: not e.any(), p.numbers))]
        wrong = len(wrong_pairs(pairs))
        for place in range(min(len(pair.arguments) for pair in pairs)):
            having = [pair for pair in pairs if holds(trait, (pair.arguments[place],))]
            is_match = len(wrong_pairs(having)) == wrong >= 0.75 * len(having)
            if is_match and math.comb(len(pairs), wrong) >= ODDS * math.comb(len(having), wrong):
                return f"Your function is wrong only where an input {inputs}.\n{question}"
        return ""

    return Rule(id, f"is wrong only on input that {inputs}", find)


INPUT_RELATIONS = (
    rule_for(
        "fails-on-columns",
        "has other than two columns",
        lambda value: value.shape[1] != 2,
        "Where does your code assume how many columns there are?",
    ),
    rule_for(
        "fails-on-negatives",
        "has a negative number",
        lambda value: (value < 0).any(),
        "Where does your code assume that there is none, as a start at 0 or an `abs` may?",
    ),
)
