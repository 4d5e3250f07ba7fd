"""A mark that contradicts what the student saw goes to review. A claim never earns a mark."""

import base64
import json
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from lofkit.author.filled import notebook_with
from lofkit.read.copying import words

from ..odd_class import HEAD, RIGHT, WRONG, body
from .outcome import FULL, outcome, student_reads, why

REVIEWED, LOST = ("review", ["cardinals"]), ("graded", ["cardinals"])
AT_HOME = body("import os\nassert 'JPY_PARENT_PID' in os.environ")


def claiming(notebook, record):
    html = f"<!--lofcheck:{base64.b64encode(json.dumps(record).encode()).decode()}-->"
    notebook["cells"][-1]["outputs"] = [
        {"output_type": "display_data", "data": {"text/html": html}}
    ]
    return {"lab1.ipynb": notebook}


@pytest.fixture(scope="module")
def as_run(grader, author):
    """A notebook whose step works only in a kernel, with the output of a real check."""
    notebook = author.notebook(cardinals=AT_HOME)
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    run = [code[0], *(cell for cell in code if cell["id"] in ("cardinals", "check_cardinals"))]
    part = nbformat.from_dict(notebook | {"cells": run})
    NotebookClient(part, resources={"metadata": {"path": grader.lab.release}}).execute()
    run[-1]["outputs"] = part.cells[-1].outputs
    return notebook


def test_a_step_that_passed_in_the_notebook_and_fails_here(graded, as_run):
    result = graded({"lab1.ipynb": as_run})
    assert outcome(result) == REVIEWED
    assert "cardinals passed its check in the notebook" in student_reads(result)


def test_a_step_that_was_broken_after_its_check(graded, as_run):
    cells = [c | {"source": WRONG} if c["id"] == "cardinals" else c for c in as_run["cells"]]
    assert outcome(graded({"lab1.ipynb": as_run | {"cells": cells}})) == LOST


def test_the_cause_names_the_versions_that_differ(graded, author):
    record = ["cardinals", AT_HOME, {"numpy": "1.26.4", "Python": "3.9.1"}]
    result = graded(claiming(author.notebook(cardinals=AT_HOME), record))
    assert "ran on Python 3.9.1, numpy 1.26.4, and grading on Python 3." in result.reason


def test_a_hidden_failure_contradicts_no_check(graded, author):
    step = author.hard_coded()
    assert (
        outcome(graded(claiming(author.notebook(cardinals=step), ["cardinals", step, {}]))) == LOST
    )


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (["cardinals", "", {"numpy": ["<b>"] * 999}], REVIEWED),
        (["cardinals", WRONG, {}], REVIEWED),
        (["cardinals", 5, {}], LOST),
        (["nothing", "", {}], LOST),
        ({"score": 100}, LOST),
    ],
)
def test_a_forged_claim_earns_nothing(graded, author, record, expected):
    result = graded(claiming(author.notebook(cardinals=WRONG), record))
    assert outcome(result) == expected
    assert len(result.reason) < 300


@pytest.mark.parametrize(
    "source",
    [
        body('info = {"n": 1}\nprint(f"{info["n"]}")'),
        "def cardinals[T](neighbors: T):\n    return neighbors.sum(axis=1)",
        f"def count[T = int](mask):\n    return mask.sum(1)\n{HEAD}    return count(neighbors)",
        body("try:\n    pass\nexcept KeyError, OSError:\n    pass"),
        body("np.float_(1)"),
        body("np.trapz([1, 2])"),
        body("pd.DataFrame().append({})"),
        f"from scipy.integrate import simps\n{body('simps([1, 2])')}",
    ],
)
def test_code_for_other_versions_needs_no_saved_output(graded, author, source):
    result = graded(author.file(cardinals=source))
    assert outcome(result) in (FULL, REVIEWED), why(result)
    assert sys.version_info >= (3, 12) or "np.trapz" in source or outcome(result) == REVIEWED


@pytest.mark.parametrize(
    "source",
    [HEAD + "    return neighbors.sum(axis=1", body('f"{1"'), body("np.sqr(2)"), body("break")],
)
def test_a_plain_typo_needs_no_review(graded, author, source):
    assert outcome(graded(author.file(cardinals=source))) == LOST


def test_a_step_that_was_added_since_the_students_copy(graded, author, grader):
    notebook = author.notebook()
    gone = {"cardinals", "check_cardinals", grader.template.prompt_cells["cardinals"]["id"]}
    own = "def densities(d, neighbors):\n    return neighbors.sum(1) / (d * neighbors).sum(1)"
    cells = [c for c in notebook["cells"] if c["id"] not in gone]
    cells = [c | {"source": own} if c["id"] == "densities" else c for c in cells]
    notebook |= {"cells": cells, "metadata": {"lofkit": {"made_from": "earlier"}}}
    result = graded({"lab1.ipynb": notebook})
    assert result.status == "review"
    assert "cardinals has been changed or added" in result.reason


def test_the_labs_own_solution_is_reviewed_without_a_word_to_the_student(grader, graded):
    source = (grader.lab.source / grader.lab.notebook).read_text()
    for files in ({"lab1.ipynb": source}, {"lab1.py": grader.lab.master.read_text()}):
        result = graded(files)
        assert "lab's own solution" in result.reason
        assert "own solution" not in student_reads(result)


def test_a_comment_or_a_passage_is_enough_and_the_same_code_is_not(grader, graded, author):
    source = json.loads((grader.lab.source / grader.lab.notebook).read_bytes())
    model = {cell["id"]: "".join(cell["source"]) for cell in source["cells"]}
    commented = "\n".join(line for line in model["k_distances"].split("\n") if "###" not in line)
    passage = " ".join(words(model["why_ties"])[40:70]).upper()
    assert "a comment of the solution" in graded(author.file(k_distances=commented)).reason
    assert "a passage" in graded(author.file(why_ties=f"I think {passage}. So there.")).reason
    quoted = grader.template.prompts["why_ties"] + " ".join(words(model["why_ties"])[40:50])
    assert outcome(graded(author.file(cardinals=RIGHT, why_ties=quoted))) == FULL
    assert not graded({"lab1.ipynb": notebook_with(grader.lab, {})}).copied
