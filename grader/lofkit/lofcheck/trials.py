"""Trying a step on cases, and choosing the wrong one to show."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .calls import Caller, Calls
from .exercise import Case, Exercise
from .expect import Expectation, Mismatch, Numbers, Raises
from .values import Raised, Stopped, Table

PAPER_SIZE = 5


@dataclass(frozen=True)
class Trial:
    """In a `helped` trial, right results stood in for the student's earlier steps."""

    case: Case
    result: Any
    miss: Mismatch | None
    helped: bool = False


def calls_for(calls: Calls, cases: Sequence[Case], helped: bool = True) -> Calls:
    """The request for cases that share their limits."""
    stand_ins: dict[str, dict[int, Any]] = {}
    for case in cases if helped else ():
        for name, known in case.stand_ins.items():
            stand_ins.setdefault(name, {}).update({id(answer): answer for answer in known})
    return replace(
        calls,
        arguments=[case.arguments for case in cases],
        stand_ins={name: list(known.values()) for name, known in stand_ins.items()},
        memory_mb=cases[0].memory_mb,
        patience=cases[0].patience,
    )


def try_cases(caller: Caller, calls: Calls, cases: Sequence[Case], helped: bool) -> list[Trial]:
    """Once a call is stopped, the cases after it count as stopped too."""
    results: list[Any] = []
    for _, batch in itertools.groupby(cases, lambda case: (case.memory_mb, case.patience)):
        if not (results and isinstance(results[-1], Stopped)):
            results += caller(calls_for(calls, list(batch), helped))
    results += results[-1:] * (len(cases) - len(results))
    return [
        Trial(case, result, case.expect.miss(result, case.names), helped)
        for case, result in zip(cases, results)
    ]


def attempt(
    caller: Caller, calls: Calls, cases: Sequence[Case], help_first: bool = True
) -> list[Trial]:
    """The verdicts of the check and of the grader alike.

    A case passes on the student's own earlier steps, or with right results in their place.
    If it fails both ways, the helped trial shows this step's own mistake.
    """
    first = try_cases(caller, calls, cases, help_first)
    is_settled = all_right(first) or isinstance(first[-1].result, Stopped)
    if is_settled or not any(case.stand_ins for case in cases):
        return first
    second = try_cases(caller, calls, cases, not help_first)
    return [
        min(both, key=lambda trial: (trial.miss is not None, not trial.helped))
        for both in zip(first, second)
    ]


def all_right(trials: Sequence[Trial]) -> bool:
    return not any(trial.miss for trial in trials)


def probe(caller: Caller, exercise: Exercise) -> list[Trial]:
    """Try a step on its public cases, and on the large ones if all others pass."""
    calls = Calls(exercise.name, [], forbid=exercise.forbid)
    trials = attempt(caller, calls, exercise.probes)
    large = [case for cases in exercise.large.values() for case in cases]
    return trials + attempt(caller, calls, large) if large and all_right(trials) else trials


def not_started(trials: Sequence[Trial]) -> bool:
    return all(kind_of(trial.result) == "NotImplementedError" for trial in trials)


def breaks_down(expect: Expectation, result: Any) -> bool:
    """Where one variant of a mistake divides by zero and raises, another returns NaN."""
    if isinstance(result, Table):
        return any(breaks_down(expect, column) for column in result.columns.values())
    if isinstance(result, np.ndarray):
        judged = True
        if isinstance(expect, Numbers) and result.shape == np.shape(expect.value):
            judged = np.isfinite(expect.value) & ~np.asarray(expect.skip)
        return bool((~np.isfinite(result) & judged).any())
    return isinstance(result, Raised) and not isinstance(expect, Raises)


def kind_of(result: Any) -> str:
    return result.kind if isinstance(result, Raised) else ""


def distinct_sizes(case: Case) -> int:
    shapes = [each.shape for each in case.arguments if isinstance(each, np.ndarray)]
    return len({size for shape in shapes for size in shape if size > 1})


def counterexample(trials: Sequence[Trial]) -> Trial:
    """The first wrong case that fits on paper, with a wrong value rather than a breakdown.

    Its sizes differ if they can, since a square input hides which axis is which.
    """
    wrong = [trial for trial in trials if trial.miss]
    sizes = min(2, max(distinct_sizes(trial.case) for trial in wrong))

    def burden(trial: Trial) -> tuple[bool, ...]:
        case, result = trial.case, trial.result
        too_long = not 0 < len(case.names) <= PAPER_SIZE
        is_breakdown = isinstance(result, Stopped) or breaks_down(case.expect, result)
        return too_long, distinct_sizes(case) < sizes, is_breakdown

    return min(wrong, key=burden)
