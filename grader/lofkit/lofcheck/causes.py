"""The one cause that a failed step is given: the most specific that the evidence bears out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .calls import Caller, Calls
from .comparison import relation_cause
from .exercise import Case, Exercise
from .expect import Raises
from .known_mistakes import recognize
from .rules.behavior import CERTAIN_BEHAVIOR, SUSPECT_BEHAVIOR
from .rules.earlier_steps import EARLIER_STEP_RULES
from .rules.edits import EDIT_RULES
from .rules.exceptions import EXCEPTION_RULES
from .rules.results import RELATIONS
from .rules.results.inputs import INPUT_RELATIONS
from .rules.rule import Cause
from .trials import Trial, calls_for, counterexample, kind_of, not_started
from .values import (
    FORBIDDEN_CALL,
    NAME_TAKEN,
    Finding,
    Inspection,
    Opaque,
    Raised,
    Stopped,
    plain,
    same,
)

MAX_TEXT, MAX_EDITS, MAX_SURVIVORS = 800, 250, 6
MIN_CASES = 3  # On fewer, an edit may pass by luck.
RULES = (
    *CERTAIN_BEHAVIOR,
    *SUSPECT_BEHAVIOR,
    *EARLIER_STEP_RULES,
    *EXCEPTION_RULES,
    *EDIT_RULES,
    *RELATIONS,
)
DOES = {rule.id: rule.does for rule in RULES}
# Relations that many slips can lead to, so an experiment that finds the line says more.
SYMPTOMS = {
    *("one-part-only", "skips-an-end", "rows-missing", "rows-extra", "uneven-rows"),
    *("not-combined", "over-combined", "constant-result", "returns-argument", "wrong-keys"),
    *("shifted", "scaled", "off-by-a-count", "not-a-number", "reordered", "running-total"),
    *(rule.id for rule in INPUT_RELATIONS),
}


@dataclass(frozen=True)
class Diagnosis:
    """The case to show, what was seen on it, and the cause if there is one."""

    trial: Trial
    cause: Cause | None
    inspection: Inspection = field(default_factory=Inspection)


def no_code(calls: Calls) -> list[Any]:
    """The caller when there are only results to go by."""
    return [None]


def cause_from(finding: Any) -> Cause | None:
    """A worker words what its student reads. The id and the report's sentence are ours."""
    if isinstance(finding, Finding) and finding.id in DOES:
        return Cause(finding.id, DOES[finding.id], finding.text[:MAX_TEXT])
    return None


def limit_cause(result: Any) -> Cause | None:
    """For a call that met a limit or was not made. The text cannot reveal a hidden case."""
    if isinstance(result, Stopped) and result.out_of_memory:
        text = "Which of your arrays grows fastest with the input, as a table of all pairs does?"
        return Cause("too-much-memory", "holds more memory than the limit allows", text)
    if isinstance(result, Stopped) and result.out_of_time:
        text = "Does every `while` loop come to its end? Is work done again that could be kept?"
        return Cause("too-slow", "takes longer than the limit allows", text)
    if kind_of(result) == FORBIDDEN_CALL:
        text = "How would you work it out yourself?"
        return Cause("forbidden-call", "calls a function that the step may not use", text)
    if kind_of(result) == NAME_TAKEN:
        text = "Give that variable another name, and run the function's cell again."
        return Cause("shadowed-name", DOES["shadowed-name"], text)
    if kind_of(result) == "ModuleNotFoundError" and result.limit:
        text = f"{result.limit}\nHand the module in too, or copy what you need into the notebook."
        return Cause("import-fails", DOES["import-fails"], text)
    if kind_of(result) and result.limit:
        return Cause("grading-limit", "needs something that grading does not offer", result.limit)
    return None


def refusal_cause(expect: Raises, result: Any) -> Cause:
    """For a case that should raise."""
    if isinstance(result, Opaque) and result.kind == expect.kind:
        text = "You return the exception, which stops nothing. How is one raised?"
        return Cause("returns-error", DOES["returns-error"], text)
    if not isinstance(result, Raised):
        text = (
            "This input passes all of your tests. Which one should catch it, and why does it not?"
        )
        return Cause("accepts-bad-input", "accepts an input that it should refuse", text)
    if result.kind != expect.kind:
        text = "You refuse this input, but with another type of exception than the step asks for."
        return Cause("wrong-exception", "raises another type of exception than asked", text)
    text = "The type of exception is right. Which words and numbers must its message give here?"
    return Cause("wrong-message", "raises with a message that lacks what is asked for", text)


