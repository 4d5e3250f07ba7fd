"""Exceptions about shapes, and about arrays where one value is due."""

from __future__ import annotations

import ast

from ..rule import Rule
from .crash import Crash, when

AMBIGUOUS = "truth value of an? .* is ambiguous"


def has_logic_word(crash: Crash) -> bool:
    """In a condition, the array is at fault, since `&` would fail there too."""
    node, tests = crash.node, [each.test for each in crash.nearby(ast.If, ast.While, ast.IfExp)]
    is_word = isinstance(getattr(node, "op", None), (ast.And, ast.Or, ast.Not))
    is_chained = len(getattr(node, "ops", ())) > 1
    return (is_word or is_chained) and not any(node in ast.walk(test) for test in tests)


def lacks_brackets(crash: Crash) -> bool:
    """`a < b & c` is `a < (b & c)`, and brackets around `b & c` would be pointless."""
    return any(
        isinstance(getattr(side, "op", None), (ast.BitAnd, ast.BitOr))
        and crash.node in (node, side)
        for node in crash.nearby(ast.Compare)
        for side in (node.left, *node.comparators)
    )


ARRAY_RULES = (
    Rule(
        "operator-precedence",
        "joins comparisons by & or | without brackets",
        when(
            "TypeError|ValueError",
            "`&` and `|` are worked out before `<` and `==`. Where do brackets belong?",
            lacks_brackets,
        ),
    ),
    Rule(
        "max-of-arrays",
        "uses Python's max or min on arrays",
        when(
            AMBIGUOUS,
            "Python's {called} picks one of its items as a whole, so it cannot compare arrays.\n"
            "Which NumPy function compares entry by entry, or along an axis?",
            lambda crash: crash.calls("max", "min"),
        ),
    ),
    Rule(
        "logic-on-arrays",
        "uses and, or or not on arrays",
        when(
            AMBIGUOUS,
            "`and`, `or`, `not` and `a < b < c` need a single True or False, and here they get a "
            "whole array.\nWhich operators work entry by entry?",
            has_logic_word,
        ),
    ),
    Rule(
        "if-on-array",
        "tests a whole array in an if",
        when(
            AMBIGUOUS,
            "A condition must be a single True or False, and this one is a whole array.\n"
            "Do you mean one entry, a verdict on all of them, or a choice for each?",
            lambda crash: crash.node and not isinstance(crash.node, ast.Call),
        ),
    ),
    Rule(
        "uneven-rows",
        "gives rows of different lengths in place of a table",
        when(
            "inhomogeneous",
            "An array needs rows of one length, and here they differ. Why do they, on this case?",
        ),
    ),
    Rule(
        "array-as-number",
        "gives an array to something that takes one number",
        when(
            r"only (?:length|size)-1 arrays|only 0-dimensional arrays|only integer scalar arrays"
            r"|ndarray doesn't define __|can only convert an array of size 1"
            "|setting an array element with a sequence",
            "{code} needs a single number, and gets a whole array.\n"
            "Do you mean one entry, a sum, its length, or NumPy's way to do this to every entry?",
        ),
    ),
    Rule(
        "cannot-reshape",
        "reshapes to a shape with another number of entries",
        when(
            "cannot reshape|total size of new array",
            "{code} asks for a shape that holds another number of entries.\n"
            "How many are there on this case? Does your code assume a size that can vary?",
        ),
    ),
    Rule(
        "shapes-mismatch",
        "combines arrays whose shapes do not fit",
        when(
            r"ValueError.*(?:broadcast|not aligned|mismatch|same (?:length|size|shape|first)"
            r"|must match|does not match|inconsistent with|Shape of passed values|dimension"
            r"|identically-labeled|too deep|columns passed|must consist of vectors)"
            r"|shape mismatch|[Bb]oolean (?:index|array indexing)",
            "In {code} the shapes do not fit together.\n"
            "What does each axis stand for? "
            "Which sizes have to be equal, and are they in the same place?",
        ),
    ),
)
