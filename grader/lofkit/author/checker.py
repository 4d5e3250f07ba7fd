"""lofcheck as students get it: one module, and one data file without any code."""

import ast
import contextlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np

from lofkit import lofcheck
from lofkit.author.bundler import bundle
from lofkit.author.master import Master
from lofkit.errors import UserError
from lofkit.judge.step import Step
from lofkit.judge.suite import Suite
from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.exercise import FORMAT, RECORD_TYPES, Case, Exercise, KnownMistake
from lofkit.lofcheck.expect import Numbers
from lofkit.lofcheck.known_mistakes import RIGHT
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.perform import local_caller
from lofkit.lofcheck.runtime.stand_ins import StandIn, fresh
from lofkit.lofcheck.storage import CannotStore, Packer
from lofkit.lofcheck.trials import try_cases
from lofkit.lofcheck.values import Raised, Table
from lofkit.settings import Limits


def checker_module() -> str:
    return bundle(Path(lofcheck.__file__).parent, lofcheck.COMMANDS)


def steady(value: Any) -> Any:
    """Drop what differs between machines: last digits, the bits of a NaN, an error's words."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.array([float(f"{x + 0:.13g}") for x in value.flat]).reshape(value.shape)
    if isinstance(value, Raised):
        return Raised(value.kind)
    if isinstance(value, Table):
        return Table({name: steady(column) for name, column in value.columns.items()})
    return value


def public_case(step: Step, scene: Any, group: str) -> Case:
    case = step.pose(scene, group)
    expect = case.expect
    if isinstance(expect, Numbers):
        expect = replace(expect, value=steady(expect.value))
    return replace(case, expect=expect)


def stand_ins_suffice(step: Step, case: Case) -> bool:
    """If they do, any other call of an earlier step is a student's mistake."""
    if step.chain is None:
        return False
    unknown = mock.Mock(side_effect=LookupError)
    own = {name: StandIn(unknown, known) for name, known in case.stand_ins.items()}
    try:
        step.chain(SimpleNamespace(**own), *map(fresh, case.arguments))
    except (LookupError, AttributeError):
        return False
    return True


def public_exercise(step: Step, points: dict[str, float], hints: list[str]) -> Exercise:
    groups = step.groups.items()
    exercise = Exercise(
        step.name,
        points,
        {name: [public_case(step, each, name) for each in group.public] for name, group in groups},
        hints,
        builds_on=[each.name for each in step.builds_on],
        form_only=step.form_only,
        variants=list(step.variants),
        forbid=list(step.forbid),
    )
    with contextlib.closing(Canvas()) as canvas:

        def results(variant: Callable[..., Any]) -> list[Any]:
            caller = local_caller({step.name: variant}, canvas)
            trials = try_cases(caller, Calls(step.name, []), exercise.probes, helped=False)
            return [steady(trial.result) if trial.miss else RIGHT for trial in trials]

        mistakes = [
            KnownMistake(each.id, each.does, each.question, list(map(results, each.spellings)))
            for each in ([] if step.form_only else step.mistakes)
        ]
    large = {
        name: [public_case(step, each, name) for each in group.large] for name, group in groups
    }
    assembles = all(stand_ins_suffice(step, case) for case in exercise.probes)
    return replace(exercise, mistakes=mistakes, large=large, assembles=assembles)


def parameters_in(source: str, name: str) -> list[str]:
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return [each.arg for node in functions if node.name == name for each in node.args.args]


def checker_data(master: Master, suite: Suite, seconds: float = Limits.call_cpu_seconds) -> str:
    """`seconds` is the time that the grader allows a call."""
    packer, steps = Packer(RECORD_TYPES), {}
    for name, cell in master.marked("step").items():
        exercise = public_exercise(suite.steps[name], suite.points(name), master.hints(name))
        exercise = replace(exercise, parameters=parameters_in(cell.source, name), seconds=seconds)
        try:
            steps[name] = packer.pack(exercise)
        except CannotStore as kind:
            raise UserError(
                f"A public case of {name} holds a {kind}, which cannot be sent to students.\n"
                "As arguments, use numbers, text, arrays, lists, tuples, sets and dicts. For an "
                "expectation of your own, use `satisfies(test)` in place of a subclass."
            ) from None
    data = {"format": FORMAT, "lab": master.path.stem, "steps": steps, "shared": packer.shared}
    return json.dumps(data, separators=(",", ":")) + "\n"
