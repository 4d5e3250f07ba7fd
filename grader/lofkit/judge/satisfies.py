"""Turning a suite's test function into a `Property`, whose source students' checks can run."""

import ast
import builtins
import dis
import functools
import inspect
import linecache
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from lofkit.lofcheck.properties import Property

PRIVATE = ("lofkit", "lofref", "suites")  # students have none of these


def satisfies(test: Callable[..., Any], *given: Any) -> Property:
    """Expect any result for which `test(result, *given)` is True. Students can read the test."""
    if not isinstance(test, FunctionType):
        raise TypeError(f"satisfies needs a function made by def or lambda, not {test!r}")
    wanted = inspect.getdoc(test) or "Your result lacks the property that the lab describes."
    return Property(source_of(test), given, wanted)


@functools.cache
def source_of(test: FunctionType) -> str:
    """The function as `__test__`, after the imports, constants and helpers that it uses."""
    lines = ["from __future__ import annotations", *statements("__test__", test, set())]
    return "\n".join(lines)


def statements(name: str, value: Any, seen: set[tuple[str, int]]) -> Iterator[str]:
    """Code that binds `name` to `value`."""
    if (name, id(value)) in seen:
        return
    if any(name == other for other, _ in seen):
        raise ValueError(f"a property uses the name {name} for two things. Rename one")
    seen.add((name, id(value)))
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    package = (module or "").partition(".")[0]
    if isinstance(value, FunctionType) and (name == "__test__" or is_in_suite(value)):
        for used, other in outer_names(value).items():
            yield from statements(used, other, seen)
        yield definition(name, value)
    elif is_literal(value):
        yield f"{name} = {value!r}"
    elif isinstance(value, ModuleType) and package not in PRIVATE:
        yield f"import {module} as {name}"
    elif callable(value) and package not in ("", *PRIVATE) and hasattr(value, "__name__"):
        yield f"from {module} import {value.__name__} as {name}"
    else:
        raise ValueError(
            f"a property uses {name}, which students' checks would not have. Pass what it needs "
            "as plain data, as in satisfies(test, expected)"
        )


def is_in_suite(function: FunctionType) -> bool:
    return "suites" in function.__module__.split(".")


def is_literal(value: Any) -> bool:
    try:
        return bool(type(ast.literal_eval(repr(value))) is type(value))
    except (ValueError, SyntaxError):
        return False


def outer_names(function: FunctionType) -> dict[str, Any]:
    def globals_read(code: CodeType) -> Iterator[str]:
        yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
        for inner in code.co_consts:
            yield from globals_read(inner) if isinstance(inner, CodeType) else ()

    own, used = function.__globals__, list(globals_read(function.__code__))
    if unknown := [name for name in used if name not in own and name not in vars(builtins)]:
        raise NameError(f"a property uses {unknown[0]}, which is not defined")
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closed = {name: cell.cell_contents for name, cell in cells}
    return {name: own[name] for name in used if name in own} | closed


def definition(name: str, function: FunctionType) -> str:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    found = [
        node
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
        if isinstance(node, (ast.FunctionDef, ast.Lambda))
        and (node.lineno, getattr(node, "name", "<lambda>")) == (code.co_firstlineno, code.co_name)
    ]
    if len(found) != 1 or function.__defaults__ or function.__kwdefaults__:
        raise ValueError(
            f"write {code.co_name}, in a property, as a def without decorators or default values"
        )
    (node,) = found
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node)}"
    node.name = name
    return ast.unparse(node)
