"""lofcheck as students get it: one module, and one data file without any code."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lofkit import lofcheck
from lofkit.author.bundler import bundle
from lofkit.author.master import Master
from lofkit.judge.step import Step
from lofkit.judge.suite import Suite
from lofkit.lofcheck.diagnose import RIGHT, probe
from lofkit.lofcheck.encoding import encode
from lofkit.lofcheck.exercise import FORMAT, Exercise, KnownMistake
from lofkit.lofcheck.expect import Numbers
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.perform import local_caller
from lofkit.lofcheck.values import Raised, Table

PUBLIC = ["check", "example", "hint", "my_data", "ready", "summary", "verdict"]


def checker_module() -> str:
    return bundle(Path(lofcheck.__file__).parent, PUBLIC)


def steady(value: Any) -> Any:
    """Drop what differs between machines: last digits, the bits of a NaN, an error's words."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.array([float(f"{x + 0:.13g}") for x in value.flat]).reshape(value.shape)
    if isinstance(value, Raised):
        return Raised(value.kind)
    if isinstance(value, Table):
        return Table({name: steady(column) for name, column in value.columns.items()})
    return value


def public_exercise(step: Step, points: dict[str, float], hints: list[str]) -> Exercise:
    cases = {name: list(map(step.case, group.public)) for name, group in step.groups.items()}
    for group in cases.values():
        for index, case in enumerate(group):
            if isinstance(case.expect, Numbers):
                expect = dataclasses.replace(case.expect, value=steady(case.expect.value))
                group[index] = dataclasses.replace(case, expect=expect)
    exercise = Exercise(
        step.name,
        points,
        cases,
        hints,
        builds_on=[each.name for each in step.builds_on],
        form_only=step.form_only,
        memory_mb=step.memory_mb,
        patience=step.patience,
        variants=list(step.variants),
        forbid=list(step.forbid),
    )
    canvas = Canvas()

    def results(spelling: Callable[..., Any]) -> list[Any]:
        trials = probe(local_caller({step.name: spelling}, canvas), exercise)
        return [steady(trial.result) if trial.miss else RIGHT for trial in trials]

    mistakes = [
        KnownMistake(each.id, each.does, each.question, list(map(results, each.spellings)))
        for each in ([] if step.form_only else step.mistakes)
    ]
    canvas.close()
    return dataclasses.replace(exercise, mistakes=mistakes)


def checker_data(master: Master, suite: Suite) -> str:
    steps = {
        name: encode(public_exercise(suite.steps[name], suite.points(name), master.hints(name)))
        for name in master.steps
    }
    data = {"format": FORMAT, "lab": master.path.stem, "steps": steps}
    return json.dumps(data, separators=(",", ":")) + "\n"
