"""Rules that say what an exception means in the line that raised it. Each looks at a `Crash`."""

from __future__ import annotations

import ast

from ..rule import Rule
from .arrays import ARRAY_RULES
from .calls import CALL_RULES
from .crash import Crash, when
from .indices import INDEX_RULES
from .names import NAME_RULES
from .operands import OPERAND_RULES


def is_own_refusal(crash: Crash) -> bool:
    is_stub = isinstance(crash.error, NotImplementedError)
    return isinstance(crash.node, (ast.Raise, ast.Assert)) and not is_stub


EXCEPTION_RULES = (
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
    *CALL_RULES,
    *INDEX_RULES,
    *ARRAY_RULES,
    *OPERAND_RULES,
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
