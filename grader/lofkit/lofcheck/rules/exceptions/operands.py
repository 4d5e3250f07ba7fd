"""Exceptions about an operand of the wrong type, or with a value that cannot work."""

from __future__ import annotations

import ast

from ..rule import Rule
from .crash import when

OPERAND_RULES = (
    Rule(
        "caret-for-power",
        "uses ^ for a power",
        when(
            r"ufunc 'bitwise_xor|for \^", "In Python, `^` is not a power. How is a power written?"
        ),
    ),
    Rule(
        "logic-on-numbers",
        "uses &, | or ~ on numbers that are not Booleans",
        when(
            r"bitwise_(?:and|or)|'invert'|unary ~|for [&|]",
            "`&`, `|` and `~` work on Boolean arrays, and in {code} they get something else.\n"
            "What is the type, or dtype, of each side?",
        ),
    ),
    Rule(
        "arithmetic-on-booleans",
        "subtracts or negates Booleans",
        when(
            "numpy boolean (?:subtract|negative)",
            "NumPy has no `-` for Booleans. Which operators mean `not` and `and` for a mask?",
        ),
    ),
    Rule(
        "floats-into-integers",
        "stores floats in an array of integers",
        when(
            "Cannot cast|cannot convert float (?:NaN|infinity)",
            "In {code} floats have to become integers or Booleans, and cannot.\n"
            "What is the dtype of each array? Which does this place need?",
        ),
    ),
    Rule(
        "text-and-number",
        "mixes text and numbers",
        when(
            r"concatenate str|expected str instance|(?:operand type|supported between).*'str'"
            r"|requires string as left|could not convert string|invalid literal|dtype\('<U",
            "In {code} text meets something that is not text.\n"
            "Which is which? Python converts neither by itself.",
        ),
    ),
    Rule(
        "list-arithmetic",
        "computes with a list as if it were a number or an array",
        when(
            r"(?:operand type|supported between).*'(?:list|tuple|range|dict\w*|set|generator)'"
            "|can't multiply sequence|can only concatenate",
            "In {code} a list or the like is used as a number. Only NumPy arrays compute entry "
            "by entry.\nDo you mean one of its items, its length, or an array?",
        ),
    ),
    Rule(
        "list-arithmetic",
        "computes with a list as if it were a number or an array",
        when(
            "is not iterable",
            "On a list, `+=` takes another list. How do you add one item to a list?",
            lambda crash: isinstance(crash.node, ast.AugAssign),
        ),
    ),
    Rule(
        "not-a-sequence",
        "loops over, measures or unpacks a single value",
        when(
            r"is not iterable|non-iterable|has no len|len\(\) of unsized|iteration over a 0-d",
            "{code} needs several items, and gets something that has none to go through.\n"
            "Is it one number? Is a `range` missing, or do you mean the whole list?",
        ),
    ),
    Rule(
        "unpacking",
        "unpacks another number of values than there are",
        when(
            "values to unpack",
            "The number of names on the left is not the number of values that arrive.\n"
            "What exactly is one item of what you unpack or loop over?",
        ),
    ),
    Rule(
        "unhashable",
        "uses a list or array as a key",
        when(
            "unhashable",
            "A list or an array cannot be a key of a dict or a member of a set, since it can "
            "change.\nWhich similar type cannot? Or do you mean one of its items?",
        ),
    ),
    Rule(
        "division-by-zero",
        "divides by zero",
        when(
            "ZeroDivisionError",
            "{code} divides by zero on this case.\n"
            "Why is the divisor zero here? Should it be, and what is the answer then?",
        ),
    ),
    Rule(
        "empty-input",
        "takes the largest, smallest or first of nothing",
        when(
            "empty sequence|is empty|zero-size array|from empty|at least one (?:array|data)"
            "|StopIteration",
            "{code} gets nothing to work on here. Why is it empty, and what is the answer then?",
        ),
    ),
)
