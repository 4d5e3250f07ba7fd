"""Every lab against right answers, wrong answers and mutants, in the check and in grading.

Steps with typed answers have tests of their own.
"""

import contextlib
import dataclasses
import importlib.util
import inspect
import json
import linecache
import os
import random
import runpy
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.author.master import read_master
from lofkit.author.material import Material
from lofkit.judge.feedback import FeedbackWriter
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.student import Student
from lofkit.judge.suite import load_suite
from lofkit.read.submission import read_notebook
from lofkit.run.forkserver import ForkServer
from lofkit.run.sandbox import Sandbox

HERE = Path(__file__).parent
LABS = sorted(path.stem for path in (HERE.parents[1] / "solutions").glob("lab*.py"))
SEEDS = [f"seed {number}" for number in range(int(os.environ.get("LOFKIT_SEEDS", "3")))]
mutants = runpy.run_path(HERE / "mutants.py")["mutants"]


@contextlib.contextmanager
def importable(module):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, module.__name__, module)
        yield


class BuiltLab:
    """A lab with its sample answers, the lofcheck.py that students get, and its grader."""

    def __init__(self, grader):
        self.grader, self.master = grader, read_master(grader.lab.master)
        self.writer = FeedbackWriter(grader.suite, grader.exercises)
        self.steps = {name: s for name, s in grader.suite.steps.items() if not s.form_only}
        self.answers = runpy.run_path(HERE / f"answers_{grader.lab.name}.py")
        spec = importlib.util.spec_from_file_location(
            "lofcheck", grader.lab.release / "lofcheck.py"
        )
        self.lofcheck = importlib.util.module_from_spec(spec)
        with importable(self.lofcheck):
            spec.loader.exec_module(self.lofcheck)

    def run(self, cells):
        """The variables of a notebook that has the solutions in its other cells."""
        setup = next(cell for cell in self.master.cells if cell.cell_type == "code")
        solutions = {name: self.master.marked("step")[name].source for name in self.steps}
        notebook = {"__name__": "__main__"}
        with importable(self.lofcheck):
            for name, source in {"setup": setup.source, **solutions, **cells}.items():
                linecache.cache[name] = len(source), None, source.splitlines(True), name
                exec(compile(source, name, "exec"), notebook)
        return notebook

    def check(self, cells, step):
        return self.lofcheck.verdict(self.run(cells)[step])

    def wrong_answer(self, step, cause):
        return {step: next(code for code, id in self.answers["WRONG"][step] if id == cause)}

    def sandbox(self, cells):
        notebook = json.loads(notebook_with(self.grader.lab, cells))
        work = read_notebook(notebook, self.grader.template)
        return Sandbox(self.grader.server, work, self.grader.template.steps)

    def lost_groups(self, sandbox, step, seed=SEEDS[0], lost=()):
        student = Student(sandbox, seed, frozenset(self.steps), set(lost))
        verdicts = self.grader.suite.mark(student, only=step)[step]
        return [group for group, wrong in verdicts.items() if wrong]

    def passes(self, cells, sandbox, step, seed=SEEDS[0], lost=()):
        """In the student's check, in the grader's public cases, and in the marks."""
        return (
            self.check(cells, step).state == "passed",
            self.writer.passes_public_cases(step, sandbox),
            not self.lost_groups(sandbox, step, seed, lost),
        )

    def callers_of(self, step):
        return [name for name, later in self.steps.items() if self.steps[step] in later.builds_on]


@pytest.fixture(scope="module", params=LABS)
def lab(request):
    with Material.find(HERE.parents[1]).trial_course([request.param]) as course:
        (built,) = course.labs()
        build(built, gradebook=False)
        server = ForkServer(course.settings.confinement, course.root, course.settings.limits)
        with contextlib.closing(server), load_suite(built.suite) as suite:
            yield BuiltLab(SubmissionGrader(built, suite, server))


def test_right_answers_pass_the_check_and_earn_full_marks(lab):
    """So do the later steps, though this one may return a list or change its input."""
    for step in lab.steps:
        sources = lab.answers["RIGHT"][step]
        assert len(set(sources)) >= 5, step
        for source in sources:
            with lab.sandbox({step: source}) as sandbox:
                for name in (step, *lab.callers_of(step)):
                    assert all(lab.passes({step: source}, sandbox, name)), (name, source)
                for other in SEEDS[1:]:
                    assert not lab.lost_groups(sandbox, step, other), (other, source)


