"""Running a student's code with one small change. If all cases then pass, that was the cause."""

from __future__ import annotations

import ast
import contextlib
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from types import CodeType
from typing import Any

from ..rules.edits import EDIT_RULES
from ..rules.edits.edit import Edit
from ..values import Finding
from .source import HOOK, Definition, definitions_of

MAX_SECONDS = 0.75  # of processor time for one request, after which no experiment starts
# A change may keep a loop from ending, or make its numbers enormous.
MAX_PASSES, MAX_LOOP_SECONDS = 3000, 0.03
MAX_NUMBER = 1000  # an edit may square it
COUNT_PASS = ast.parse(f"{HOOK}.__next__()").body[0]
BLOCK_FIELDS = ("body", "orelse", "handlers", "finalbody")


def all_edits(definitions: Sequence[Definition]) -> Iterator[tuple[str, Definition, Edit]]:
    """In an order that depends on the source alone, the likeliest kinds first."""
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


def has_huge_number(code: CodeType, namespace: dict[str, Any]) -> bool:
    """An edit could make it a size, and no limit interrupts the making of one list or array."""
    return any(
        has_huge_number(each, namespace)
        if isinstance(each, CodeType)
        else type(each) is int and abs(each) > MAX_NUMBER
        for each in (*code.co_consts, *map(namespace.get, code.co_names))
    )


class Experiments:
    """The edits with these `numbers`, as far as there are any."""

    def __init__(self, function: Any, numbers: Sequence[int]) -> None:
        self.deadline = time.process_time() + MAX_SECONDS
        self.definitions = definitions_of(function)
        functions = [each.function for each in self.definitions]
        if any(has_huge_number(each.__code__, each.__globals__) for each in functions):
            self.definitions = []
        edits = zip(range(max(numbers) + 1), all_edits(self.definitions))
        self.edits = [edit for number, edit in edits if number in numbers]
        self.compiled: dict[str, CodeType] = {}

    def code(self, definition: Definition, source: str) -> CodeType:
        if source not in self.compiled:
            self.compiled[source] = definition.compiled(with_finite_loops(source))
        return self.compiled[source]

    def outcome(self, edited: Definition, edit: Edit, call: Callable[[], Any]) -> Any:
        """Helpers get finite loops too, since an edit changes what they are given."""
        passes = loop_passes()
        with contextlib.ExitStack() as stack:
            for each in self.definitions:
                source = edit.applied_to(each.source) if each is edited else each.source
                stack.enter_context(each.replaced_by(self.code(each, source), passes))
            return call()

    def run(self, call: Callable[[], Any]) -> list[Finding | None]:
        findings: list[Finding | None] = [None] * len(self.edits)
        for place, (rule, definition, edit) in enumerate(self.edits):
            if time.process_time() < self.deadline:
                # An edit may not compile, as when a statement is added to `if x: y`.
                with contextlib.suppress(SyntaxError, ValueError):
                    findings[place] = Finding(rule, edit.text, self.outcome(definition, edit, call))
        return findings
