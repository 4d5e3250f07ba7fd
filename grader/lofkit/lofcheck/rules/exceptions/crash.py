"""An exception, with the expression that raised it and the values that went into it."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...runtime.recording import Recording
from ...runtime.source import called_name, code_text
from ...wording import live_value_text


@dataclass(frozen=True)
class Crash:
    run: Recording
    error: BaseException

    @cached_property
    def node(self) -> Any:
        """The expression or statement that failed. None if the source is unknown."""
        return next((node for _, node in reversed(self.run.places())), None)

    @cached_property
    def operands(self) -> dict[ast.AST, Any]:
        """The values that the failed node was working with."""

        def inputs(node: Any) -> list[Any]:
            parts = [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.stmt)]
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                parts[0] = node.func.value
            return [n for p in parts for n in ([p] if p in self.run.values else inputs(p))]

        return {each: self.run.values[each] for each in inputs(self.node)} if self.node else {}

    def says(self, pattern: str) -> re.Match[str] | None:
        """Search "ValueError: message", which starts with all of the exception's classes."""
        kinds = " ".join(kind.__name__ for kind in type(self.error).__mro__[-3::-1])
        return re.search(pattern, f"{kinds}: {str(self.error)[:500]}", re.DOTALL)

    def calls(self, *names: str) -> bool:
        return called_name(self.node) in names

    def nearby(self, *kinds: type) -> list[Any]:
        """The nodes of these kinds in the function that failed."""
        return [node for each, _ in self.run.places()[-1:] for node in each.each(*kinds)]

    def evidence(self) -> str:
        """The lines that led to the failed one, and the values of its operands and names."""
        lines = [f"  called from: {each.line(node)}" for each, node in self.run.places()[-2::-1]]
        if isinstance(self.node, ast.Raise):  # its message says all there is to say
            return "\n".join(lines)
        is_compound = isinstance(getattr(self.node, "body", None), list)
        scope = list(self.operands) if is_compound or not self.node else [self.node]
        names = [each for node in scope for each in ast.walk(node) if isinstance(each, ast.Name)]
        values = {
            code_text(node): self.run.values[node]
            for node in (*self.operands, *names)
            if node in self.run.values and not isinstance(node, (ast.List, ast.UnaryOp))
        }
        facts = [
            f"  {code} is {live_value_text(value)}"
            for code, value in values.items()
            if type(value).__name__ != "module" and not callable(value)
        ]
        return "\n".join([*lines, *facts[:6]])


def when(
    pattern: str, text: str, condition: Callable[[Crash], Any] = lambda crash: True
) -> Callable[[Crash], str]:
    """Finds `text` for such a message. `{code}` is what failed, and `{0}` the pattern's group."""

    def find(crash: Crash) -> str:
        match = crash.says(pattern)
        if not (match and condition(crash)):
            return ""
        code = f"`{code_text(crash.node)}`" if crash.node else "this line"
        called = f"`{code_text(crash.node.func)}`" if called_name(crash.node) else "the function"
        found = text.format(*filter(None, match.groups()), code=code, called=called)
        return found[0].upper() + found[1:]

    return find
