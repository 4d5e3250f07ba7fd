"""A cell's top-level statements, each compiled alone, with the names that it binds and uses."""

import __future__

import ast
import functools
import itertools
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from types import CodeType

from lofkit.read.gather import clean
from lofkit.read.syntax import (
    COMPILER_ERRORS,
    Broken,
    explain,
    exported_magic,
    parse_cell,
    written_file,
)
from lofkit.read.work import Statement, Unreadable

MAX_STATEMENTS = 5000
TOO_MANY_STATEMENTS = f"has over {MAX_STATEMENTS} statements. Delete those that are not needed"
# Annotations are never evaluated, so a missing import in one does not cost the function.
FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
DEFINED_NAME = re.compile(r"^\s*(?:(?:def|class|type)\s+(\w+)|(\w+)\s*=(?!=))", re.M)


@functools.lru_cache(maxsize=1024)
def parse_statements(source: str, filename: str) -> tuple[Statement, ...]:
    """Cached, because most of a class's cells are the released ones."""
    if writes := written_file(source):
        return (Statement(text=source, writes=writes),)
    with warnings.catch_warnings(action="ignore"):
        python, nodes = parse_cell(source)
        if len(nodes) > MAX_STATEMENTS:
            raise Unreadable(TOO_MANY_STATEMENTS)
        data = python.encode()
        offsets = [0, *itertools.accumulate(len(line) + 1 for line in data.split(b"\n"))]
        statements: list[Statement] = []
        for node in nodes:
            if isinstance(node, Broken):
                statements.append(replace(broken_statement(node), is_unparsed=True))
            elif isinstance(node, ast.Return) and statements and lacks_return(statements[-1]):
                error = SyntaxError("'return' outside function", ("", node.lineno, 0, ""))
                statements[-1] = broken_statement(
                    Broken(statements[-1].text, explain(error, python.split("\n")))
                )
            elif (magic := exported_magic(node)) and filename.count(",") < 3:
                statements += parse_statements(
                    clean(magic), f"{filename[:-1]}, line {node.lineno}>"
                )
            else:
                start = offsets[node.lineno - 1] + node.col_offset
                end = offsets[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
                text = data[start:end].decode(errors="replace")
                statements.append(compiled_statement(node, text, python, filename))
    return tuple(statements)


def lacks_return(statement: Statement) -> bool:
    return statement.unfinished and not re.search(r"\n[ \t]+return\b", statement.text)


def broken_statement(broken: Broken) -> Statement:
    name = DEFINED_NAME.search(broken.text.strip()[:1000])
    binds = [name[1] or name[2]] if name else []
    return Statement(text=broken.text, error=broken.message, binds=frozenset(binds))


def compiled_statement(node: ast.stmt, text: str, source: str, filename: str) -> Statement:
    try:
        code = compile(ast.Module([node], []), filename, "exec", FLAGS, True, optimize=0)
        marshaled = marshal.dumps(code)
    except COMPILER_ERRORS as error:
        return broken_statement(Broken(text, explain(error, source.split("\n"))))
    scope = list(outer_scope(node))
    is_star = isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
    body = node.body if isinstance(node, ast.FunctionDef) else []
    return Statement(
        filename,
        source,
        marshaled,
        text,
        binds=frozenset(filter(None, map(bound_name, scope))),
        changes=frozenset(filter(None, map(changed_name, scope))),
        uses=names_in(code),
        imports=frozenset(imports_in(node) if "import" in text else ()),
        star_import=getattr(node, "module", None) if is_star else None,
        is_declaration=isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom),
        is_stub=is_stub(body),
        unfinished=bool(body) and not isinstance(body[-1], ast.Return | ast.Raise),
    )


def outer_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a statement that run in the notebook's own namespace."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(node)


def bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Name(name, ast.Store()):
            return name
        case ast.alias(name, alias):
            return alias or name.partition(".")[0]
    return None


def changed_name(node: ast.AST) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(target))):
            pass
        case ast.Subscript(target, _, ast.Store()) | ast.Attribute(target, _, ast.Store()):
            pass
        case _:
            return None
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def names_in(code: CodeType) -> frozenset[str]:
    """The global names and modules that the code may use, and some attributes besides."""
    names: set[str] = set()
    waiting = [code]
    while waiting:
        code = waiting.pop()
        names.update(code.co_names)
        waiting += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return frozenset(names)


def imports_in(statement: ast.stmt) -> Iterator[str]:
    """Each name that may be a module. `from a import b` gives a and a.b."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{a.name}" for a in node.names if a.name != "*")


def is_stub(body: list[ast.stmt]) -> bool:
    match body:
        case [ast.Raise(raised)] | [ast.Expr(ast.Constant(str())), ast.Raise(raised)]:
            name = raised.func if isinstance(raised, ast.Call) else raised
            return isinstance(name, ast.Name) and name.id == "NotImplementedError"
    return False
