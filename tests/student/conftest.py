"""A notebook in this process, with the check that a student would have in it."""

import itertools
import linecache
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pytest

from lofkit.author.checker import checker_data, public_exercise
from lofkit.author.master import read_master
from lofkit.judge.suite import load_suite
from lofkit.lofcheck import commands
from lofkit.lofcheck.exercise import Exercises
from lofkit.steps import Case, Equal, Group, Numbers, Step

ROOT = Path(__file__).parents[2]
CELL_NUMBERS = itertools.count()


def run_cell(source, namespace):
    name = f"<test cell {next(CELL_NUMBERS)}>"
    linecache.cache[name] = (0, None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)


class Notebook:
    def __init__(self, *cells):
        self.namespace = {"np": np, "lofcheck": commands}
        self.run(*cells)

    def run(self, *cells):
        for cell in cells:
            run_cell(cell, self.namespace)

    def check(self, step, *cells):
        self.run(*cells)
        return commands.verdict(self.namespace[step])


@pytest.fixture(scope="session")
def released_labs(tmp_path_factory):
    """The public data and the solved cells of labs 1 and 2."""
    matplotlib.use("agg")
    labs = {}
    for lab in ("lab1", "lab2"):
        master, path = read_master(ROOT / f"solutions/{lab}.py"), tmp_path_factory.mktemp(lab) / "x"
        with load_suite(ROOT / f"grader/suites/test_{lab}.py") as suite:
            path.write_text(checker_data(master, suite))
        setup = next(cell for cell in master.cells if cell.cell_type == "code")
        cells = [cell.source for cell in (setup, *master.marked("step").values())]
        labs[lab] = Exercises(path), [cell.replace("import lofcheck", "") for cell in cells]
    return labs


@pytest.fixture
def solved(released_labs, monkeypatch):
    """Opens a lab whose steps are all right."""

    def solved(lab):
        exercises, cells = released_labs[lab]
        monkeypatch.setattr(commands, "exercises", lambda: exercises)
        return Notebook(*cells)

    return solved


@pytest.fixture
def own_step(monkeypatch):
    """Opens a lecturer's lab of one step, `f`, which has no story and no known mistake."""

    class OneStep(dict):
        names = ("f",)

    def own_step(solution, inputs, seconds=3, **group):
        def case(arguments):
            value = solution(*arguments)
            is_numeric = isinstance(value, np.ndarray) and value.dtype != bool
            return Case(arguments, Numbers(value) if is_numeric else Equal(value))

        step = Step("f", case, {"cases": Group(inputs, **group)})
        names = list(solution.__code__.co_varnames[: solution.__code__.co_argcount])
        exercise = replace(public_exercise(step, {}, []), parameters=names, seconds=seconds)
        monkeypatch.setattr(commands, "exercises", lambda: OneStep(f=exercise))
        return Notebook()

    return own_step
