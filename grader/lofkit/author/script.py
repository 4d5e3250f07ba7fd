"""A lab for students who prefer an editor: a .py stub and its visible tests."""

import copy
import re

import jupytext
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import ClearSolutions

TESTS = '''"""Run `pytest` in this folder to check {lab}.py. Hand in {lab}.py."""

import pytest

import {lab}
import lofcheck

STEPS = [
{steps}]
WHICH_FILE = (
    "pytest checks the script {lab}.py, and never the notebook. If you work in {lab}.ipynb, "
    "run its check cells or lofcheck.summary() there, and hand in the notebook."
)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{{step}} in {lab}.py")
def test_step(step):
    verdict = lofcheck.verdict(getattr({lab}, step))
    if verdict.state == "not started":
        pytest.fail(f"{{verdict.text()}}\\n{{WHICH_FILE}}", pytrace=False)
    if verdict.state != "passed":
        pytest.fail(verdict.text(), pytrace=False)
'''
PREFACE = """This is the lab as a script. It has no check cells: run `pytest -x` in this folder.
For a hint, run `python -c "import lofcheck; lofcheck.hint('{step}', 1)"`, then 2 and 3.
Running the script itself shows the demonstrations. Write your written answers as comments,
in place of their placeholders, and hand in this file."""


def visible_tests(lab: str, steps: list[str]) -> str:
    return TESTS.format(lab=lab, steps="".join(f'    "{step}",\n' for step in steps))


def stub_script(source: NotebookNode, steps: list[str]) -> str:
    """Demonstrations run with the script, but not when the tests import it."""
    stubs, _ = ClearSolutions().preprocess(copy.deepcopy(source), {})
    setup = next(cell for cell in stubs.cells if cell.cell_type == "code")
    cells = [v4.new_markdown_cell(PREFACE.format(step=steps[0]))]
    for cell in stubs.cells:
        role = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "markdown":
            text = re.sub(
                r"!\[([^\]]*)\]\(data:[^)]*\)", r"(In the notebook, a picture: \1)", cell.source
            )
            cells.append(v4.new_markdown_cell(text, metadata={"question": cell.id} if role else {}))
        elif role.get("solution") or cell is setup:
            cells.append(v4.new_code_cell(cell.source))
        elif not role:
            body = re.sub(r"^(?=.)", "    ", cell.source, flags=re.MULTILINE)
            cells.append(v4.new_code_cell(f'if __name__ == "__main__":\n{body}'))
    notebook = v4.new_notebook(
        cells=cells, metadata={"jupytext": {"notebook_metadata_filter": "-all"}}
    )
    return str(jupytext.writes(notebook, fmt="py:percent"))
