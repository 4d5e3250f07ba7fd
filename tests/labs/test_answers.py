"""Every lab against right answers, wrong answers and mutants, in real workers."""

import ast
import contextlib
import copy
import dataclasses
import json
import os
import random
import runpy
from pathlib import Path

import pytest

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.author.master import read_master
from lofkit.author.material import Material
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.student import Student
from lofkit.judge.suite import load_suite
from lofkit.lofcheck.diagnose import all_right, probe, recognize
from lofkit.read.submission import read_notebook
from lofkit.run.forkserver import ForkServer
from lofkit.run.sandbox import Sandbox

HERE = Path(__file__).parent
LABS = sorted(path.stem for path in (HERE.parents[1] / "solutions").glob("lab*.py"))
SEEDS = int(os.environ.get("LOFKIT_SEEDS", "3"))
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


@pytest.fixture(scope="module", params=LABS)
def with_grader(request):
    """Runs `use(bench, answers)` for one lab, where `answers` is its answers_LAB.py."""
    answers = runpy.run_path(HERE / f"answers_{request.param}.py")
    with Material.find(HERE.parents[1]).trial_course([request.param]) as course:
        (lab,) = course.labs()
        server = ForkServer(course.settings.confinement, course.root, course.settings.limits)
        with contextlib.closing(server):
            build(lab, gradebook=False)

            def run(use):
                with load_suite(lab.suite) as suite:
                    return use(SubmissionGrader(lab, suite, server), answers)

            yield run


def sandbox_for(grader, step, source):
    work = read_notebook(json.loads(notebook_with(grader.lab, {step: source})), grader.template)
    return Sandbox(grader.server, work, grader.template.steps)


def failures(grader, sandbox, step, seed="seed"):
    verdicts = grader.suite.mark(Student(sandbox, seed, frozenset([step])), only=step)[step]
    return [wrong for wrong in verdicts.values() if wrong]


def test_right_answers_earn_full_marks_under_any_seed(with_grader):
    def use(grader, answers):
        problems = []
        for step in grader.template.steps:
            exercise, sources = grader.exercises[step], answers["RIGHT"][step]
            assert len(set(sources)) >= (2 if exercise.form_only else 5), step
            for source in sources:
                with sandbox_for(grader, step, source) as sandbox:
                    assert all_right(probe(sandbox, exercise)), source
                    for seed in range(SEEDS):
                        wrongs = failures(grader, sandbox, step, f"seed {seed}")
                        problems += [(seed, source, str(wrong)) for wrong in wrongs]
        return problems

    assert with_grader(use) == []


def test_any_mix_of_right_answers_earns_full_marks(with_grader):
    """One step may return a list or change its input, and the next one call it."""

    def use(grader, answers):
        chance, lost = random.Random(0), []
        for _ in range(4):
            cells = {step: chance.choice(answers["RIGHT"][step]) for step in grader.template.steps}
            work = read_notebook(json.loads(notebook_with(grader.lab, cells)), grader.template)
            lost += [s.feedback.text() for s in grader.judge(work).steps if s.score != s.points]
        return lost

    assert with_grader(use) == []


def test_wrong_answers_are_caught_and_rightly_named(with_grader):
    def use(grader, answers):
        expected, found = {}, {}
        for step, wrong_answers in answers["WRONG"].items():
            exercise = grader.exercises[step]
            for source, expected[source] in wrong_answers:
                with sandbox_for(grader, step, source) as sandbox:
                    wrongs = failures(grader, sandbox, step)
                    known = recognize(exercise, probe(sandbox, exercise))
                names = [known.id] if known else [wrong.mistake for wrong in wrongs]
                found[source] = next(filter(None, names), None) if wrongs else "full marks"
        return found, expected

    found, expected = with_grader(use)
    assert found
    assert found == expected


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


def test_mutants_of_the_solutions_are_caught(with_grader):
    def use(grader, answers):
        survivors, count = set(), 0
        limits = grader.server.limits
        grader.server.limits = dataclasses.replace(limits, call_cpu_seconds=0.5)
        for step, cell in read_master(grader.lab.master).marked("step").items():
            for line, source in [] if grader.exercises[step].form_only else mutants(cell.source):
                count += 1
                with sandbox_for(grader, step, source) as sandbox:
                    if not failures(grader, sandbox, step):
                        survivors.add(f"{step}: {line}")
        grader.server.limits = limits
        return count, survivors, set(answers.get("EQUIVALENT", ()))

    count, survivors, equivalent = with_grader(use)
    assert count > len(survivors)
    assert survivors == equivalent
