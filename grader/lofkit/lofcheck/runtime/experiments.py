"""Running a student's code with one small change. If all cases then pass, that was the cause."""

from __future__ import annotations

import ast
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any

from ..rules.edit import Edit
from ..rules.edits import EDIT_RULES
from ..values import Finding
from .source import HOOK, Definition, definitions_of

MAX_SECONDS = 0.25  # of processor time for all experiments on one case, which slow code would pass
# A change may keep a loop from ending, or make its numbers enormous.
MAX_PASSES, MAX_LOOP_SECONDS = 3000, 0.03
COUNT_PASS = ast.parse(f"{HOOK}.__next__()").body[0]
BLOCK_FIELDS = ("body", "orelse", "handlers", "finalbody")


def all_edits(function: Any) -> Iterator[tuple[str, Definition, Edit]]:
    """In an order that depends on the source alone, the likeliest kinds first."""
    definitions = definitions_of(function)
    for rule, definition in itertools.product(EDIT_RULES, definitions):
        for edit in rule.find(definition):
            yield rule.id, definition, edit


def loop_passes() -> Iterator[int]:
    deadline = time.process_time() + MAX_LOOP_SECONDS
    return itertools.takewhile(lambda _: time.process_time() < deadline, range(MAX_PASSES))


def with_finite_loops(source: str) -> ast.Module:
    module = ast.parse(source)
    blocks: list[Any] = list(module.body)
    for node in blocks:
        blocks += [each for part in BLOCK_FIELDS for each in getattr(node, part, ())]
        if isinstance(node, (ast.For, ast.While)):
            node.body.insert(0, COUNT_PASS)
    return module


@dataclass(frozen=True)
class Experiment:
    rule: str
    text: str
    definition: Definition
    code: CodeType


def prepare_experiments(function: Any, numbers: Sequence[int]) -> list[Experiment | None]:
    """For each of the edits with these `numbers`, as far as there are any."""
    found: list[Experiment | None] = []
    for number, (rule, definition, edit) in zip(range(max(numbers) + 1), all_edits(function)):
        if number in numbers:
            try:
                code = definition.compiled(with_finite_loops(edit.applied_to(definition.source)))
                found.append(Experiment(rule, edit.text, definition, code))
            except (SyntaxError, ValueError):  # as when a statement is added to `if x: y`
                found.append(None)
    return found


def run_experiments(
    experiments: Sequence[Experiment | None], call: Callable[..., Any], arguments: Sequence[Any]
) -> list[Finding | None]:
    findings: list[Finding | None] = [None] * len(experiments)
    deadline = time.process_time() + MAX_SECONDS
    for place, each in enumerate(experiments):
        if each and time.process_time() < deadline:
            with each.definition.replaced_by(each.code, loop_passes()):
                findings[place] = Finding(each.rule, each.text, call(arguments))
    return findings
