"""Grading one submission: read it, mark it by the hidden suite, then explain what it lost."""

import contextlib
import json
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from lofkit.built import not_built
from lofkit.course import Lab
from lofkit.judge.feedback import FeedbackWriter
from lofkit.judge.personal import SOLUTION_IDS, use_data
from lofkit.judge.review import Concern, concerns, contradiction
from lofkit.judge.student import Student
from lofkit.judge.suite import Failures, Suite, SuiteFault
from lofkit.lofcheck.exercise import Exercises
from lofkit.read.copying import SolutionTraces
from lofkit.read.dependencies import Dependencies, as_at_check, without_scratch
from lofkit.read.gather import digest
from lofkit.read.submission import read_notebook, read_submission
from lofkit.read.work import Statement, Template, Unreadable, Work, load_template
from lofkit.record.result import GroupMark, Result, StepMark
from lofkit.run.forkserver import ForkServer
from lofkit.run.meter import BudgetExceeded, Meter
from lofkit.run.readable import folder_of
from lofkit.run.sandbox import History, Sandbox

Program = tuple[Statement, ...]


@dataclass(frozen=True)
class SubmissionGrader:
    lab: Lab
    suite: Suite
    server: ForkServer

    def __post_init__(self) -> None:
        use_data(self.suite.steps, self.exercises.personal)

    @cached_property
    def template(self) -> Template:
        return load_template(self.lab.release)

    @cached_property
    def exercises(self) -> Exercises:
        return Exercises(self.lab.source / "lofcheck.json")

    @cached_property
    def writer(self) -> FeedbackWriter:
        return FeedbackWriter(self.suite, self.exercises)

    @cached_property
    def traces(self) -> SolutionTraces:
        """Of the course's solution and of the kit's public one, which may differ by now."""
        files = (self.lab.master, folder_of("lofkit.solutions") / self.lab.master.name)
        texts = [path.read_text(encoding="utf-8-sig") for path in files if path.is_file()]
        hints = [hint for name in self.exercises.names for hint in self.exercises[name].hints]
        cells = [cell["source"] for cell in self.template.notebook["cells"]]
        return SolutionTraces.of(texts, "\n".join([*cells, *hints]))

    def calibrate(self) -> None:
        """Marks mean something only if the solution earns all of them and the stubs none."""
        require_built_points(self.lab, self.suite, self.exercises)
        solution = json.loads((self.lab.source / self.lab.notebook).read_bytes())
        for step in self.judge(read_notebook(solution, self.template), SOLUTION_IDS).steps:
            if step.score != step.points:
                fault = f"the solution's {step.name} does not earn full marks"
                raise SuiteFault(fault, step.feedback.evidence)
        for step in self.judge(read_notebook(self.template.notebook, self.template)).steps:
            if step.score:
                raise SuiteFault(f"the untouched stub of {step.name} earns marks")

    def grade(self, student: str, own_ids: frozenset[str] | None) -> Result:
        """The result for what is in a student's folder, be it marks or the reason for none."""
        folder = self.lab.submitted(student)
        result = Result(student, digest(folder), "")
        try:
            work = read_submission(folder, self.template, self.server.limits)
            copied = self.traces.found_in(work.cells)
            result = replace(result, cells=work.cells, old_prompts=work.old_prompts, copied=copied)
            return self.judge(work, own_ids, result)
        except Unreadable as reason:
            return replace(result, notes=[str(reason)])
        except BudgetExceeded as limit:
            advice = "Raise that in lofkit.toml and grade again, or mark by hand."
            note = f"The code used up its time ({limit}). {advice}"
            return replace(result, notes=[note])
        except SuiteFault as fault:
            return replace(result, notes=[fault.note(self.lab)], fault=True)

    def judge(
        self, work: Work, own_ids: frozenset[str] | None = None, base: Result | None = None
    ) -> Result:
        """Run and mark the work. `base` supplies the fields that do not come from that."""
        steps, history = self.template.steps, History()
        if any("my_data" in each.uses for each in work.statements):
            work = replace(work, personal=self.exercises.personal)
        with Sandbox(self.server, work, steps, history) as sandbox:
            started = [name for name in steps if name in work.started]
            plots = {name: self.writer.showcase(sandbox, name) for name in started}
            seed = self.lab.course.settings.seed
            student = Student(sandbox, seed, work.started, own_ids=own_ids)
            failures = self.suite.mark(student)
        dependencies = Dependencies(work.statements if student.lost else [])
        marks: dict[str, StepMark] = {}
        found: list[Concern] = []
        programs = self.retry_lost_steps(student, failures, sandbox, dependencies)
        meter = Meter(self.server.limits, self.server.scratch)
        for program, names in programs.items():
            # A new worker has seen no hidden case, so nothing that it says can reveal one.
            with Sandbox(self.server, work, steps, history, program, meter) as fresh:
                for name in names:
                    marks[name] = self.step_mark(name, failures, plots, fresh)
                    if any(failures[name].values()):
                        found += concerns(name, sandbox, dependencies)
                        found += self.contradictions(name, fresh)
        return replace(
            base or Result("", "", "", cells=work.cells),
            steps=[marks[name] for name in steps],
            notes=list(
                dict.fromkeys([*work.notes, *student.notes, *(c.for_instructor for c in found)])
            ),
            student_notes=[*work.notes, *dict.fromkeys(each.for_student for each in found)],
            provisional=any(each.is_transient for each in found),
            claims=student.claims,
        )

    def retry_lost_steps(
        self, student: Student, failures: Failures, first: Sandbox, dependencies: Dependencies
    ) -> dict[Program, list[str]]:
        """Give each lost step its best result: as at its check, at the end, or without scratch.

        Returns the steps by the statements that gave their result.
        """
        work, everything = first.work, tuple(first.work.statements)
        lost = [name for name in first.steps if name in student.lost & work.started]
        essentials = tuple(without_scratch(work, dependencies) or ()) if lost else ()
        retries = [(tuple(as_at_check(work, name, dependencies) or ()), [name]) for name in lost]
        chosen = dict.fromkeys(first.steps, everything)
        meter = Meter(self.server.limits, self.server.scratch)
        for program, names in [*retries, (essentials, lost)]:
            with (
                Sandbox(self.server, work, first.steps, first.history, program, meter) as sandbox,
                contextlib.suppress(BudgetExceeded),
            ):
                for name in (name for name in names if program and any(failures[name].values())):
                    again = replace(student, caller=sandbox, lost=student.lost - {name})
                    new = self.suite.mark(again, only=name)
                    gain = self.score(name, new) - self.score(name, failures)
                    # On a tie, feedback should tell of what the student saw at the check.
                    if gain > 0 or (gain == 0 and program is not essentials):
                        failures[name], chosen[name] = new[name], program
        by_program = defaultdict(list)
        for name, program in chosen.items():
            by_program[program].append(name)
        return by_program

    def score(self, name: str, failures: Failures) -> float:
        points = self.suite.points(name)
        return sum(points[group] for group, wrong in failures[name].items() if not wrong)

    def step_mark(
        self,
        name: str,
        failures: Failures,
        plots: dict[str, dict[str, str]],
        fresh: Sandbox,
    ) -> StepMark:
        points = self.suite.points(name)
        groups = [
            GroupMark(each, points[each], not wrong) for each, wrong in failures[name].items()
        ]
        feedback = self.writer.feedback(name, failures[name], plots.get(name, {}), fresh)
        return StepMark(name, groups, feedback)

    def contradictions(self, name: str, fresh: Sandbox) -> list[Concern]:
        if (check := fresh.work.passed_checks.get(name)) is None:
            return []
        with contextlib.suppress(BudgetExceeded):
            if self.writer.passes_public_cases(name, fresh):
                return []
        return [contradiction(check)]


def require_built_points(lab: Lab, suite: Suite, exercises: Exercises) -> None:
    built = {name: exercises[name].points for name in exercises.names}
    if built != {name: suite.points(name) for name in suite.steps}:
        raise not_built(lab, f"The steps or points in {lab.suite} have changed")
