"""What a step that earns its marks may still do to the notebook's other steps and cells."""

from __future__ import annotations

from dataclasses import replace

from .calls import Caller, Calls
from .exercise import Exercise, Exercises
from .trials import all_right, calls_for, probe, try_cases
from .values import Inspection


def inspection_of(caller: Caller, exercise: Exercise) -> Inspection:
    case = exercise.probes[0]
    (seen,) = caller(calls_for(Calls(exercise.name, [], inspect=True), [case]))
    return seen if isinstance(seen, Inspection) else Inspection()


def side_effects(caller: Caller, exercise: Exercise) -> str:
    changed = inspection_of(caller, exercise).changed
    return changed and f"{changed}. That costs no marks, but its caller will see the change."


def works_with(caller: Caller, exercise: Exercise, own: list[str]) -> bool:
    """Whether the step passes on these of the student's earlier steps, the others being right."""
    cases = [
        replace(case, stand_ins={n: known for n, known in case.stand_ins.items() if n not in own})
        for case in exercise.probes
    ]
    return all_right(try_cases(caller, Calls(exercise.name, []), cases, helped=True))


def chain_break(caller: Caller, lab: Exercises, name: str) -> str:
    """For a step that passes: which earlier step keeps it from working in the notebook, and how."""
    exercise = lab[name]
    earlier = exercise.builds_on
    if not earlier or works_with(caller, exercise, earlier):
        return ""
    counts = range(1, len(earlier))
    replaced = next((n for n in counts if works_with(caller, exercise, earlier[n:])), len(earlier))
    culprit = replace(lab[earlier[replaced - 1]], large={})
    intro = f"`{name}` earns its marks, but does not work with your own `{culprit.name}`"
    if not all_right(probe(caller, culprit)):
        return f"{intro}, which does not pass its check yet."
    seen = inspection_of(caller, culprit)
    if seen.changed:
        return (
            f"{intro}.\n{seen.changed}, and later steps get the changed values. Can it use a copy?"
        )
    return (
        f"{intro}.\n`{culprit.name}` returns {seen.returned}. That passes its own check, but the "
        "code that takes it over needs another type.\nWhich type does its docstring promise?"
    )
