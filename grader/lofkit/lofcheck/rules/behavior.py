"""What a function does, as its source and one recorded call show."""

from __future__ import annotations

import ast
from types import ModuleType
from typing import Any

import numpy as np

from ..runtime.recording import Recording
from ..runtime.source import Definition, called_name, code_text, names_read
from ..values import Drawing
from .rule import Rule

CHANGING_METHODS = ("append", "extend", "insert", "add", "update", "remove", "pop")


def stub_left(run: Recording) -> str:
    if not isinstance(run.error, NotImplementedError):
        return ""
    for definition, node in run.places()[-1:]:
        texts = [each for each in definition.each(ast.Expr) if isinstance(each.value, ast.Constant)]
        if isinstance(node, ast.Raise) and len(definition.each(ast.stmt)) > len(texts) + 1:
            return (
                f"The line `{definition.line(node)}` is still in `{definition.tree.name}`, and "
                "ends it on the spot.\nIt only stood in for your code. Delete it."
            )
    return ""


def blanks_left(run: Recording) -> str:
    step = run.definitions[0]
    if "_" in names_read(step.tree) - step.local_names:
        return "A `_` marks a blank in the template. Python takes it for a variable."
    return ""


def ignored_parameters(definition: Definition) -> list[str]:
    """Those that are never read, or only after they were overwritten."""

    def is_read(name: str) -> bool:
        for statement in definition.tree.body:
            if name in names_read(statement):
                return True
            targets = getattr(statement, "targets", ())
            if any(getattr(n, "id", "") == name for each in targets for n in ast.walk(each)):
                return False
        return False

    return [name for name in definition.parameters if not is_read(name) and name != "_"]


def notebook_reads(definition: Definition) -> list[ast.Name]:
    """Where the function names data of the notebook, as opposed to a function or a module."""
    namespace = definition.function.__globals__
    return [
        node
        for node in definition.each(ast.Name)
        if node.id not in definition.local_names and node.id in namespace
        if not (callable(namespace[node.id]) or isinstance(namespace[node.id], ModuleType))
    ]


def notebook_text(definition: Definition, name: str) -> str:
    ignored = [f", and never its argument `{each}`" for each in ignored_parameters(definition)]
    return (
        f"`{definition.tree.name}` uses `{name}`, a variable of the notebook{''.join(ignored[:1])}."
        "\nEach case brings its own input. Can you work from the arguments alone?"
    )


def changed_names(nodes: list[Any]) -> set[str]:
    """The names whose lists, dicts or arrays these nodes change in place."""
    stores = [n.value for n in nodes if isinstance(n, ast.Subscript) and type(n.ctx) is ast.Store]
    owners = [getattr(n.func, "value", n) for n in nodes if called_name(n) in CHANGING_METHODS]
    return {ast.unparse(each).partition("[")[0] for each in (*stores, *owners)}


def reads_notebook(run: Recording) -> str:
    """A student's own constant is fine, so there must be a sign that it is no constant."""
    failed = run.places()[-1:] if isinstance(run.error, ValueError) else []
    refused = [part for _, node in failed if isinstance(node, ast.Call) for part in ast.walk(node)]
    if isinstance(run.error, IndexError):  # a list of another length may have set the range
        calls = run.definitions[0].each(ast.Call)
        refused = [part for n in calls if called_name(n) == "range" for part in ast.walk(n)]
    for definition in run.definitions if run.definitions[0].parameters else ():
        changed = changed_names(definition.nodes)
        for node in (each for each in notebook_reads(definition) if each in run.values):
            value = run.values[node]
            is_dataset = len(
                getattr(value, "shape", getattr(getattr(value, "data", 0), "shape", ()))
            )
            is_leftover = type(value) is int and not node.id.isupper()
            is_misfit = isinstance(value, list) and node in refused
            signs = is_dataset, is_leftover, is_misfit, node.id in changed
            if any(signs) or ignored_parameters(definition):
                return notebook_text(definition, node.id)
    return ""


def returns_nothing(run: Recording) -> str:
    if run.error or run.result is not None:
        return ""
    returns = [node for node in run.definitions[0].each(ast.Return) if node.value]
    for node in returns:
        if run.values.get(node.value, 0) is None:
            return none_text(run, node.value)
    if any(ast.unparse(node.value) == "None" for node in returns):
        return ""
    if returns:
        return (
            "On this case your function ends without reaching a `return` with a value.\n"
            "Which way through your `if`s and loops does it take?"
        )
    if run.printed:
        return "Your function prints, but returns nothing. How does its caller get the result?"
    return "Your function has no `return` with a value. How does its caller get the result?"


