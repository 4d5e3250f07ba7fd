"""Judging one submission: marks from the hidden suite, then feedback from the public cases."""

import json
from dataclasses import dataclass
from functools import cached_property

from lofkit.built import not_built
from lofkit.course import Lab
from lofkit.judge.feedback import FeedbackWriter
from lofkit.judge.student import Student
from lofkit.judge.suite import Suite, SuiteFault
from lofkit.lofcheck.exercise import Exercises
from lofkit.read.submission import read_notebook
from lofkit.read.work import Template, Work, load_template
from lofkit.record.result import GroupMark, Result, StepMark
from lofkit.run.forkserver import ForkServer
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
        steps, writer = self.template.steps, FeedbackWriter(self.suite, self.exercises)
        with Sandbox(self.server, work, steps) as sandbox:
            plots = {name: writer.showcase(sandbox, name) for name in steps if name in work.started}
            student = Student(sandbox, self.lab.course.settings.seed, work.started)
            verdicts = self.suite.mark(student)
        marks = []
        with Sandbox(self.server, work, steps) as fresh:
            for name in steps:
                passed = {group: wrong is None for group, wrong in verdicts[name].items()}
                feedback = writer.feedback(
                    name, verdicts[name], plots.get(name, {}), student, fresh
                )
                points = self.suite.points(name)
                groups = [GroupMark(group, points[group], ok) for group, ok in passed.items()]
                marks.append(StepMark(name, groups, feedback))
        notes = [*work.notes, *concerns(sandbox, bool(student.lost & work.started))]
        return Result("", "", "", marks, notes, work.cells, claims=student.claims)


def require_built_points(lab: Lab, suite: Suite, exercises: Exercises) -> None:
    built = {name: exercises[name].points for name in exercises.names}
    if built != {name: suite.points(name) for name in suite.steps}:
        raise not_built(lab, f"The steps or points in {lab.suite} have changed")


def concerns(sandbox: Sandbox, lost_marks: bool) -> list[str]:
    """Reasons for an instructor to look, from what the code did."""
    notes = [f"The code {text}." for kind, text in SIGHTINGS.items() if kind in sandbox.seen]
    kinds = {error.kind for error in sandbox.errors}
    if lost_marks and sandbox.stalled:
        notes.append("The wall clock stopped some code. If the machine was busy, grade again.")
    if lost_marks and "ModuleNotFoundError" in kinds:
        notes.append("The code imports a package that is not installed on the grading machine.")
    return notes
