"""Judging one submission: marks from the hidden suite, then feedback from the public cases."""

import builtins
import contextlib
import json
from dataclasses import dataclass, replace
from functools import cached_property

from lofkit.built import not_built
from lofkit.course import Lab
from lofkit.judge.step import Wrong
from lofkit.judge.student import Failed, Student
from lofkit.judge.suite import Suite, SuiteFault
from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.diagnose import all_right, probe
from lofkit.lofcheck.exercise import Exercises
from lofkit.lofcheck.feedback import Feedback, explain, headline, own_plot
from lofkit.lofcheck.values import Axes, Raised, Stopped
from lofkit.read.submission import read_notebook
from lofkit.read.work import Template, Work, load_template
from lofkit.record.result import GroupMark, Result, StepMark
from lofkit.run.forkserver import ForkServer
from lofkit.run.meter import BudgetExceeded
from lofkit.run.sandbox import Sandbox
from lofkit.run.watch import SIGHTINGS


@dataclass(frozen=True)
class SubmissionGrader:
    lab: Lab
    suite: Suite
    server: ForkServer

    @cached_property
    def template(self) -> Template:
        return load_template(self.lab.release)

    @cached_property
    def exercises(self) -> Exercises:
        return Exercises(self.lab.source / "lofcheck.json")

    def calibrate(self) -> None:
        """Marks mean something only if the solution earns all of them and the stubs none."""
        require_built_points(self.lab, self.suite, self.exercises)
        solution = json.loads((self.lab.source / self.lab.notebook).read_bytes())
        for step in self.judge(read_notebook(solution, self.template)).steps:
            if step.score != step.points:
                fault = f"the solution's {step.name} does not earn full marks"
                raise SuiteFault(fault, step.feedback.evidence)
        for step in self.judge(read_notebook(self.template.notebook, self.template)).steps:
            if step.score:
                raise SuiteFault(f"the untouched stub of {step.name} earns marks")

    def judge(self, work: Work) -> Result:
        """The result, not yet signed with a student and digests."""
        steps = self.template.steps
        with Sandbox(self.server, work, steps) as sandbox:
            plots = {name: self.showcase(sandbox, name) for name in steps if name in work.started}
            student = Student(sandbox, self.lab.course.settings.seed, work.started)
            verdicts = self.suite.mark(student)
        marks = []
        # A new worker has seen no hidden case, so nothing that it says can reveal one.
        with Sandbox(self.server, work, steps) as fresh:
            for name in steps:
                passed = {group: wrong is None for group, wrong in verdicts[name].items()}
                feedback = Feedback("passed", headline(name, passed), pictures=plots.get(name, {}))
                if wrongs := [wrong for wrong in verdicts[name].values() if wrong]:
                    feedback = self.diagnose(name, feedback, wrongs, student, fresh)
                points = self.suite.points(name)
                groups = [GroupMark(group, points[group], ok) for group, ok in passed.items()]
                marks.append(StepMark(name, groups, feedback))
        notes = [*work.notes, *concerns(sandbox, bool(student.lost & work.started))]
        return Result("", "", "", marks, notes, work.cells, claims=student.claims)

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


def require_built_points(lab: Lab, suite: Suite, exercises: Exercises) -> None:
    built = {name: exercises[name].points for name in exercises.names}
    if built != {name: suite.points(name) for name in suite.steps}:
        raise not_built(lab, f"The steps or points in {lab.suite} have changed")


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


def concerns(sandbox: Sandbox, lost_marks: bool) -> list[str]:
    """Reasons for an instructor to look, from what the code did."""
    notes = [f"The code {text}." for kind, text in SIGHTINGS.items() if kind in sandbox.seen]
    kinds = {error.kind for error in sandbox.errors}
    if lost_marks and sandbox.stalled:
        notes.append("The wall clock stopped some code. If the machine was busy, grade again.")
    if lost_marks and "ModuleNotFoundError" in kinds:
        notes.append("The code imports a package that is not installed on the grading machine.")
    return notes
