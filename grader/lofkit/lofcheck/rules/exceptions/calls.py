"""Exceptions about the arguments of a call."""

from __future__ import annotations

import ast
import inspect

import numpy as np

from ..rule import Rule
from .crash import Crash, when


def is_method_of_class(crash: Crash) -> bool:
    function = getattr(crash.node, "func", None)
    owner = crash.run.values.get(getattr(function, "value", crash.node))
    name = getattr(function, "attr", "")
    return isinstance(owner, type) and inspect.isfunction(inspect.getattr_static(owner, name, 0))


def has_value_as_axis(crash: Crash) -> bool:
    if not crash.calls("max", "min", "amax", "amin", "sum", "mean", "any", "all", "concatenate"):
        return False
    is_method = isinstance(crash.node.func, ast.Attribute)
    return is_method and any(
        isinstance(crash.run.values.get(each), (np.ndarray, list, float))
        for each in crash.node.args[isinstance(next(iter(crash.operands.values())), type(np)) :]
    )


CALL_RULES = (
    Rule(
        "shape-as-arguments",
        "passes a shape as several arguments",
        when(
            "Cannot interpret .* as a data type|data type not understood|Field elements must"
            r"|array\(\) takes from",
            "{called} takes the whole shape, or all the data, as one argument, and your second "
            "for the dtype.\nIs a pair of brackets missing?",
        ),
    ),
    Rule(
        "unknown-keyword",
        "passes a keyword that the function does not have",
        when(
            "unexpected keyword|invalid keyword|takes no keyword|has no property",
            "{called} does not know one of the keywords that you pass.\n"
            "Is it spelled right? Does it belong to another function with a similar name?",
        ),
    ),
    Rule(
        "no-instance",
        "calls a method on a class, and not on an object of it",
        when(
            "TypeError",
            "{called} is called on the class itself. Which object should it work on, and where "
            "do you make that?",
            is_method_of_class,
        ),
    ),
    Rule(
        "argument-count",
        "calls a function with too few or too many arguments",
        when(
            r"missing .*required|takes .*argument|expected .*arguments?, got|multiple values for",
            "{called} gets more or fewer arguments than it takes.\n"
            "What are its parameters? Should some of yours be one list or tuple?",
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
)
