"""Exceptions about indices, shapes, and arrays where one value is due."""

from __future__ import annotations

import ast

import numpy as np

from .crash import Crash, when
from .rule import Rule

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


def has_value_as_axis(crash: Crash) -> bool:
    if not crash.calls("max", "min", "amax", "amin", "sum", "mean", "any", "all", "concatenate"):
        return False
    is_method = isinstance(crash.node.func, ast.Attribute)
    return is_method and any(
        isinstance(crash.run.values.get(each), (np.ndarray, list, float))
        for each in crash.node.args[isinstance(next(iter(crash.operands.values())), type(np)) :]
    )


def is_search(crash: Crash) -> bool:
    ops = getattr(crash.node, "ops", ())
    return isinstance(crash.node, ast.Call) or any(type(op) in (ast.In, ast.NotIn) for op in ops)


def is_indexed_by_item(crash: Crash) -> bool:
    """As in `for row in table: table[row]`."""
    items = {ast.unparse(loop.target) for loop in crash.nearby(ast.For, ast.comprehension)}
    return isinstance(crash.node, ast.Subscript) and ast.unparse(crash.node.slice) in items


def is_empty_list(crash: Crash) -> bool:
    if isinstance(getattr(crash.node, "value", None), ast.Subscript) and not crash.says("assign"):
        return False  # one row of several, which is shorter than the code thinks
    return any(isinstance(value, list) and not value for value in crash.operands.values())


INDEX_RULES = (
    Rule(
        "empty-list",
        "indexes a list that is still empty",
        when(
            "IndexError: list (?:assignment )?index",
            "The list is empty here, so it has no place to read or to assign to.\n"
            "How does a list get its items? Can it be empty on this input?",
            is_empty_list,
        ),
    ),
    Rule(
        "missing-axis",
        "uses an axis that its array does not have",
        when(
            "too many indices|AxisError|axis -?\\d+ is out of bounds for array|No axis named"
            "|not enough values to unpack|tuple index out of range",
            "{code} needs an axis that the array does not have here.\n"
            "What is its shape on this case? Has a mask, an index or a sum taken an axis away?",
            lambda crash: (
                not crash.says("unpack|tuple")
                or any(getattr(node, "attr", "") == "shape" for node in crash.operands)
            ),
        ),
    ),
    Rule(
        "index-past-end",
        "reads or writes past the end of a list or array",
        when(
            "IndexError.*(?:out of range|out.of.bounds)|kth.* out of bounds",
            "In {code} an index lies past the end. Among n items, the last is at n - 1.\n"
            "Is the index too large, or is the list or array shorter than you think?",
        ),
    ),
    Rule(
        "mask-size",
        "indexes with a mask of another size",
        when(
            "boolean index did not match|boolean array indexing assignment|Boolean index has wrong",
            "In {code} the mask does not fit. It needs one True or False for each entry along the "
            "axes that it indexes.\nDo you mean one row of it, or another array?",
        ),
    ),
    Rule(
        "list-as-array",
        "treats a list or tuple as a NumPy array",
        when(
            r"(?:list|tuple) indices must be .* not (?:tuple|list)|only integer scalar arrays",
            "In {code} a list or tuple is indexed as only a NumPy array can be.\n"
            "Should it be an array, or one part of it? Or do you mean a slice, with a colon?",
            lambda crash: not (isinstance(crash.node, ast.Call) or is_indexed_by_item(crash)),
        ),
    ),
    Rule(
        "index-type",
        "uses something other than a whole number as an index",
        when(
            "indices must be|only integers, slices|arrays used as indices|slice indices must",
            "In {code} an index is not a whole number.\n"
            "Is it a value where you mean a position, or a float, as `/` always gives?",
        ),
    ),
    Rule(
        "indexes-a-number",
        "indexes a single value",
        when(
            r"invalid index to scalar|object is not subscriptable"
            r"|'(?:int|float|numpy\.\w+)' object does not support item",
            "In {code} square brackets follow something that has no positions.\n"
            "Is it already one item, where you take it for the whole list or a row?",
        ),
    ),
    Rule(
        "missing-key",
        "looks up a key that is not there",
        when(
            "KeyError|InvalidIndexError",
            "{code} looks up a key that is not there.\n"
            "What should happen the first time that a key turns up? Is it a key, or a position?",
        ),
    ),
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
        "compares-rows",
        "lets Python sort or search whole rows of an array",
        when(
            AMBIGUOUS,
            "{code} has to test or compare its items, but each is a whole array.\n"
            "Do you mean single values, or should NumPy do this along an axis?",
            is_search,
        ),
    ),
    Rule(
        "if-on-array",
        "tests a whole array in an if",
        when(
            AMBIGUOUS,
            "A condition must be a single True or False, and this one is a whole array.\n"
            "Do you mean one entry, a verdict on all of them, or a choice for each?",
            lambda crash: crash.node,
        ),
    ),
    Rule(
        "value-as-axis",
        "passes a second array where NumPy expects an axis",
        when(
            "TypeError|ValueError",
            "{called} works on one argument, and takes your second for the axis.\n"
            "Do you want a function that compares two arrays entry by entry, or one list of both?",
            has_value_as_axis,
        ),
    ),
    Rule(
        "array-as-number",
        "gives an array to something that takes one number",
        when(
            r"only (?:length|size)-1 arrays|only 0-dimensional arrays|only integer scalar arrays"
            r"|ndarray doesn't define __|can only convert an array of size 1",
            "{code} needs a single number, and gets a whole array.\n"
            "Do you mean one entry, its length, or NumPy's way to do this to every entry?",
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
        "array-into-entry",
        "stores a whole array in one entry",
        when(
            "setting an array element with a sequence",
            "One entry holds one number, and here it is given a whole array.\n"
            "Is a sum, a mean or an index missing on the right side?",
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
            r"|shape mismatch",
            "In {code} the shapes do not fit together.\n"
            "What does each axis stand for? "
            "Which sizes have to be equal, and are they in the same place?",
        ),
    ),
)
