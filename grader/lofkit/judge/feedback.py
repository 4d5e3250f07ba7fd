"""Wording a marked submission's feedback, from nothing that could reveal a hidden case."""

import builtins
import contextlib
from dataclasses import dataclass, replace

from lofkit.judge.step import Wrong
from lofkit.judge.student import Failed, Student
from lofkit.judge.suite import Suite
from lofkit.lofcheck.calls import Caller, Calls
from lofkit.lofcheck.diagnose import all_right, probe
from lofkit.lofcheck.exercise import Exercises
from lofkit.lofcheck.feedback import Feedback, explain, headline, own_plot
from lofkit.lofcheck.values import Axes, Raised, Stopped
from lofkit.read.work import Work
from lofkit.run.meter import BudgetExceeded
from lofkit.run.sandbox import Sandbox


@dataclass(frozen=True)
class FeedbackWriter:
    suite: Suite
    exercises: Exercises

    def passes_public_cases(self, name: str, caller: Caller) -> bool:
        """Whether the student's own check would be green for this step."""
        return all_right(probe(caller, self.exercises[name], self.exercises.before(name)))

    def feedback(
        self,
        name: str,
        verdicts: dict[str, Wrong | None],
        pictures: dict[str, str],
        student: Student,
        fresh: Sandbox,
    ) -> Feedback:
        """`fresh` has seen no hidden case, so nothing that it says can reveal one."""
        passed = {group: wrong is None for group, wrong in verdicts.items()}
        marked = Feedback("passed", headline(name, passed), pictures=pictures)
        wrongs = [wrong for wrong in verdicts.values() if wrong]
        return self.diagnose(name, marked, wrongs, student, fresh) if wrongs else marked

    def showcase(self, sandbox: Sandbox, name: str) -> dict[str, str]:
        """The student's own plot of a public case, drawn before any hidden case is sent."""
        case = next(iter(self.exercises[name].cases.values()))[-1]
        if not any(isinstance(argument, Axes) for argument in case.arguments):
            return {}
        return own_plot(sandbox(Calls(name, [case.arguments]))[0])

    def diagnose(
        self, name: str, marked: Feedback, wrongs: list[Wrong], student: Student, fresh: Sandbox
    ) -> Feedback:
        failed, work = replace(marked, state="failed"), fresh.work
        if name in work.syntax_errors:
            return replace(failed, evidence=work.syntax_errors[name])
        if name not in work.started:
            return Feedback("not started", f"{name}: not started.")
        if worded := [wrong for wrong in wrongs if not isinstance(wrong, Failed) and str(wrong)]:
            evidence = "\n".join(dict.fromkeys(map(str, worded)))
            mistake = next((wrong.mistake for wrong in worded if wrong.mistake), "")
            return replace(failed, evidence=evidence, mistake=mistake)
        exercise, earlier = self.exercises[name], self.exercises.before(name)
        help_first = student.needs_help(self.suite.steps[name])
        with contextlib.suppress(BudgetExceeded):
            if not all_right(trials := probe(fresh, exercise, earlier, help_first)):
                public = explain(exercise, trials)
                if public.state == "not started":
                    return replace(failed, evidence=unfinished_text(trials[0].result))
                return replace(public, headline=marked.headline)
        return replace(failed, evidence=hidden_failure(wrongs[0], work))


def unfinished_text(result: Raised) -> str:
    if result.code:
        return f"Your function raised NotImplementedError\n  in your line: {result.code[:200]}"
    return "Running your notebook from top to bottom did not define this function."


def hidden_failure(wrong: Wrong, work: Work) -> str:
    """What can be said of a hidden case: only words that the student's code could not choose."""
    result = wrong.trial.result if isinstance(wrong, Failed) else None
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
