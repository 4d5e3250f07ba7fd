"""Trying a step on cases, and telling from its results alone which mistake it makes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .calls import Answers, Caller, Calls
from .equal import Equal
from .exercise import Case, Exercise, KnownMistake
from .expect import Expectation, Flags, Mismatch, Numbers, Raises
from .values import Raised, Stopped, Table

RIGHT = "right"
PAPER_SIZE = 5


@dataclass(frozen=True)
class Trial:
    """In a `helped` trial, right results stood in for the student's earlier steps."""

    case: Case
    result: Any
    miss: Mismatch | None
    helped: bool = False


def attempt(
    caller: Caller,
    calls: Calls,
    cases: Sequence[Case],
    earlier: Mapping[str, Sequence[Case]],
    help_first: bool = False,
) -> list[Trial]:
    """Try `cases` on the student's own earlier steps, or on the right results in `earlier`.

    Either may pass. If both fail, the helped trials show this step's own mistake.
    """

    def trials(helped: bool) -> list[Trial]:
        stand_ins = {name: answers(known) for name, known in earlier.items()} if helped else {}
        arguments = [case.arguments for case in cases]
        results = caller(replace(calls, arguments=arguments, stand_ins=stand_ins))
        results += results[-1:] * (len(cases) - len(results))
        return [
            Trial(case, result, case.expect.miss(result, case.names), helped)
            for case, result in zip(cases, results, strict=True)
        ]

    first = trials(helped=help_first)
    if not earlier or all_right(first) or isinstance(first[-1].result, Stopped):
        return first
    second = trials(helped=not help_first)
    return first if help_first and not all_right(second) else second


def answers(cases: Sequence[Case]) -> Answers:
    known = (Numbers, Flags, Equal)
    return [(c.arguments, c.expect.value) for c in cases if isinstance(c.expect, known)]


def all_right(trials: Sequence[Trial]) -> bool:
    return not any(trial.miss for trial in trials)


def probe(
    caller: Caller, exercise: Exercise, earlier: Sequence[Exercise] = (), help_first: bool = False
) -> list[Trial]:
    """Try a step on its public cases."""
    calls = Calls(exercise.name, [], {}, exercise.memory_mb, exercise.patience, exercise.forbid)
    known = {each.name: each.probes for each in earlier}
    return attempt(caller, calls, exercise.probes, known, help_first)


def not_started(trials: Sequence[Trial]) -> bool:
    return all(getattr(trial.result, "kind", "") == "NotImplementedError" for trial in trials)


def breaks_down(expect: Expectation, result: Any) -> bool:
    """Where one spelling of a mistake divides by zero and raises, another returns NaN."""
    if isinstance(result, Table):
        return any(breaks_down(expect, column) for column in result.columns.values())
    if isinstance(result, np.ndarray):
        judged = True
        if isinstance(expect, Numbers) and result.shape == np.shape(expect.value):
            judged = np.isfinite(expect.value) & ~np.asarray(expect.skip)
        return bool((~np.isfinite(result) & judged).any())
    return isinstance(result, Raised) and not isinstance(expect, Raises)


def alike(expect: Expectation, result: Any, known: Any) -> bool:
    """Whether two results for one case are the same, as far as the case can tell."""
    if breaks_down(expect, known) or breaks_down(expect, result):
        return breaks_down(expect, known) and breaks_down(expect, result)
    if expectation_from := expect.expectation_from(known):
        return expectation_from.miss(result) is None
    return bool(expect.sort_of(result) == expect.sort_of(known))


def matches(trials: Sequence[Trial], spelling: Sequence[Any]) -> bool:
    evidence = False
    for trial, known in zip(trials, spelling, strict=True):
        is_right = isinstance(known, str) and known == RIGHT
        if is_right != (trial.miss is None):
            return False
        if not is_right:
            if not alike(trial.case.expect, trial.result, known):
                return False
            # Any bug can raise, so exceptions alone name nothing.
            evidence |= not isinstance(trial.result, Raised) or isinstance(
                trial.case.expect, Raises
            )
    return evidence


def recognize(exercise: Exercise, trials: Sequence[Trial]) -> KnownMistake | None:
    """The mistake that the results match on every public case, if there is just one."""
    if any(isinstance(trial.result, Stopped) for trial in trials):
        return None
    found = [
        mistake
        for mistake in exercise.mistakes
        if any(matches(trials, spelling) for spelling in mistake.spellings)
    ]
    return found[0] if len(found) == 1 else None


def counterexample(trials: Sequence[Trial]) -> Trial:
    """The first wrong case that fits on paper, with a wrong value rather than a breakdown."""

    def burden(trial: Trial) -> tuple[bool, bool]:
        too_long = not 0 < len(trial.case.names) <= PAPER_SIZE
        return too_long, breaks_down(trial.case.expect, trial.result)

    return min((trial for trial in trials if trial.miss), key=burden)
