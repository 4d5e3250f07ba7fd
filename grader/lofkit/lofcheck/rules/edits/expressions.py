"""Edits that replace one expression."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ...runtime.source import Definition, called_name, code_text
from .edit import Edit, altered, edit_at, edit_first

BOUNDARIES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
CONFUSED_OPERATORS: dict[type, tuple[type, ...]] = {
    **dict.fromkeys((ast.Lt, ast.LtE), (ast.Gt, ast.GtE)),
    **dict.fromkeys((ast.Gt, ast.GtE), (ast.Lt, ast.LtE)),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.MatMult, ast.Pow),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.BitXor: (ast.Pow,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
CONFUSED_FUNCTIONS = (
    *("min max", "minimum maximum", "argmin argmax", "any all", "sum mean median", "max sum"),
    *("sort argsort", "append extend", "std var", "int round", "floor round", "ceil round"),
    *("upper lower", "hstack vstack column_stack", "zeros ones", "sum len"),
)
ALONG_AN_AXIS = "sum mean std var max min any all sort argsort median count_nonzero unique norm ptp"


def other_boundaries(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Compare):
        for place, op in enumerate(node.ops):
            if type(op) in BOUNDARIES:
                ops = [*node.ops[:place], BOUNDARIES[type(op)](), *node.ops[place + 1 :]]
                question = f"What should `{code_text(node)}` give when the two sides are equal?"
                yield edit_at(definition, node, altered(node, ops=ops), question)


def other_axes(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Call):
        others = [each for each in node.keywords if each.arg != "axis"]
        if len(others) < len(node.keywords) or called_name(node) in ALONG_AN_AXIS.split():
            question = f"Along which axis does `{called_name(node)}` work, and which do you mean?"
            for axis in (0, 1, -1):
                if node.args and is_integer(node.args[-1]):
                    yield edit_at(definition, node.args[-1], str(axis), question)
                keywords = [*others, ast.keyword("axis", ast.Constant(axis))]
                yield edit_at(definition, node, altered(node, keywords=keywords), question)
    for node in definition.each(ast.Compare, ast.BinOp, ast.Call):
        for part in (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.Name)):
            if part.id in definition.local_names:
                question = f"Do the entries of `{part.id}` line up with the rows, or the columns?"
                yield edit_at(definition, part, f"{part.id}[:, None]", question)
    for node in definition.each(ast.Subscript):
        if ast.unparse(node.slice).strip("()") in (":, None", ":, np.newaxis"):
            question = f"Should `{code_text(node.value)}` line up with the rows, or the columns?"
            yield edit_at(definition, node, f"({ast.unparse(node.value)})", question)


def is_integer(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def other_constants(definition: Definition) -> Iterator[Edit]:
    for node in filter(is_integer, definition.nodes):
        question = f"Is {node.value} the right number there? What does it count, pick or start?"
        for other in (node.value + 1, node.value - 1):
            yield edit_at(definition, node, f"({other})", question)


def shifted_numbers(definition: Definition) -> Iterator[Edit]:
    bounds = [arg for n in definition.each(ast.Call) if called_name(n) == "range" for arg in n.args]
    bounds += [end for n in definition.each(ast.Slice) for end in (n.lower, n.upper) if end]
    for node in definition.each(ast.Subscript):
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        bounds += [each for each in indices if isinstance(each, (ast.Name, ast.BinOp))]
    sums = [n for n in definition.each(ast.BinOp) if isinstance(n.op, (ast.Add, ast.Sub))]
    bounds += [side for node in sums for side in (node.left, node.right) if is_integer(side)]
    bounds += [node for node in definition.each(ast.Call) if called_name(node) == "len"]
    for node in definition.each(ast.Call):
        if called_name(node) == "range" and len(node.args) == 1:
            code = f"1, {ast.unparse(node.args[0])}"
            yield edit_at(definition, node.args[0], code, "What happens on the very first pass?")
    for sign in "+-":
        for node in dict.fromkeys(bounds):
            question = f"Something near `{code_text(node)}` is off by one. Try it on paper."
            yield edit_at(definition, node, f"(({ast.unparse(node)}) {sign} 1)", question)
        for name in definition.parameters:
            text = (
                f"Your code does for `{name}` what it should do for a number next to it.\n"
                "Where do you count from, and is the end included?"
            )
            yield edit_first(definition, f"{name} = {name}.__index__() {sign} 1", text)


def other_functions(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Call):
        name = called_name(node)
        for family in (each.split() for each in CONFUSED_FUNCTIONS if name in each.split()):
            for other in (each for each in family if each != name):
                code = ast.unparse(node.func).removesuffix(name) + other
                question = f"What exactly does `{name}` do here? Is that what the step needs?"
                yield edit_at(definition, node.func, code, question)
    for node in definition.each(ast.Break, ast.Continue):
        code = "continue" if isinstance(node, ast.Break) else "break"
        yield edit_at(definition, node, code, "Should the loop end here, or only this pass?")


def other_operators(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.BinOp, ast.AugAssign, ast.BoolOp, ast.Compare):
        operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        is_comparison = isinstance(node, ast.Compare)
        for other in CONFUSED_OPERATORS.get(type(node.ops[0] if is_comparison else node.op), ()):
            if other is ast.Pow and ast.unparse(operands[-1]) not in ("-1", "0.5", "2", "3"):
                continue  # a large power would never be done
            parts = {"ops": [other(), *node.ops[1:]]} if is_comparison else {"op": other()}
            question = f"Is the operator in `{code_text(node)}` the one that you mean?"
            yield edit_at(definition, node, altered(node, **parts), question)


def other_order(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.BinOp):
        if isinstance(node.op, (ast.Sub, ast.Div, ast.MatMult)):
            question = f"Are the two sides of `{code_text(node)}` the right way round?"
            yield edit_at(
                definition, node, altered(node, left=node.right, right=node.left), question
            )
        if isinstance(inner := node.left, ast.BinOp):
            right = ast.BinOp(inner.right, node.op, node.right)
            question = f"In which order is `{code_text(node)}` worked out? Are brackets missing?"
            code = altered(inner, right=right)
            yield edit_at(definition, node, code, question)
        if isinstance(inner := node.right, ast.BinOp):
            left = ast.BinOp(node.left, node.op, inner.left)
            question = f"In which order is `{code_text(node)}` worked out? Are brackets missing?"
            yield edit_at(definition, node, altered(inner, left=left), question)
    for node in definition.each(ast.Tuple, ast.Call):
        field = "elts" if isinstance(node, ast.Tuple) else "args"
        if len(parts := getattr(node, field)) == 2:
            question = (
                f"Are `{code_text(parts[0])}` and `{code_text(parts[1])}` in the right order?"
            )
            code = altered(node, **{field: parts[::-1]})
            code = code[1:-1].removeprefix("(").removesuffix(")") if field == "elts" else code
            yield edit_at(definition, node, code, question)


def with_absolute_values(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.BinOp):
        if isinstance(node.op, ast.Sub):
            question = f"Can `{code_text(node)}` be negative? What does that do to what follows?"
            yield edit_at(definition, node, f"abs({ast.unparse(node)})", question)


def other_variables(definition: Definition) -> Iterator[Edit]:
    names = sorted(definition.local_names)
    for parent in definition.nodes:
        # `j != j` would switch a line off, and says nothing of its variables.
        beside = [each for each in ast.iter_child_nodes(parent) if isinstance(each, ast.Name)]
        taken = {each.id for each in beside if isinstance(parent, (ast.Compare, ast.BinOp))}
        for node in (each for each in beside if type(each.ctx) is ast.Load and each.id in names):
            for other in (name for name in names if name != node.id and name not in taken):
                question = f"Is `{node.id}` the variable that you mean, at each place there?"
                yield edit_at(definition, node, other, question)
    for node in definition.each(ast.Slice):
        if node.lower and node.upper:
            code = f"({ast.unparse(node.lower)}) + ({ast.unparse(node.upper)})"
            question = "After the colon of a slice, is that a length, or the place where it stops?"
            yield edit_at(definition, node.upper, code, question)
    for node in definition.nodes:
        if called_name(node) == "len" or (is_integer(node) and node.value > 1):
            question = f"Is `{code_text(node)}` the number that you mean, on every input?"
            for other in definition.parameters:
                yield edit_at(definition, node, other, question)
