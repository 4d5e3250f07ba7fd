"""What steps 6 to 10 share. The input is the student's own, so a message may show all of it.

A student's id picks the numbers P and Q, at which the first two points lie. `own` is None for an
answer to a copy of the lab that had no personal data, where the fault may show at any point.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lofkit.steps import AnyNumbers, OneOf, PersonalStep, Step, Student, Wrong, number_text

from ..scenes import Scene
from .rules import MOST_POINTS, Own, common_rules

NOTICEABLE = 0.01
LOF_THRESHOLD, ARD_THRESHOLD = 1.5, 0.5
FIELDS: dict[str, Any] = {
    "points": AnyNumbers(f"at most {MOST_POINTS} points", ((None,), (None, None)), MOST_POINTS),
    "k": AnyNumbers("a whole number"),
}
SAMPLE = {"P": 10, "Q": 18}


def choices() -> dict[str, OneOf]:
    """Moving and stretching the points changes no score, so all pairs are equally hard."""
    return {"P": OneOf(range(100, 400)), "Q": OneOf(range(450, 750))}


def counterexample(name: str, rules: Callable[..., Any] = common_rules) -> PersonalStep:
    return PersonalStep(name, FIELDS, choices, SAMPLE, rules, was_shared=True)


def placed(points: Sequence[Any], k: int, power: int = 0) -> Callable[[Own], dict[str, Any]]:
    """An answer for any student, from one with P at 0 and Q at 1, in units of 10**power."""

    def answer(own: Own) -> dict[str, Any]:
        assert own
        moved = np.reshape(points, (len(points), -1)) * float(own["Q"] - own["P"])
        moved[:, 0] += own["P"]
        return {"points": [[float(f"{x:.6f}e{power}") for x in row] for row in moved], "k": k}

    return answer


@dataclass(frozen=True)
class Attempt:
    """A student's input. The fault must show at one of the rows `at`."""

    step: Step
    scene: Scene
    at: slice

    @classmethod
    def of(cls, student: Student, step: PersonalStep) -> "Attempt":
        answer, own = step.answer(student)
        scene = Scene(answer["points"], int(answer["k"]), "manhattan")
        return cls(step, scene, slice(1 if own else None))

    def wrong(self, mistake: str, evidence: str) -> Wrong:
        """The evidence, followed by the question of the known mistake if there is one."""
        for known in self.step.mistakes:
            if known.id == mistake:
                return Wrong(f"{evidence}\n{known.question}", mistake, known.does)
        return Wrong(evidence)

    def demand_difference(self, group: str, score: str, cause: str, **rows: np.ndarray) -> None:
        """Fail unless the first two rows differ as the group asks. `cause` is a mistake's id."""
        # Rounding keeps a score that is exactly on the threshold from crossing it.
        first, second, *_ = (np.round(values, 9) for values in rows.values())
        shown = f"The {score}s, in your order of points:\n{table(**rows)}"
        changed = np.round(np.abs(first - second), 9) > NOTICEABLE
        if not changed.any():
            raise self.wrong(cause, f"No {score} changes by more than {NOTICEABLE}. {shown}")
        if not changed[self.at].any():
            raise self.wrong("elsewhere", f"The fault shows, but not at P. {shown}")
        sign, threshold = (1, LOF_THRESHOLD) if score == "LOF" else (-1, ARD_THRESHOLD)
        crosses = (sign * first > sign * threshold) != (sign * second > sign * threshold)
        if group == "verdicts" and not crosses[self.at].any():
            evidence = f"The score changes, but does not cross the threshold {threshold}. {shown}"
            raise self.wrong("same-verdicts", evidence)


def table(**rows: np.ndarray) -> str:
    """One line of numbers for each keyword, in columns."""
    return "\n".join(
        f"  {name:11}" + "".join(f"{number_text(value):>10}" for value in values)
        for name, values in rows.items()
    )


def add_near_misses(step: Step, same_verdicts: Any, elsewhere: Any) -> None:
    step.mistake(
        "same-verdicts",
        "returns points on which the fault changes a score but no verdict",
        "Which point could you move or add to carry the score of P across the threshold?",
        same_verdicts,
    )
    add_elsewhere(step, elsewhere)


def add_elsewhere(step: Step, answer: Any) -> None:
    step.mistake(
        "elsewhere",
        "returns points on which the fault shows, but not at P",
        "What is special about the point where it shows? Can P take its place?",
        answer,
    )
