"""Lab 5 promises that a mistake in one step is not charged again in the last."""

import contextlib
import json
import runpy
from pathlib import Path

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.author.material import Material
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.suite import load_suite
from lofkit.read.submission import read_notebook
from lofkit.run.forkserver import ForkServer

HERE = Path(__file__).parent


def test_a_wrong_owner_means_costs_only_that_step():
    """The last step calls it twice, and a result of the wrong length breaks the chain."""
    answers = runpy.run_path(HERE / "answers_lab5.py")
    cells = {step: sources[0] for step, sources in answers["RIGHT"].items()}
    last = answers["chained"]("owner_means(pairs, (1 / reach)[o]) * reach")
    cells["lof_at_scale"] = answers["cell"]("lof_at_scale", last)
    wrong = {name: source for source, name in answers["WRONG"]["owner_means"]}

    def losses(grader, source):
        notebook = notebook_with(grader.lab, cells | {"owner_means": source})
        result = grader.judge(read_notebook(json.loads(notebook), grader.template))
        return [step.name for step in result.steps if step.score != step.points]

    with Material.find(HERE.parents[1]).trial_course(["lab5"]) as course:
        (lab,) = course.labs()
        build(lab, gradebook=False)
        server = ForkServer(course.settings.confinement, course.root, course.settings.limits)

        with contextlib.closing(server), load_suite(lab.suite) as suite:
            grader = SubmissionGrader(lab, suite, server)
            for name in ("sums", "by-neighbor", None):
                assert losses(grader, wrong[name]) == ["owner_means"]
