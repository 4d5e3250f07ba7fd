"""Exceptions about indices and keys."""

from __future__ import annotations

import ast

from ..rule import Rule
from .crash import Crash, when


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
        "uses something other than a whole number as an index or a count",
        when(
            "indices must be|only integers, slices|arrays used as indices|slice indices must"
            "|cannot be interpreted as an integer|must be integer|integer argument expected",
            "In {code} an index or a count is not a whole number.\n"
            "Is it a value or a list where you mean a position or a length? Or a float, as `/` "
            "always gives?",
        ),
    ),
    Rule(
        "indexes-unordered",
        "indexes a set, a view or a generator",
        when(
            r"'(set|dict_\w+|generator|map|filter|zip|enumerate)' object is not subscriptable",
            "In {code} square brackets follow a `{0}`, which can be looped over but has no "
            "positions.\nWhat would put its items into a list, and in which order?",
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
