"""Wording a marked submission's feedback, from nothing that could reveal a hidden case."""

import builtins
import contextlib
import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from lofkit.judge.step import Wrong
from lofkit.judge.student import Failed
from lofkit.judge.suite import Suite
from lofkit.lofcheck.calls import Caller, Calls
from lofkit.lofcheck.causes import limit_cause
from lofkit.lofcheck.exercise import Exercise, Exercises
from lofkit.lofcheck.feedback import Feedback, explain, headline, own_plot, sketch_of
from lofkit.lofcheck.rules.rule import Cause
from lofkit.lofcheck.trials import all_right, probe
from lofkit.lofcheck.values import FORBIDDEN_CALL, Axes, Raised, Stopped
from lofkit.read.work import Work
from lofkit.run.meter import BudgetExceeded
from lofkit.run.sandbox import Sandbox


@dataclass(frozen=True)
class FeedbackWriter:
    suite: Suite
    exercises: Exercises

    def passes_public_cases(self, name: str, caller: Caller) -> bool:
        """Whether the student's own check would be green for this step."""
        return all_right(probe(caller, self.exercises[name]))

    def feedback(
        self,
        name: str,
        verdicts: dict[str, Wrong | None],
        pictures: dict[str, str],
        fresh: Sandbox,
    ) -> Feedback:
        """`fresh` has seen no hidden case, so nothing that it says can reveal one."""
        passed = {group: wrong is None for group, wrong in verdicts.items()}
        marked = Feedback("passed", headline(name, passed), pictures=pictures)
        wrongs = [wrong for wrong in verdicts.values() if wrong]
        return self.diagnose(name, marked, wrongs, fresh) if wrongs else marked

    def showcase(self, sandbox: Sandbox, name: str) -> dict[str, str]:
        """The student's own plot of a public case, drawn before any hidden case is sent."""
        case = next(iter(self.exercises[name].cases.values()))[-1]
        if not any(isinstance(argument, Axes) for argument in case.arguments):
            return {}
        return own_plot(sandbox(Calls(name, [case.arguments]))[0])

    def diagnose(
        self, name: str, marked: Feedback, wrongs: list[Wrong], fresh: Sandbox
    ) -> Feedback:
        failed, work = replace(marked, state="failed"), fresh.work
        if name in work.syntax_errors:
            return replace(failed, evidence=work.syntax_errors[name])
        if name not in work.started:
            return not_started(name, work, self.exercises.names)
        if worded := [wrong for wrong in wrongs if not isinstance(wrong, Failed) and str(wrong)]:
            return self.in_suites_words(name, failed, worded)
        exercise = self.exercises[name]
        with contextlib.suppress(BudgetExceeded):
            if not all_right(trials := probe(fresh, exercise)):
                public = explain(exercise, trials, fresh)
                if public.state == "not started":
                    return replace(failed, evidence=unfinished_text(trials[0].result))
                if public.mistake in ("undefined-name", "missing-import"):
                    public = with_cause(public, passed_over(public, fresh))
                evidence = redefinition(name, work) + public.evidence
                return replace(public, headline=marked.headline, evidence=evidence)
        result = wrongs[0].trial.result if isinstance(wrongs[0], Failed) else None
        failed = replace(failed, evidence=hidden_failure(result, work, exercise))
        return with_cause(failed, limit_cause(result))

    def in_suites_words(self, name: str, failed: Feedback, wrongs: list[Wrong]) -> Feedback:
        named = next((wrong for wrong in wrongs if wrong.mistake), wrongs[0])
        known = {each.id: each.does for each in self.suite.steps[name].mistakes}
        sketches = (sketch_of(wrong.case, wrong.row) for wrong in wrongs if wrong.case)
        return replace(
            failed,
            evidence="\n".join(dict.fromkeys(map(str, wrongs))),
            mistake=named.mistake,
            cause=named.does or known.get(named.mistake, ""),
            pictures={**failed.pictures, **next(sketches, {})},
        )


def with_cause(feedback: Feedback, cause: Cause | None) -> Feedback:
    if cause is None:
        return feedback
    return replace(feedback, advice=cause.text, mistake=cause.id, cause=cause.does)


def passed_over(public: Feedback, sandbox: Sandbox) -> Cause | None:
    """A name is undefined because the statement that should define it did not run to its end."""
    undefined = set(re.findall(r"name '(\w+)' is not defined", public.evidence))
    for statement in (*sandbox.work.broken, *sandbox.statements):
        if not (statement.binds & undefined or statement.star_import):
            continue
        line = statement.text.strip().partition("\n")[0][:200]
        text = f"This should define it, but did not run to its end:\n  {line}\n"
        does = "relies on a statement that fails"
        if statement.error:
            return Cause("failed-statement", does, statement.error)
        if stop := sandbox.history.stopped.get(statement):
            return Cause("failed-statement", does, f"{text}It {stop}.")
        for error in sandbox.errors.get(statement, ()):
            cause = limit_cause(error) or Cause("failed-statement", does, "")
            words = cause.text or f"It raised {error.kind[:40]}: {error.message[:300]}"
            return replace(cause, text=text + words)
    return None


def not_started(name: str, work: Work, steps: Iterable[str]) -> Feedback:
    declared = {each for s in work.statements if s.text.startswith("def ") for each in s.binds}
    near = difflib.get_close_matches(name, sorted(declared.difference(steps)), 1, 0.85)
    advice = f"Your code defines `{near[0]}`. Only the name `{name}` is graded." if near else ""
    return Feedback("not started", f"{name}: not started.", advice=advice)


def redefinition(name: str, work: Work) -> str:
    count = sum(name in each.binds and each.is_declaration for each in work.statements)
    return f"Your work defines {name} {count} times. The last one counts.\n" * (count > 1)


def unfinished_text(result: Raised) -> str:
    if result.code:
        return f"Your function raised NotImplementedError\n  in your line: {result.code[:200]}"
    return "Running your notebook from top to bottom did not define this function."


def hidden_failure(result: Any, work: Work, exercise: Exercise) -> str:
    """What can be said of a hidden case: only words that the student's code could not choose."""
    if isinstance(result, Raised) and result.kind == FORBIDDEN_CALL:
        called = f"`{result.message}`" if result.message in exercise.forbid else "something"
        return f"On a hidden case your function calls {called}, which this step may not use."
    if isinstance(result, Stopped):
        return f"On a hidden case your function {result.reason}."
    if isinstance(result, Raised) and result.kind in vars(builtins):
        lines = {line.strip() for each in work.statements for line in each.source.splitlines()}
        line = f"\n  in your line: {result.code}" if result.code and result.code in lines else ""
        return f"On a hidden case your function raised {result.kind}{line}"
    return (
        "The public cases pass, but a hidden one does not. Hidden cases follow the same rules "
        "on more points. Does your code rely on the size or the values of the examples?"
    )
