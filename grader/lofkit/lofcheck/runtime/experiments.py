"""Running a student's code with one small change. If all cases then pass, that was the cause."""

from __future__ import annotations

import ast
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..rules.edit import Edit
from ..rules.edits import EDIT_RULES
from ..values import Finding
from .source import HOOK, Definition, definitions_of

MAX_SECONDS = 0.25  # of processor time for all experiments on one case, which slow code would pass
MAX_PASSES = 3000  # through loops, since a change may keep one from ending
COUNT_PASS = ast.parse(f"{HOOK}.pop()").body[0]
BLOCK_FIELDS = ("body", "orelse", "handlers", "finalbody")


def all_edits(function: Any) -> Iterator[tuple[str, Definition, Edit]]:
    """In an order that depends on the source alone, the likeliest kinds first."""
    definitions = definitions_of(function)
    for rule, definition in itertools.product(EDIT_RULES, definitions):
        for edit in rule.find(definition):
            yield rule.id, definition, edit


def with_finite_loops(source: str) -> ast.Module:
    module = ast.parse(source)
    blocks: list[Any] = list(module.body)
    for node in blocks:
        blocks += [each for part in BLOCK_FIELDS for each in getattr(node, part, ())]
        if isinstance(node, (ast.For, ast.While)):
            node.body.insert(0, COUNT_PASS)
    return module


def experiments(
    function: Any,
    numbers: Sequence[int],
    call: Callable[[Sequence[Any]], Any],
    arguments: Sequence[Any],
) -> list[Finding | None]:
    """For each of the edits with these `numbers`, the result of `call(arguments)` under it."""
    findings: list[Finding | None] = []
    deadline = time.process_time() + MAX_SECONDS
    for number, (rule, definition, edit) in zip(range(max(numbers) + 1), all_edits(function)):
        if number in numbers and time.process_time() < deadline:
            try:
                changed = with_finite_loops(edit.applied_to(definition.source))
                with definition.replaced_by(changed, [None] * MAX_PASSES):
                    findings.append(Finding(rule, edit.text, call(arguments)))
            except SyntaxError:  # as when a statement is added to `if x: y`
                findings.append(None)
    return findings
