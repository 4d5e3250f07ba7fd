"""Telling from a step's results alone which of its known mistakes it makes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .exercise import Exercise, KnownMistake
from .expect import Expectation, Raises
from .trials import Trial, breaks_down, kind_of
from .values import Raised, Stopped

RIGHT = "right"


def alike(expect: Expectation, result: Any, known: Any) -> bool:
    """Whether two results for one case are the same, as far as the case can tell."""
    if breaks_down(expect, known) or breaks_down(expect, result):
        return breaks_down(expect, known) and breaks_down(expect, result)
    if like_known := expect.expectation_from(known):
        return like_known.miss(result) is None
    return bool(expect.kind_of(result) == expect.kind_of(known))


def matches(trials: Sequence[Trial], variant: Sequence[Any]) -> bool:
    # Any bug can raise, so exceptions alone name nothing, unless the step is about raising them.
    asked_for = {t.case.expect.kind for t in trials if isinstance(t.case.expect, Raises)}
    evidence = False
    for trial, known in zip(trials, variant):
        expect, result = trial.case.expect, trial.result
        is_right = isinstance(known, str) and known == RIGHT
        if is_right != (trial.miss is None):
            return False
        if not is_right:
            if not alike(expect, result, known):
                return False
            evidence |= not isinstance(result, Raised) or isinstance(expect, Raises)
            evidence |= isinstance(known, Raised) and {known.kind} == asked_for & {kind_of(result)}
    return evidence


def recognize(exercise: Exercise, trials: Sequence[Trial]) -> KnownMistake | None:
    """The known mistake that the results match on every public case, if there is just one."""
    if any(isinstance(trial.result, Stopped) for trial in trials):
        return None
    found = [
        mistake
        for mistake in exercise.mistakes
        if any(matches(trials, variant) for variant in mistake.variants)
    ]
    return found[0] if len(found) == 1 else None
