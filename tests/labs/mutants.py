"""Every source that differs from a given one in one operator, constant or method."""

import ast
import copy

SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
OTHER_METHODS = {"sum": "mean", "mean": "sum", "maximum": "minimum", "max": "min", "min": "max"}


def mutations(node):
    if isinstance(node, (ast.BinOp, ast.AugAssign)) and type(node.op) in SWAPS:
        yield "op", SWAPS[type(node.op)]()
    if isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPS:
        yield "ops", [SWAPS[type(node.ops[0])](), *node.ops[1:]]
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield "value", not node.value
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield "value", 0 if node.value == 1 else node.value + 1
    if isinstance(node, ast.Attribute) and node.attr in OTHER_METHODS:
        yield "attr", OTHER_METHODS[node.attr]


def mutants(source):
    """Pairs of the changed line and the whole changed source."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for index, node in enumerate(ast.walk(tree)):
        for field, value in mutations(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[index], field, value)
            text = ast.unparse(mutant)
            changed = next(b for a, b in zip(lines, text.splitlines(), strict=True) if a != b)
            yield changed.strip(), text
