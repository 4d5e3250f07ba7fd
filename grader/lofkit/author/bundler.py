"""A package as one Python file, which is easy to upload to Colab."""

import ast
import builtins
import graphlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import resolve_name
from pathlib import Path
from symtable import symtable

Import = ast.Import | ast.ImportFrom


class CannotBundle(Exception):
    """As one file, the package would not work as it does now."""


@dataclass(frozen=True)
class Module:
    """`needs` and `names` pair a name with its origin: imported from the package, or bound here."""

    needs: list[tuple[str, str]]
    imports: list[str]
    names: list[tuple[str, str]]
    body: str


def is_header(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, Import)


def library_imports(node: Import) -> Iterator[tuple[str, str, str]]:
    """For each name that an import binds: a statement for it alone, the name, and its origin."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            statement = f"from {node.module} import {ast.unparse(alias)}"
            yield statement, alias.asname or alias.name, f"{node.module}.{alias.name}"
        else:
            origin = alias.name if alias.asname else alias.name.partition(".")[0]
            yield f"import {ast.unparse(alias)}", alias.asname or origin, origin


def read_module(path: Path, name: str) -> Module:
    source = path.read_text(encoding="utf-8")
    tree = ast.parse(source)
    header = list(itertools.takewhile(is_header, tree.body))
    body = "\n".join(source.split("\n")[header[-1].end_lineno if header else 0 :]).strip()
    symbols = symtable(body, str(path), "exec").get_symbols()
    names = [(each.get_name(), name) for each in symbols if each.is_assigned()]
    needs, imports = [], []
    for node in (node for node in ast.walk(tree) if isinstance(node, Import)):
        place, level = f"Line {node.lineno} of {path}", getattr(node, "level", 0)
        roots = {origin.partition(".")[0] for _, _, origin in library_imports(node)}
        if not level and roots & {"lofkit", name.partition(".")[0]}:
            raise CannotBundle(f"{place} must read `from .module import name`.")
        if any(
            alias.name == "*" or (level and alias.asname not in (None, alias.name))
            for alias in node.names
        ):
            raise CannotBundle(f"{place} must import each thing by its own name.")
        if node not in header:
            if level or node in tree.body:
                raise CannotBundle(f"{place} is an import, which belongs at the top.")
        elif isinstance(node, ast.ImportFrom) and level:
            origin = resolve_name("." * level + (node.module or ""), name.rpartition(".")[0])
            needs += [(alias.name, origin) for alias in node.names]
        else:
            for statement, bound, origin in library_imports(node):
                imports.append(statement)
                names.append((bound, origin))
    return Module(needs, imports, names, body)


def bundle(package: Path, public: Sequence[str]) -> str:
    """Every module after those that it imports, under the package's docstring."""
    modules = {}
    for path in sorted(package.rglob("*.py")):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        modules[name.removesuffix(".__init__")] = read_module(path, name)
    origins = dict.fromkeys(vars(builtins), "builtins")
    for name, module in modules.items():
        for needed, origin in module.needs:
            if origin not in modules or f"{origin}.{needed}" in modules:
                raise CannotBundle(f"{name} imports {needed}, which is not in a module's file.")
        for bound, origin in module.names:
            if origins.setdefault(bound, origin) != origin:
                raise CannotBundle(f"{bound} comes from both {origins[bound]} and {origin}.")
    needs = {name: [origin for _, origin in module.needs] for name, module in modules.items()}
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as error:
        raise CannotBundle(f"These import each other: {', '.join(error.args[1])}.") from None
    imports = {line for module in modules.values() for line in module.imports}
    ordered = sorted(imports, key=lambda line: ("__future__" not in line, line[0] == "f", line))
    docstring = ast.get_docstring(ast.parse((package / "__init__.py").read_bytes()))
    head = "\n".join([f'"""{docstring}\n"""', "", *ordered, "", f"__all__ = {list(public)}"])
    return "\n\n\n".join([head, *filter(None, (modules[name].body for name in order))]) + "\n"
