"""A small change to the source of a function."""

from __future__ import annotations

import ast
import itertools
from dataclasses import dataclass
from typing import Any

from ...runtime.source import Definition


@dataclass(frozen=True)
class Splice:
    """Puts `code` in place of a node or, with `before` or `after`, on a line of its own."""

    node: Any
    code: str
    where: str = "instead"


@dataclass(frozen=True)
class Edit:
    """`text` points to the place and asks a question. It never shows the change."""

    text: str
    splices: list[Splice]

    def applied_to(self, source: str) -> str:
        content = source.encode()  # columns count bytes
        lines = content.split(b"\n")
        starts = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
        changes = []
        for each in self.splices:
            node, code = each.node, each.code.encode()
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[node.end_lineno - 1] + node.end_col_offset
            newline = b"\n" + lines[node.lineno - 1][: node.col_offset]
            ways = {"before": (start, start, code + newline), "after": (end, end, newline + code)}
            changes.append(ways.get(each.where, (start, end, code)))
        for start, end, code in sorted(changes, reverse=True):
            content = content[:start] + code + content[end:]
        return content.decode()


def edit_at(definition: Definition, node: Any, code: str, question: str) -> Edit:
    """Replace one expression or statement."""
    return Edit(f"{line_pointer(definition, node)}\n{question}", [Splice(node, code)])


def edit_first(definition: Definition, code: str, text: str) -> Edit:
    """Add a first statement."""
    return Edit(text, [Splice(definition.tree.body[0], code, "before")])


def line_pointer(definition: Definition, node: Any) -> str:
    return f"Look closely at this line:\n  {definition.line(node)}"


def altered(node: Any, **parts: Any) -> str:
    """The code of a node with some of its parts replaced."""
    code = ast.unparse(type(node)(**{**dict(ast.iter_fields(node)), **parts}))
    return f"({code})" if isinstance(node, ast.expr) else code
