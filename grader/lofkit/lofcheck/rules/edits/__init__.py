"""Rules that an experiment proves. Each lists the edits that would undo its kind of slip."""

from __future__ import annotations

from ..rule import Rule
from .expressions import (
    other_axes,
    other_boundaries,
    other_constants,
    other_functions,
    other_operators,
    other_order,
    other_variables,
    shifted_numbers,
    with_absolute_values,
)
from .removals import without_operations
from .statements import (
    added_up,
    argument_for_global,
    copied_arrays,
    kept_results,
    moved_resets,
    moved_returns,
    moved_statements,
    prepared,
)

EDIT_RULES = (
    Rule("reads-notebook-variable", "reads a variable of the notebook", argument_for_global),
    Rule("changes-argument", "changes values in place that are still needed", copied_arrays),
    Rule("result-unused", "computes something and does not keep it", kept_results),
    Rule("not-reset", "starts a total or a list in the wrong place", moved_resets),
    Rule("overwrites-total", "replaces a total where it should add to it", added_up),
    Rule("returns-in-loop", "returns from inside a loop too early", moved_returns),
    Rule("wrong-indentation", "has a line inside a loop or branch, or outside", moved_statements),
    Rule("boundary", "treats equal values wrongly in a comparison", other_boundaries),
    Rule("wrong-axis", "works along the wrong axis", other_axes),
    Rule("off-by-one", "is off by one", shifted_numbers),
    Rule("extra-operation", "does something that the step does not ask for", without_operations),
    Rule("wrong-function", "calls a function in place of a similar one", other_functions),
    Rule("wrong-operator", "uses one operator in place of another", other_operators),
    Rule("wrong-order", "has two operands or indices the wrong way round", other_order),
    Rule("wrong-constant", "has a wrong number in it", other_constants),
    Rule("signs", "gets the sizes right and some signs wrong", with_absolute_values),
    Rule(
        "assumes-sorted",
        "works only on sorted input",
        prepared("sorted({0})", "Your code is right only if `{0}` is in order already. Is it?"),
    ),
    Rule(
        "letter-case",
        "treats upper and lower case otherwise than asked",
        prepared("{0}.lower()", "Your code is right only if `{0}` has no capitals. May it have?"),
    ),
    Rule(
        "reversed-sense",
        "takes high for low, or true for false",
        prepared(
            "~{0} if {0}.dtype == bool else -{0}",
            "Your code would be right if `{0}` meant the opposite.\n"
            "What does a high value, or True, stand for there?",
        ),
    ),
    Rule("wrong-variable", "uses one variable in place of another", other_variables),
)
