"""The source of a student's function and of its helpers, and running a changed copy of it."""

from __future__ import annotations

import ast
import contextlib
import inspect
import linecache
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any

from ..wording import shortened

HOOK = "__lofcheck__"  # the global through which changed code reaches us
MAX_FUNCTIONS, MAX_LINES = 8, 200


@dataclass(frozen=True, eq=False)
class Definition:
    function: FunctionType
    source: str
    tree: ast.FunctionDef

    @cached_property
    def nodes(self) -> list[Any]:
        """Those of the body, outermost first."""
        return [node for statement in self.tree.body for node in ast.walk(statement)]

    @cached_property
    def parameters(self) -> list[str]:
        return [each.arg for each in (*self.tree.args.posonlyargs, *self.tree.args.args)]

    @cached_property
    def local_names(self) -> set[str]:
        stored = {n.id for n in self.each(ast.Name) if not isinstance(n.ctx, ast.Load)}
        shared = {name for node in self.each(ast.Global) for name in node.names}
        return stored - shared | {n.arg for n in ast.walk(self.tree) if isinstance(n, ast.arg)}

    @property
    def filename(self) -> str:
        return f"<lofcheck {self.tree.name}>"

    def each(self, *kinds: type) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def line(self, node: Any) -> str:
        return shortened(self.source.split("\n")[node.lineno - 1].strip(), 160)

    def compiled(self, changed: ast.Module) -> CodeType:
        constants = compile(changed, self.filename, "exec").co_consts
        functions = (each for each in constants if isinstance(each, CodeType))
        return next(code for code in functions if code.co_name == self.tree.name)

    @contextlib.contextmanager
    def replaced_by(self, code: CodeType, hook: Any) -> Iterator[None]:
        """Meanwhile the function runs other code, whoever calls it."""
        function, original = self.function, self.function.__code__
        function.__code__ = code
        function.__globals__[HOOK] = hook
        try:
            yield
        finally:
            function.__code__ = original
            function.__globals__.pop(HOOK, None)


def read_definition(function: Any) -> Definition | None:
    if not isinstance(function, FunctionType) or function.__closure__:
        return None
    code = function.__code__
    try:  # inspect.getsource would search all modules for a cell's file
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
        source = textwrap.dedent("".join(inspect.getblock(lines)))
        (tree,) = ast.parse(source).body
    except Exception:  # Python kept no source, or only a part of a statement
        return None
    if not isinstance(tree, ast.FunctionDef) or tree.name != code.co_name:
        return None
    return Definition(function, source, tree) if source.count("\n") <= MAX_LINES else None


def global_names(code: CodeType) -> list[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*code.co_names, *(name for each in inner for name in global_names(each))]


def definitions_of(function: Any) -> list[Definition]:
    """The function, then the student's own that it may call. None if its source is unknown."""
    first = read_definition(inspect.unwrap(function))
    found = [first] if first else []
    for each in found:
        namespace = each.function.__globals__
        for helper in map(namespace.get, global_names(each.function.__code__)):
            is_own = isinstance(helper, FunctionType) and helper.__globals__ is namespace
            is_new = len(found) < MAX_FUNCTIONS and all(helper is not d.function for d in found)
            if is_own and is_new and (definition := read_definition(helper)):
                found.append(definition)
    return found


def code_text(node: ast.AST) -> str:
    return shortened(ast.unparse(node).split("\n")[0], 70)


def names_read(node: ast.AST) -> set[str]:
    changed = [each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign)]
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {each.id for each in names if isinstance(each.ctx, ast.Load) or each in changed}


def called_name(node: Any) -> str:
    """The last word before a call's brackets: "max" for both `max(a)` and `np.max(a)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))
