"""A call of an earlier step with other arguments than a right answer passes."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..calls import Answers
from ..runtime.source import code_text
from ..runtime.stand_ins import matching
from ..values import plain
from ..wording import literal_text, live_value_text
from .rule import Rule


@dataclass(frozen=True)
class UnknownCall:
    """`answers` are the right calls of that step for this case, and this was its `number`-th."""

    node: ast.expr
    parameters: list[str]
    given: list[Any]
    answers: Answers
    number: int
    is_recursive: bool


def wrong_input(call: UnknownCall) -> str:
    data = list(map(plain, call.given))
    known = [arguments for arguments, _ in call.answers if len(arguments) == len(data)]
    fits = [list(matching(data, arguments)) for arguments in known]
    best = [each for each, fit in zip(known, fits) if sum(fit) == max(map(sum, fits))]
    if not best or len(best) > 2:  # Format 1 does not say which call belongs to this case.
        return ""
    right = best[min(call.number, len(best)) - 1]
    place = list(matching(data, right)).index(False)
    name = f"`{call.parameters[place]}`" if place < len(call.parameters) else "an argument"
    comparable = getattr(data[place], "shape", None) == np.shape(plain(right[place]))
    yours, expected = (
        literal_text(each, 100) if comparable else live_value_text(each)
        for each in (call.given[place], right[place])
    )
    return (
        f"In `{code_text(call.node)}` you pass the wrong value as {name}.\n"
        f"  yours     {yours}\n  expected  {expected}\n"
        "What does that step need there, and where does your value come from?"
    )


def calls_itself(call: UnknownCall) -> str:
    return "This step calls itself. Which earlier step do you mean?" if call.is_recursive else ""


EARLIER_STEP_RULES = (
    Rule("calls-itself", "calls itself in place of an earlier step", calls_itself),
    Rule("wrong-input", "passes the wrong value to an earlier step", wrong_input),
)
