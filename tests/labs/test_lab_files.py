"""What the kit's own lab files promise."""

import ast
from pathlib import Path

import pytest

from lofkit.author.master import read_master

LABS = sorted((Path(__file__).parents[2] / "solutions").glob("lab*.py"))


@pytest.fixture(scope="module", params=LABS, ids=lambda path: path.stem)
def master(request):
    return read_master(request.param)


def test_every_question_has_a_prompt_and_a_rubric(master):
    questions = master.marked("question")
    assert questions
    assert all(master.rubric(name).items and name in master.prompts() for name in questions)


def test_the_core_is_marked(master):
    assert sum("The core ends here" in cell.source for cell in master.cells) == 1


def names_in(node, context):
    nodes = list(ast.walk(node))
    names = {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is context}
    arguments = {each.arg for each in nodes if isinstance(each, ast.arg)}
    return names | arguments if context is ast.Store else names


def test_no_demonstration_needs_one_that_may_have_waited(master):
    """Students finish the steps in any order."""
    maybe_set, surely_set = set(), set()
    for cell in master.cells:
        if cell.cell_type == "code" and "step" not in cell.metadata:
            tree = ast.parse(cell.source)
            needed = names_in(tree, ast.Load) - names_in(tree, ast.Store)
            assert not needed & (maybe_set - surely_set), cell.source
            for statement in tree.body:
                waits = ast.unparse(statement).startswith("if lofcheck.ready")
                (maybe_set if waits else surely_set).update(names_in(statement, ast.Store))
    assert maybe_set
