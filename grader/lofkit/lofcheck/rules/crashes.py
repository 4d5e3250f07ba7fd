"""Exceptions about types and calls, and the order of all rules for exceptions."""

from __future__ import annotations

import ast
import inspect

from .crash import Crash, when
from .crash_arrays import ARRAY_RULES, INDEX_RULES
from .crash_names import NAME_RULES
from .rule import Rule


def is_own_refusal(crash: Crash) -> bool:
    is_stub = isinstance(crash.error, NotImplementedError)
    return isinstance(crash.node, (ast.Raise, ast.Assert)) and not is_stub


def is_method_of_class(crash: Crash) -> bool:
    function = getattr(crash.node, "func", None)
    owner = crash.run.values.get(getattr(function, "value", crash.node))
    name = getattr(function, "attr", "")
    return isinstance(owner, type) and inspect.isfunction(inspect.getattr_static(owner, name, 0))


CALL_CRASHES = (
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
        "endless-recursion",
        "calls itself without end",
        when("RecursionError", "A function calls itself without end. Do you mean another one?"),
    ),
)

TYPE_CRASHES = (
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
        "needs-integer",
        "gives a float or a list where a count is due",
        when(
            "cannot be interpreted as an integer|must be integer|integer argument expected",
            "{code} needs a whole number, and gets something else.\n"
            "Is it a list where you mean its length, or a float, as `/` always gives?",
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
        "immutable",
        "changes a string or tuple in place",
        when(
            "does not support item",
            "This value cannot be changed in place. Can you build a new one?",
        ),
    ),
    Rule(
        "changed-in-loop",
        "changes a dict or set while it loops over it",
        when(
            "changed (?:size )?during iteration",
            "Your loop adds to, or removes from, what it goes through. Can it fill a new one?",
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
    Rule(
        "not-found",
        "searches for an item that is not there",
        when(
            "not in (?:list|tuple)|substring not found",
            "{code} looks for an item that is not there. Was it never there, or is it gone?",
        ),
    ),
    Rule(
        "wrong-argument",
        "gives a library function an argument that it cannot use",
        when(
            "TypeError|ValueError",
            "{called} cannot work with one of its arguments.\n"
            "Compare what you pass, and in which order, with what its help asks for.",
            lambda crash: isinstance(crash.node, ast.Call),
        ),
    ),
)

CRASH_RULES = (
    Rule(
        "refuses-valid-input",
        "refuses an input that is allowed",
        when(
            "",
            "Your own code refuses this input, which is allowed.\n"
            "Which condition leads to that line, and why is it true here?",
            is_own_refusal,
        ),
    ),
    *NAME_RULES,
    *CALL_CRASHES,
    *INDEX_RULES,
    *ARRAY_RULES,
    *TYPE_CRASHES,
)
