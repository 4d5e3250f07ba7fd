"""A scratch copy of a course, in which an upgrade is built, verified and graded."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lofkit.author.build import build
from lofkit.author.kit import MATERIAL, Files, changes_between, read_files, write_files
from lofkit.author.material import Material
from lofkit.author.verify import verify
from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.grade import carried_over
from lofkit.judge.messages import Job
from lofkit.judge.pool import Pool
from lofkit.judge.step import Step
from lofkit.judge.suite import load_suite_for_author
from lofkit.lofcheck.values import Axes
from lofkit.record.result import Result, load_result
from lofkit.roster.submissions import known_ids
from lofkit.run.support import best_confinement, with_fallback

FOR_THE_TEXT = {"HANDOUTS", "PROSE", "WRONG_WORDS"}  # a suite's constants that go with a lab's text


def built_entries(course: Course) -> list[str]:
    labs = course.labs()
    folders = [f"{folder}/{lab.name}" for lab in labs for folder in ("source", "release")]
    files = [(f"standalone/{lab.notebook}", f"personal/{lab.name}.json") for lab in labs]
    return [*folders, *(name for pair in files for name in pair)]


def lab_files(course: Course) -> Files:
    """All that an upgrade may change."""
    return read_files(course.root, *MATERIAL, *built_entries(course))


@dataclass(frozen=True)
class StepTerms:
    """What students were promised of a step. The test of a typed answer is its only definition."""

    points: dict[str, float]
    rules: set[tuple[object, ...]]
    is_typed_answer: bool


@dataclass(frozen=True)
class Terms:
    steps: dict[str, StepTerms]
    tests: dict[str, set[str]]  # the names of each step's functions
    handouts: dict[str, bytes]
    constants: set[str]


def rules_of(step: Step) -> set[tuple[object, ...]]:
    """What it may call and use, and how its public cases are posed and judged."""
    rules: set[tuple[object, ...]] = {("limits", step.memory_mb, step.patience)}
    rules |= {("forbids", name) for name in step.forbid}
    rules |= {("builds on", earlier.name) for earlier in step.builds_on}
    for case in (step.case(scene) for group in step.groups.values() for scene in group.public):
        axes = [each for each in case.arguments if isinstance(each, Axes)]
        tolerance = repr(getattr(case.expect, "tolerance", None))
        rules.add((type(case.expect).__name__, tolerance, case.memory_mb, case.patience, *axes))
    return rules


def read_terms(lab: Lab) -> Terms:
    with load_suite_for_author(lab.suite) as suite:
        steps = {
            name: StepTerms(suite.points(name), rules_of(step), step.form_only)
            for name, step in suite.steps.items()
        }
        tests = {
            name: {each.item.originalname for each in suite.items if each.step.name == name}
            for name in steps
        }
        handouts = {name: make() for name, make in suite.handouts.items()}
        return Terms(steps, tests, handouts, FOR_THE_TEXT & vars(suite.items[0].item.module).keys())


@dataclass(frozen=True)
class Trial:
    real: Course
    course: Course
    notes: dict[str, list[str]] = field(default_factory=dict)  # from each lab's last build

    def put(self, material: Files) -> None:
        root = self.course.root
        write_files(root, changes_between(read_files(root, *MATERIAL), material))

    def build(self, name: str) -> None:
        """From the real course's built files, so that nothing is left of an earlier attempt."""
        entries = built_entries(self.real)
        entries = [entry for entry in entries if Path(entry).stem == name]
        now, real = (read_files(each.root, *entries) for each in (self.course, self.real))
        write_files(self.course.root, changes_between(now, real))
        self.notes[name] = []
        build(self.course.lab(name), gradebook=False, say=self.notes[name].append)

    def problems(self, name: str) -> list[str]:
        """Build a lab, and say what `lofkit verify` would."""
        self.build(name)
        course = self.course.confined_by(best_confinement())
        material = Material(course.solutions, course.suites, course.root / "release", course)
        return verify(course.lab(name), material)[0]

    def regrade(self, name: str) -> list[tuple[Result, Result]]:
        """Each stored result, and the one that would replace it."""
        lab = self.real.lab(name)
        stored = {s: result for s in lab.students() if (result := load_result(lab.result(s)))}
        course = self.course.confined_by(with_fallback(self.course.settings.confinement))
        ids = known_ids(lab) or {}
        with Pool(course.lab(name), [Job(student, ids.get(student)) for student in stored]) as pool:
            results = sorted(pool, key=lambda result: result.student)
        for result in results:
            if result.fault and not stored[result.student].fault:
                raise UserError(f"Nothing was changed, as {name} failed to grade. {result.reason}")
        return [(stored[r.student], carried_over(r, stored[r.student])) for r in results]

    def stricter_steps(self, name: str) -> set[str]:
        """The steps in which some student would fail a group that they have passed."""

        def groups(result: Result, passed: bool) -> set[tuple[str, str]]:
            return {(s.name, g.name) for s in result.steps for g in s.groups if g.passed == passed}

        self.build(name)
        pairs = [(old, new) for old, new in self.regrade(name) if old.work == new.work]
        return {step for old, new in pairs for step, _ in groups(old, True) & groups(new, False)}


@contextlib.contextmanager
def trial_of(course: Course) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        write_files(root, lab_files(course) | read_files(course.root, "lofkit.toml"))
        (root / "submitted").symlink_to(course.root / "submitted")
        yield Trial(course, Course.open(root))
