"""Edits that add or move a statement."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator

from ...runtime.source import Definition, names_read
from ..behavior import notebook_reads, notebook_text
from .edit import Edit, Splice, edit_at, edit_first, line_pointer

SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)


def argument_for_global(definition: Definition) -> Iterator[Edit]:
    for name in dict.fromkeys(node.id for node in notebook_reads(definition)):
        for parameter in definition.parameters:
            yield edit_first(definition, f"{name} = {parameter}", notebook_text(definition, name))


def copied_arrays(definition: Definition) -> Iterator[Edit]:
    for name in definition.parameters:
        text = (
            f"`{definition.tree.name}` changes its argument `{name}` in place, and the code that "
            "called it goes on with the changed values.\nWhich line writes into it, or sorts it?"
        )
        yield edit_first(definition, f"{name} = {name}.copy()", text)
    for node in definition.each(ast.Assign):
        if isinstance(node.value, (ast.Name, ast.Subscript)):
            question = "It makes a second name, not a copy. What does a later change do to both?"
            yield edit_at(definition, node.value, f"{ast.unparse(node.value)}.copy()", question)


def kept_results(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Expr):
        for name in sorted(names_read(node) & definition.local_names):
            question = "It computes a new value, and changes nothing. Where does that value go?"
            yield edit_at(definition, node, f"{name} = {ast.unparse(node)}", question)


def added_up(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Assign):
        loops = definition.each(ast.For, ast.While)
        if len(node.targets) == 1 and any(node in ast.walk(loop) for loop in loops):
            code = f"{ast.unparse(node.targets[0])} += {ast.unparse(node.value)}"
            yield edit_at(definition, node, code, "What becomes of the value from the last pass?")


def blocks_of(definition: Definition) -> Iterator[list[ast.stmt]]:
    for node in (definition.tree, *definition.each(ast.For, ast.While, ast.If)):
        yield node.body
        yield getattr(node, "orelse", [])


def move(definition: Definition, node: ast.stmt, to: ast.stmt, where: str, question: str) -> Edit:
    splices = [Splice(node, "pass"), Splice(to, ast.unparse(node), where)]
    return Edit(f"{line_pointer(definition, node)}\n{question}", splices)


def moved_resets(definition: Definition) -> Iterator[Edit]:
    """A starting value that stands before a loop and belongs in it, or the reverse."""
    loops = definition.each(ast.For, ast.While)
    for block in blocks_of(definition):
        for node in (each for each in block if isinstance(each, ast.Assign)):
            changed = {each.id for each in node.targets if isinstance(each, ast.Name)}
            for loop in (each for each in loops if changed & names_read(each)):
                if block is loop.body:
                    question = "It runs again on each pass of the loop. What is lost each time?"
                    yield move(definition, node, loop, "before", question)
                elif loop.lineno > node.lineno:
                    question = "It runs once, before the loop. What is left over on the next pass?"
                    yield move(definition, node, loop.body[0], "before", question)


def moved_statements(definition: Definition) -> Iterator[Edit]:
    question = "How far is it indented? When, and how often, should it run?"
    for block in blocks_of(definition):
        for node, following in zip(block, [*block[1:], None]):
            if isinstance(node, (ast.For, ast.While, ast.If)):
                last = (node.orelse or node.body)[-1]
                if isinstance(last, SIMPLE):
                    yield move(definition, last, node, "after", question)
                if isinstance(following, SIMPLE):
                    yield move(definition, following, last, "after", question)


def moved_returns(definition: Definition) -> Iterator[Edit]:
    question = "It ends the function in the middle of the loop. Is the answer known by then?"
    for loop in definition.each(ast.For, ast.While):
        for node in (each for each in ast.walk(loop) if isinstance(each, ast.Return)):
            yield move(definition, node, loop, "after", question)


def prepared(change: str, text: str) -> Callable[[Definition], Iterator[Edit]]:
    """Edits that change one argument before anything else happens."""
    return lambda definition: (
        edit_first(definition, f"{name} = {change.format(name)}", text.format(name))
        for name in definition.parameters
    )
