"""The `student` fixture: how a suite reaches the code under test."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lofkit.judge.step import Step, Wrong
from lofkit.lofcheck.calls import Caller, Calls
from lofkit.lofcheck.exercise import Case
from lofkit.lofcheck.expect import as_array
from lofkit.lofcheck.personal import normal_id
from lofkit.lofcheck.trials import Trial, attempt
from lofkit.lofcheck.values import Raised, Stopped, Table, plain


@functools.lru_cache(maxsize=512)
def cases_of(step: Step, group: str, seed: str) -> list[Case]:
    """A group's cases, made once per class."""
    return [step.pose(scene, group) for scene in step.scenes(group, seed)]


class Failed(Wrong):
    """A case that went wrong. It may be hidden, so students never see it."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(f"{trial.case.story}\n{trial.miss and trial.miss.text}")
        self.trial = trial


@dataclass
class Student:
    """`own_ids` are the ids that the roster allows this submission, if there is a roster."""

    caller: Caller
    seed: str
    started: frozenset[str]
    lost: set[str] = field(default_factory=set)
    claims: dict[str, str] = field(default_factory=dict)
    own_ids: frozenset[str] | None = None
    notes: list[str] = field(default_factory=list)  # reasons for an instructor to look

    def check(self, step: Step, group: str) -> None:
        """Fail unless the student's function is right on every case of the group."""
        cases = cases_of(step, group, self.seed)
        if not cases:
            raise ValueError(f"the group {group!r} of {step.name} has no cases")
        calls = Calls(step.name, [], forbid=step.forbid)
        # Where cases are large, the small public ones go first, so that wrong code costs little.
        small = len(step.groups[group].public) if step.groups[group].large else 0
        for batch in filter(None, (cases[:small], cases[small:])):
            trials = attempt(self.caller, calls, batch, self.needs_help(step))
            wrong = [trial for trial in trials if trial.miss]
            if wrong and not (step.chain and self.follows_own_steps(step, batch)):
                raise Failed(wrong[0])

    def answer(self, step: Step) -> Any:
        """The result of an `answer_step`, as plain data. Fails unless it has the right form."""
        (trial,) = attempt(self.caller, Calls(step.name, []), [step.case(None)])
        if trial.miss:
            raise Failed(trial)
        return trial.result

    def call(self, name: str, *arguments: Any, **limits: Any) -> Any:
        """Call any function of the student's, for plain data. Fails if it raises or is stopped."""
        (result,) = self.caller(Calls(name, [arguments], **limits))
        if isinstance(result, (Raised, Stopped)):
            raise Wrong(f"Your {name} gave no result on a hidden case.")
        return result

    def claim(self, what: str, value: str) -> None:
        """Note something that must be this student's alone. Equal claims go to review."""
        self.claims[what] = normal_id(value)[:200]

    def needs_help(self, step: Step) -> bool:
        """A failed earlier step may never end, and an assembling step would run them all again."""
        return bool(step.chain) or any(each.name in self.lost for each in step.builds_on)

    def follows_own_steps(self, step: Step, cases: list[Case]) -> bool:
        """Whether an assembling step returns what the student's own steps give when chained."""
        assert step.chain
        if not self.lost:
            return False
        varies = False
        for case in cases:
            limits = {"memory_mb": case.memory_mb, "patience": case.patience}
            try:
                chained = plain(step.chain(OwnSteps(self, case.patience), *case.arguments))
                result = self.call(step.name, *case.arguments, forbid=step.forbid, **limits)
            except (Wrong, ValueError, TypeError, IndexError):  # the steps do not fit together
                return False
            own = case.expect.expectation_from(chained)
            if case.expect.miss(result) and (own is None or own.miss(result)):
                return False
            varies |= not is_constant(chained)
        return varies


@dataclass(frozen=True)
class OwnSteps:
    student: Student
    patience: float

    def __getattr__(self, name: str) -> Any:
        def call(*arguments: Any) -> np.ndarray:
            result = as_array(self.student.call(name, *arguments, patience=self.patience))
            if not isinstance(result, np.ndarray):
                raise Wrong
            return result.copy()

        return call


def is_constant(result: Any) -> bool:
    if isinstance(result, Table):
        return all(map(is_constant, result.columns.values()))
    return not isinstance(result, np.ndarray) or len(np.unique(result[np.isfinite(result)])) < 2