@dataclass(frozen=True)
class Investigation:
    """The search for a cause on one wrong `trial`. Each further call is made only if needed."""

    caller: Caller
    exercise: Exercise
    trials: Sequence[Trial]
    trial: Trial

    def ask(self, cases: Sequence[Case], **request: Any) -> list[Any]:
        calls = Calls(self.exercise.name, [], forbid=self.exercise.forbid, **request)
        return self.caller(replace(calls_for(calls, cases), memory_mb=None))

    @cached_property
    def is_small(self) -> bool:
        return any(self.trial.case is case for case in self.exercise.probes)

    @cached_property
    def inspection(self) -> Inspection:
        (seen,) = self.ask([self.trial.case], inspect=True) if self.is_small else [None]
        return seen if isinstance(seen, Inspection) else Inspection()

    def found(self, table: str) -> Cause | None:
        return cause_from(self.inspection.findings.get(table))

    @cached_property
    def experiment(self) -> Cause | None:
        """The first small change to the code with which every public case passes."""
        is_stopped = any(isinstance(trial.result, Stopped) for trial in self.trials)
        cases = self.exercise.probes
        is_few = len({repr(case.arguments) for case in cases}) < MIN_CASES
        if self.exercise.form_only or is_stopped or is_few or not self.is_small:
            return None
        wrong = [trial.case for trial in self.trials if trial.miss]
        left = self.survivors(list(range(MAX_EDITS)), [self.trial.case])
        left = self.survivors(list(left), [wrong[-1], cases[len(cases) // 2]])
        left = self.survivors(list(left)[:MAX_SURVIVORS], cases)
        return cause_from(next(iter(left.values()), None))

    def survivors(self, edits: list[int], cases: Sequence[Case]) -> dict[int, Finding]:
        replies = self.ask(cases, edits=edits) if edits else []
        if len(replies) < len(cases) or not all(isinstance(each, list) for each in replies):
            return {}
        return {
            edit: findings[0]
            for edit, *findings in zip(edits, *replies)
            if all(
                isinstance(finding, Finding) and not case.expect.miss(finding.result)
                for case, finding in zip(cases, findings)
            )
        }

    def earlier_steps_are_right(self) -> bool:
        for name, known in calls_for(Calls("", []), self.exercise.probes).stand_ins.items():
            results = self.caller(Calls(name, [arguments for arguments, _ in known]))
            if not same(results, [plain(result) for _, result in known]):
                return False
        return True

    def known_mistake(self) -> Cause | None:
        """Not if an earlier step's own mistake went into the results."""
        mistake = recognize(self.exercise, self.trials)
        if not mistake or (self.found("call") and not self.earlier_steps_are_right()):
            return None
        text = f"Your results match code that {mistake.does}.\n{mistake.question}"
        return Cause(mistake.id, mistake.does, text)

    def candidates(self) -> Iterator[Cause | None]:
        """The most specific first."""
        expect, result = self.trial.case.expect, self.trial.result
        should_raise, crash = isinstance(expect, Raises), self.found("crash")
        wrong_call = self.found("call") if self.exercise.assembles else None
        if not should_raise or isinstance(result, Raised):
            yield self.found("certain")
        if not_started(self.trials):
            yield crash
            return
        if self.inspection.changed and self.experiment and self.experiment.id == "changes-argument":
            yield self.experiment
        yield self.known_mistake()
        if isinstance(result, Raised):
            yield wrong_call or self.found("failed call")
            yield None if should_raise and crash and crash.id == "refuses-valid-input" else crash
        relation = None if isinstance(result, Raised) else relation_cause(self.trials)
        yield self.found("suspect")
        yield relation if relation and relation.id not in SYMPTOMS else None
        yield self.experiment
        if isinstance(expect, Raises):
            yield refusal_cause(expect, result)
        yield wrong_call
        yield relation

    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.trial, next(filter(None, self.candidates()), None), self.inspection)


def diagnose(caller: Caller, exercise: Exercise, trials: Sequence[Trial]) -> Diagnosis:
    """For the trials of a step's public cases, of which at least one is wrong."""
    for trial in trials:
        if trial.miss and isinstance(trial.result, Raised) and (cause := limit_cause(trial.result)):
            return Diagnosis(trial, cause)
    shown = counterexample(trials)
    if isinstance(shown.result, Stopped):
        return Diagnosis(shown, limit_cause(shown.result))
    first = Investigation(caller, exercise, trials, shown).diagnosis()
    crashes = [trial for trial in trials if trial.miss and isinstance(trial.result, Raised)]
    if first.cause or not crashes or isinstance(shown.result, Raised):
        return first
    second = Investigation(caller, exercise, trials, counterexample(crashes)).diagnosis()
    return second if second.cause else first