def test_any_mix_of_right_answers_earns_full_marks(lab):
    chance = random.Random(0)
    for _ in range(4):
        cells = {step: chance.choice(lab.answers["RIGHT"][step]) for step in lab.steps}
        with lab.sandbox(cells) as sandbox:
            for step in lab.steps:
                assert not lab.lost_groups(sandbox, step), (step, cells)


def test_wrong_answers_fail_the_check_with_their_cause_and_lose_marks(lab):
    expected, found = {}, {}
    for step, answers in lab.answers["WRONG"].items():
        for source, expected[source] in answers:
            seen = lab.check({step: source}, step)
            found[source] = seen.mistake or None
            with lab.sandbox({step: source}) as sandbox:
                assert seen.state == "failed", source
                assert not lab.writer.passes_public_cases(step, sandbox), source
                assert lab.lost_groups(sandbox, step), source
    assert found == expected


def test_each_known_mistake_is_made_by_some_sample_answer(lab):
    made = {cause for answers in lab.answers["WRONG"].values() for _, cause in answers}
    assert {each.id for step in lab.steps.values() for each in step.mistakes} <= made


def test_a_mistake_is_not_charged_again_in_later_steps(lab):
    for step, answers in lab.answers["WRONG"].items():
        for source, _ in answers[:2] if lab.callers_of(step) else []:
            with lab.sandbox({step: source}) as sandbox:
                for later in lab.callers_of(step):
                    assert all(lab.passes({step: source}, sandbox, later, lost=[step])), (
                        later,
                        source,
                    )


def test_the_public_cases_catch_the_mutants_of_the_solutions(lab):
    """So no mutant is green and then loses marks."""
    survivors, count, server = set(), 0, lab.grader.server
    with mock.patch.object(
        server, "limits", dataclasses.replace(server.limits, call_cpu_seconds=0.5)
    ):
        for step in lab.steps:
            for line, source in mutants(lab.master.marked("step")[step].source):
                count += 1
                with lab.sandbox({step: source}) as sandbox:
                    if lab.writer.passes_public_cases(step, sandbox):
                        survivors.add(f"{step}: {line}")
                        assert not lab.lost_groups(sandbox, step), source
    assert count > len(survivors)
    assert survivors == lab.answers.get("EQUIVALENT", set())


@pytest.mark.parametrize("lab", ["lab5"], indirect=True)
def test_the_summary_says_that_a_step_is_over_the_memory_limit(lab, capsys):
    cells = lab.wrong_answer("tree_radii", "too-much-memory")
    assert "more than 20 MB" in lab.check(cells, "tree_radii").text()
    lab.run({**cells, "summary": "lofcheck.summary()"})
    summary = capsys.readouterr().out
    assert "5 of 5" not in summary
    assert "memory" in summary


@pytest.mark.parametrize("lab", ["lab5"], indirect=True)
def test_extra_and_missing_pairs_are_named(lab):
    def evidence(cause):
        return lab.check(lab.wrong_answer("neighbor_pairs", cause), "neighbor_pairs").evidence

    assert "extra: (0, 0), (1, 1)" in evidence("counts-itself")
    assert "missing: (0, 1), (1, 0)" in evidence("drops-copies")


def test_each_step_has_a_small_public_case_whose_sizes_differ(lab):
    """On a square table, or an axis of length 1, a mistake in broadcasting goes unseen."""

    solutions = lab.master.namespace()
    for name, step in lab.steps.items():
        cases = [step.case(scene) for group in step.groups.values() for scene in group.public]
        given = [inspect.signature(solutions[name]).bind(*case.arguments) for case in cases]
        sizes = [axis_lengths(**each.arguments) for each in given]
        assert any(1 < min(each) <= 5 and len(set(each)) == len(each) for each in sizes), name


def axis_lengths(points=None, pairs=None, labels=None, **rest):
    """The lengths that code could take for one another."""
    if labels is not None:
        return [labels.sum(), (~labels).sum()]
    lengths = [*np.shape(points)] if points is not None else []
    if pairs is not None:
        return [*(lengths or [pairs.max() + 1]), len(pairs)]
    return lengths or [len(next(iter(rest.values())))]
