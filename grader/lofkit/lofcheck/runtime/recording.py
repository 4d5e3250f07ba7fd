"""A run of a student's code in which the last value of each expression is kept."""

from __future__ import annotations

import ast
import contextlib
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .source import HOOK, Definition

# These only make sense where they stand, so they cannot pass through a call.
IN_PLACE = (ast.Constant, ast.Slice, ast.Starred, ast.FormattedValue)


@dataclass
class Recording:
    """`unfinished` holds the expressions that are being evaluated, outermost first."""

    definitions: list[Definition]
    values: dict[ast.AST, Any] = field(default_factory=dict)
    unfinished: list[ast.expr] = field(default_factory=list)
    watched: list[ast.expr] = field(default_factory=list)
    result: Any = None
    error: BaseException | None = None
    printed: str = ""

    def enter(self, number: int) -> int:
        self.unfinished.append(self.watched[number])
        return len(self.unfinished) - 1

    def leave(self, number: int, depth: int, value: Any) -> Any:
        del self.unfinished[depth:]
        self.values[self.watched[number]] = value
        return value

    def instrumented(self, node: Any) -> Any:
        """A copy in which each expression `e` reads `leave(n, enter(n), e)`."""
        if isinstance(node, list):
            return [self.instrumented(item) for item in node]
        if not isinstance(node, ast.AST) or type(node).__name__ in ("MatchValue", "MatchClass"):
            return node
        parts = {name: self.instrumented(part) for name, part in ast.iter_fields(node)}
        copy = ast.copy_location(type(node)(**parts), node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or isinstance(node, IN_PLACE) or not is_read:
            return copy
        number = ast.Constant(len(self.watched))
        self.watched.append(node)
        call = hook_call("leave", number, hook_call("enter", number), copy)
        return ast.copy_location(call, node)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for each in self.definitions:
                module = ast.fix_missing_locations(ast.Module([self.instrumented(each.tree)], []))
                with contextlib.suppress(SyntaxError, ValueError):  # it then runs unwatched
                    stack.enter_context(each.replaced_by(each.compiled(module), self))
            yield

    def places(self) -> list[tuple[Definition, Any]]:
        """For each of the student's functions on the way to the error, the node that failed."""
        by_file = {each.filename: each for each in self.definitions}
        frames = traceback.walk_tb(self.error.__traceback__ if self.error else None)
        lines = {by_file.get(frame.f_code.co_filename): line for frame, line in frames}
        places = []
        for each, line in lines.items():
            if each:
                nodes = [
                    *each.each(ast.stmt),
                    *(n for n in self.unfinished[-50:] if n in each.nodes),
                ]
                around = [n for n in nodes if n.lineno <= line <= (n.end_lineno or 0)]
                places += [(each, node) for node in around[-1:]]
        return places


def hook_call(method: str, *arguments: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load())
    return ast.Call(function, list(arguments), [])