def none_text(run: Recording, node: ast.expr) -> str:
    """Why an expression is None."""
    assigned = [
        each.value
        for definition in run.definitions
        for each in definition.each(ast.Assign)
        if ast.unparse(node) in map(ast.unparse, each.targets)
    ]
    for source in (node, *assigned):
        if isinstance(source, ast.Call) and run.values.get(source, 0) is None:
            name = called_name(source)
            if name in (each.tree.name for each in run.definitions):
                return f"`{code_text(source)}` gives None. Does `{name}` return its result?"
            if name == "get":
                return f"`{code_text(source)}` gives None for a missing key. What should it give?"
            return (
                f"`{code_text(source)}` gives None, as calls do that only print or that change "
                f"something in place.\nAfter `{name}`, where is the value that you want?"
            )
    return f"`{code_text(node)}` is None here. Where should it have got its value?"


def always_returns(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return always_returns(last.body) and always_returns(last.orelse)
    return isinstance(last, ast.Return)


def returns_in_loop(run: Recording) -> str:
    for definition in run.definitions if not run.error else ():
        for loop in definition.each(ast.For, ast.While):
            goes_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if always_returns(loop.body) and not goes_on:
                return (
                    f"The loop `{definition.line(loop)}` never gets past its first pass, since a "
                    "`return` inside it ends the function.\nWhen do you know the whole answer?"
                )
    return ""


def draws_elsewhere(run: Recording) -> str:
    if not isinstance(run.result, Drawing) or len(run.result.marks):
        return ""
    step = run.definitions[0]
    for node in step.each(ast.Call):
        if called_name(node) in ("scatter", "plot", "scatterplot") and node in run.values:
            given = next(iter(ignored_parameters(step) or step.parameters), "ax")
            if given in ignored_parameters(step) or given not in names_read(node):
                return (
                    f"`{code_text(node.func)}` draws on other axes than those that you are given."
                    f"\nDraw on `{given}`, so that the caller decides where the plot goes."
                )
    return ""


def ignores_argument(run: Recording) -> str:
    for definition in run.definitions:
        for name in ignored_parameters(definition):
            return (
                f"`{definition.tree.name}` never uses the value of its argument `{name}`.\n"
                "What should change when that changes?"
            )
    return ""


def indexes_by_boolean(run: Recording) -> str:
    for node in (node for each in run.definitions for node in each.each(ast.Subscript)):
        index = node.slice.args[0] if called_name(node.slice) == "int" else node.slice
        is_boolean = isinstance(run.values.get(index), (bool, np.bool_))
        if is_boolean and isinstance(run.values.get(node.value), np.ndarray):
            return (
                f"In `{code_text(node)}` the index comes from a single True or False.\n"
                "Does that say which position is meant?"
            )
    return ""


def overwrites_input(run: Recording) -> str:
    """A loop that changes an argument which it goes through, or reads at other places."""
    step = run.definitions[0]
    for loop in step.each(ast.For):
        nodes = list(ast.walk(loop))
        for name in sorted(changed_names(nodes) & set(step.parameters)):
            parts = [n for n in nodes if isinstance(n, ast.Subscript)]
            places = {ast.unparse(n) for n in parts if ast.unparse(n.value) == name}
            if len(places) > 1 or ast.unparse(loop.iter) == name:
                return (
                    f"The loop `{step.line(loop)}` changes the argument `{name}` while it still "
                    "reads it.\nDo later passes see the old values, or the new ones?"
                )
    return ""


# Whatever else is wrong, these must be fixed first.
CERTAIN_BEHAVIOR = (
    Rule("stub-left", "still raises NotImplementedError", stub_left),
    Rule("blanks-left", "still has the blanks of the template", blanks_left),
    Rule("draws-elsewhere", "draws on other axes than those that it is given", draws_elsewhere),
    Rule("reads-notebook-variable", "reads a variable of the notebook", reads_notebook),
    Rule("returns-in-loop", "returns from inside a loop too early", returns_in_loop),
    Rule("no-return", "returns nothing", returns_nothing),
)
# These explain a failure only if nothing more exact does.
SUSPECT_BEHAVIOR = (
    Rule("ignores-argument", "ignores one of its arguments", ignores_argument),
    Rule("boolean-as-index", "uses True or False as a position", indexes_by_boolean),
    Rule("changes-argument", "changes values in place that are still needed", overwrites_input),
)
