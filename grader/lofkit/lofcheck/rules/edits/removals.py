"""Edits that leave something out."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ...runtime.source import Definition, called_name, code_text, names_read
from .edit import Edit, altered, edit_at


def without_operations(definition: Definition) -> Iterator[Edit]:
    question = "What does {} do to the value? Does the step ask for that?"
    for node in definition.each(ast.Call):
        owner = getattr(node.func, "value", None)
        is_method = owner and names_read(owner) & definition.local_names
        if kept := owner if is_method else next(iter(node.args), None):
            part = f"`{called_name(node)}`"
            yield edit_at(definition, node, f"({ast.unparse(kept)})", question.format(part))
        for field in ("keywords", "args"):
            if parts := getattr(node, field):
                part = f"passing `{code_text(parts[-1])}`"
                code = altered(node, **{field: parts[:-1]})
                yield edit_at(definition, node, code, question.format(part))
    for node in definition.each(ast.BinOp, ast.BoolOp):
        left, right = node.values[:2] if isinstance(node, ast.BoolOp) else (node.left, node.right)
        for kept, dropped in ((left, right), (right, left)):
            part = f"`{code_text(dropped)}`"
            yield edit_at(definition, node, f"({ast.unparse(kept)})", question.format(part))
    for node in (each for loop in definition.each(ast.comprehension) for each in loop.ifs):
        yield edit_at(definition, node, "True", f"What does `if {code_text(node)}` leave out? Why?")
    for node in definition.each(ast.If, ast.IfExp):
        for always in ("True", "False"):
            yield edit_at(
                definition, node.test, always, "Does the step treat that case apart? How?"
            )
    for node in definition.each(ast.UnaryOp, ast.Attribute):
        if isinstance(node, ast.UnaryOp) or node.attr == "T":
            kept = node.operand if isinstance(node, ast.UnaryOp) else node.value
            part = f"`{code_text(node)}`"
            yield edit_at(definition, node, f"({ast.unparse(kept)})", question.format(part))
    for node in definition.each(ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.Break):
        if not isinstance(getattr(node, "value", None), ast.Constant) or type(node) is not ast.Expr:
            yield edit_at(definition, node, "pass", "What is it for? Does the step ask for that?")
