"""Exceptions about names: undefined, shadowed, None, or lacking an attribute."""

from __future__ import annotations

import ast
import builtins
import difflib
import math
from types import ModuleType
from typing import Any

import numpy as np

from ...runtime.source import code_text
from ...wording import live_value_text
from ..behavior import none_text
from ..rule import Rule
from .crash import Crash, when

USUAL_IMPORTS = (
    "np numpy pd pandas plt scipy sklearn math statistics itertools collections re random string "
    "heapq bisect Counter defaultdict Fraction Decimal KDTree cKDTree cdist pdist rankdata"
)
UNDEFINED_NAME = r"NameError: (?:global )?name '(\w+)' is not defined"
UNSET_NAME = r"(?:local|free) variable '(\w+)'"


def namespace_of(crash: Crash) -> dict[str, Any]:
    return crash.run.definitions[0].function.__globals__ if crash.run.definitions else {}


def similar(name: str, choices: Any) -> str:
    by_letters = {each.lower(): each for each in sorted(choices) if not each.startswith("_")}
    setters = [each for each in (f"set_{name}",) if each in by_letters]
    close = setters or difflib.get_close_matches(name.lower(), by_letters, 1, 0.82)
    return f" Do you mean `{by_letters[close[0]]}`?" if close else ""


def undefined_name(crash: Crash) -> str:
    match = crash.says(UNDEFINED_NAME)
    if not match:
        return ""
    name, own = match[1], [each.local_names for each, _ in crash.run.places()[-1:]]
    if hint := similar(name, {*namespace_of(crash), *vars(builtins)}.union(*own)):
        return f"Nothing is called `{name}` here.{hint}"
    if name in dir(np) or name in dir(math):
        return f"`{name}` is not defined. If it is from a library, how do you say from which?"
    return (
        f"`{name}` is not an argument, and nothing in the function or the notebook defines it.\n"
        "Where should it come from? If it is your own function, is it in a cell that has run?"
    )


def shadowed_name(crash: Crash) -> str:
    if match := crash.says(UNSET_NAME):
        name = match[1]
        if callable(namespace_of(crash).get(name, vars(builtins).get(name))) and any(
            getattr(node.func, "id", "") == name
            for each in crash.run.definitions
            for node in each.each(ast.Call)
        ):
            return (
                f"You use `{name}` both for a function and for a variable, and the variable hides "
                "the function.\nGive the variable another name."
            )
    elif crash.says("is not callable") and isinstance(crash.node, ast.Call):
        name = code_text(crash.node.func)
        is_local = any(name in each.local_names for each, _ in crash.run.places()[-1:])
        if (
            name in vars(builtins)
            or callable(namespace_of(crash).get(name))
            or (not is_local and name in namespace_of(crash))
        ):
            now = live_value_text(crash.run.values.get(crash.node.func))
            return (
                f"`{name}` is no function here, but {now}: a variable has taken its name.\n"
                "Rename the variable. If it is in another cell, restart and run the cells again."
            )
    return ""


def none_value(crash: Crash) -> str:
    nones = [node for node, value in crash.operands.items() if value is None]
    if nones and isinstance(nones[0], ast.expr):
        return none_text(crash.run, nones[0])
    if crash.says("NoneType"):
        return "A value here is None. Is it from a call that works in place, or lacks a `return`?"
    return ""


def no_attribute(crash: Crash) -> str:
    match = crash.says(r"AttributeError.*has no attribute '(\w+)'")
    if not match:
        return ""
    name, owner = match[1], next(iter(crash.operands.values()), None)
    if isinstance(owner, np.ndarray) and hasattr([], name):
        return f"Lists have `{name}`, but this is a NumPy array. Which of the two do you want?"
    if isinstance(owner, (list, tuple)) and hasattr(np.ndarray, name):
        return (
            f"NumPy arrays have `{name}`, but this is a {type(owner).__name__}. Which do you want?"
        )
    hint = similar(name, dir(owner)) if crash.operands else ""
    if isinstance(owner, ModuleType):
        return f"`{owner.__name__}` has nothing called `{name}`.{hint or ' Look up the name.'}"
    what = live_value_text(owner) if crash.operands else "a value"
    return f"You ask for `{name}` of {what}, which has none.{hint or ' What did you take it for?'}"


def holds_method(crash: Crash) -> bool:
    """As after `rows = table.copy`, where the slip is not in the line that fails."""
    return any(
        isinstance(node.value, ast.Attribute)
        and callable(crash.run.values.get(node.value))
        and crash.says(type(crash.run.values[node.value]).__name__)
        for node in crash.nearby(ast.Assign)
    )


NAME_RULES = (
    Rule(
        "unfinished-helper",
        "calls a function that is not written yet",
        when(
            "NotImplementedError",
            "This step calls a function that is not written yet. Finish that one first.",
            lambda crash: len(crash.run.places()) > 1,
        ),
    ),
    Rule(
        "missing-import",
        "uses a library without importing it",
        when(
            rf"NameError: name '({USUAL_IMPORTS.replace(' ', '|')})' is not defined",
            "`{0}` has not been imported. Is its `import` missing, or in a cell that has not run?",
        ),
    ),
    Rule("undefined-name", "uses a name that is not defined", undefined_name),
    Rule("shadowed-name", "gives a variable the name of a function that it needs", shadowed_name),
    Rule(
        "unset-variable",
        "reads a variable before it has a value",
        when(
            UNSET_NAME,
            "On this case `{0}` is read before your function has given it a value.\n"
            "Does it get a starting value, before the loop and whichever branch is taken?",
        ),
    ),
    Rule(
        "import-fails",
        "imports something that is not there",
        when(
            "ImportError",
            "That cannot be imported here. Is it spelled right? Another lab or notebook cannot be "
            "imported at all: copy the functions that you need into this one.",
        ),
    ),
    Rule("none-value", "goes on with a None", none_value),
    Rule(
        "indexes-function",
        "puts square brackets after a function",
        when(
            r"'(?:\w*function\w*|method\w*|type|StandIn|\S*ufunc|\S*Dispatcher)' object "
            "(?:is not subscriptable|does not support item)",
            "In {code} the square brackets follow a function.\n"
            "Do you mean to call it, or do you mean a variable with a similar name?",
            lambda crash: not holds_method(crash),
        ),
    ),
    Rule(
        "not-called",
        "names a function or method without calling it",
        when(
            r"(?:Type|Attribute)Error.*'(?:\w*function\w*|method\w*|StandIn)'",
            "In {code} a function stands where a value should.\n"
            "Are its round brackets missing, here or where you stored it? Or do you mean a "
            "variable with a similar name?",
        ),
    ),
    Rule(
        "calls-a-value",
        "puts round brackets after something that is no function",
        when(
            "is not callable",
            "{called} is a value, but round brackets call it like a function.\n"
            "Do you mean square brackets, an operator, or no brackets at all?",
        ),
    ),
    Rule(
        "removed-name",
        "uses a name that its library has dropped",
        when(
            "AttributeError.*(?:deprecated|was removed)",
            "This version of the library no longer has {code}. What does its message advise?",
        ),
    ),
    Rule("no-attribute", "asks for a method or attribute that its value lacks", no_attribute),
)
