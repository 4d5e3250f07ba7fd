"""In each lab, what it shows or suggests costs nothing, and its public solution is noticed."""

import contextlib
import json
import re
import runpy
from pathlib import Path

import pytest

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.author.material import Material
from lofkit.files import write_atomically
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.suite import load_suite
from lofkit.read.work import Cell
from lofkit.run.forkserver import ForkServer
from lofkit.suites.extras.samples import personal_answers

from ..read.tiny_lab import as_bytes, cell
from .outcome import FULL, outcome, why

ROOT = Path(__file__).parents[2]
SNIPPET = re.compile(r"```python\n(.*?)```|`([^`\n]+)`", re.S)
GIVEN = "points, k = np.array([[0.0, 0], [4, 1], [2, 7], [3, 3]]), 2"
LEFTOVERS = "import tracemalloc\ntracemalloc.start()\nheld = np.ones(5_000_000)"


@pytest.fixture(scope="module", params=sorted(p.stem for p in ROOT.glob("solutions/lab*.py")))
def grader(request):
    with Material.find(ROOT).trial_course([request.param]) as course:
        (lab,) = course.labs()
        server = ForkServer(course.settings.confinement, course.root, course.settings.limits)
        build(lab, gradebook=False)
        with contextlib.closing(server), load_suite(lab.suite) as suite:
            yield SubmissionGrader(lab, suite, server)


def graded(grader, student, name, content):
    write_atomically(grader.lab.submitted(student) / name, as_bytes(content))
    return grader.grade(student, None)


def test_every_snippet_may_be_pasted_into_a_right_notebook(grader):
    lab = grader.lab
    texts = [c["source"] for c in grader.template.notebook["cells"] if c["cell_type"] != "code"]
    texts += [hint for name in grader.exercises.names for hint in grader.exercises[name].hints]
    snippets = {block or span for text in texts for block, span in SNIPPET.findall(text)}
    notebook = json.loads(notebook_with(lab, personal_answers(lab, "s1")))
    notebook["cells"] += [cell("code", text) for text in (GIVEN, LEFTOVERS, *sorted(snippets))]
    result = graded(grader, "s1", lab.notebook, notebook)
    assert len(snippets) > 10
    assert outcome(result) == FULL, why(result)


def test_the_public_solution_goes_to_review_even_without_its_markers(grader):
    text = (ROOT / "solutions" / grader.lab.master.name).read_text()
    result = graded(grader, "s2", grader.lab.master.name, re.sub(r".*### .* SOLUTION\n", "", text))
    assert result.status == "review"
    assert result.copied


def test_no_right_answer_looks_copied(grader):
    answers = runpy.run_path(ROOT / f"tests/labs/answers_{grader.lab.name}.py")["RIGHT"]
    cells = [Cell("code", source, "") for sources in answers.values() for source in sources]
    assert len(cells) > 20
    assert grader.traces.found_in(cells) == ""
