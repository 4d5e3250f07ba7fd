"""Grading a lab: what `lofkit grade` and `nbgrader autograde` both do."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lofkit.built import require_built
from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.judge.pool import Pool
from lofkit.read.submission import digest
from lofkit.read.work import load_template
from lofkit.record.fingerprint import course_digest, grader_digest
from lofkit.record.notebook import graded_notebook
from lofkit.record.result import Result, load_result, save_result
from lofkit.run.confine import PROTECTIONS
from lofkit.timestamps import copy_exchange_files

BATCH = 50
Progress = Callable[[Iterable[Result], int], Iterable[Result]]


@dataclass(frozen=True)
class Run:
    """`judged` maps those who were graded anew to their earlier result."""

    lab: Lab
    results: dict[str, Result]
    judged: dict[str, Result | None]

    @property
    def has_faults(self) -> bool:
        return any(result.fault for result in self.results.values())

    def summary(self) -> str:
        counts = Counter(result.status for result in self.results.values())
        statuses = ", ".join(f"{counts[each]} {each}" for each in ("graded", "review", "ungraded"))
        kept = len(self.results) - len(self.judged)
        lines = [f"{self.lab.name}: {statuses} ({len(self.judged)} run now, {kept} unchanged)."]
        reasons = defaultdict(list)
        for student, result in sorted(self.results.items()):
            if result.reason:
                reasons[result.status, result.reason].append(student)
        for (status, reason), students in sorted(reasons.items()):
            lines.append(f"  {status}: {', '.join(students)}\n      {reason}")
        moves = [
            f"  {student}: {score_text(old)} -> {score_text(self.results[student])}"
            for student, old in sorted(self.judged.items())
            if old and old.score != self.results[student].score
        ]
        lines += ["Marks that moved:", *moves] if moves else []
        if self.judged:
            lines.append(f"Protection: {PROTECTIONS[self.lab.course.settings.confinement]}.")
        # A reason may quote a file's name, which must not steer the terminal.
        return "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n".join(lines))


def score_text(result: Result) -> str:
    return "ungraded" if result.score is None else f"{result.score:g}"


def current_results(lab: Lab) -> dict[str, Result | None]:
    """Each student's result, or None if the work, the suite or a limit has changed since."""
    require_built(lab)
    grader = course_digest(lab)
    results = {student: load_result(lab.result(student)) for student in lab.students()}
    return {
        student: result if is_current(lab, result, grader) else None
        for student, result in results.items()
    }


def is_current(lab: Lab, result: Result | None, grader: str) -> bool:
    if result is None or not result.grader.startswith(grader):
        return False
    return result.work == digest(lab.submitted(result.student))


def with_twins(results: dict[str, Result]) -> Iterator[Result]:
    """Each result, with the classmates who made the same claim."""
    claimants = defaultdict(list)
    for student, result in results.items():
        for claim in result.claims.items():
            claimants[claim].append(student)
    for student, result in results.items():
        sharing = {other for claim in result.claims.items() for other in claimants[claim][:11]}
        yield replace(result, twins=sorted(sharing - {student}))


def succeeding(new: Result, old: Result | None, grader: str) -> Result:
    """A new result, signed, with what still holds of the old one."""
    new = replace(new, grader=grader, twins=old.twins if old else [])
    # A fault may come before the work is read. Its answers have not changed for that.
    return replace(new, cells=old.cells) if old and new.fault and new.work == old.work else new


def batches(results: Iterable[Result]) -> Iterator[list[Result]]:
    rest = iter(results)
    return iter(lambda: list(itertools.islice(rest, BATCH)), [])


def grade(
    lab: Lab,
    students: Sequence[str] | None = None,
    *,
    force: bool = False,
    progress: Progress = lambda results, total: results,
    overrides: Any = None,
) -> Run:
    """Grade what changed. `overrides` is nbgrader configuration from its command line."""
    require_built(lab)
    with lab.course.lock():
        grader, template = grader_digest(lab), load_template(lab.release)
        everyone = lab.students()
        stored = {s: result for s in everyone if (result := load_result(lab.result(s)))}
        chosen = everyone if students is None else students
        todo = [
            student
            for student in chosen
            if force or not is_current(lab, stored.get(student), grader) or stored[student].fault
        ]
        judged = {student: stored.get(student) for student in todo}
        with Pool(lab, todo) as pool:
            # nbgrader takes a second to import, which the judges spend starting up.
            from lofkit.record import gradebook

            config = gradebook.nbgrader_config(lab.course)
            config.merge(overrides or {})
            with gradebook.open_gradebook(lab.course, config) as book:
                recorder = gradebook.Recorder(book, config, lab, template)

                def record(results: list[Result]) -> None:
                    """The result file comes last: until it is written, a rerun redoes it all."""
                    recorder.record(
                        [gradebook.ResultChange(r, stored.get(r.student)) for r in results]
                    )
                    for result in results:
                        notebook = lab.autograded(result.student)
                        if result != stored.get(result.student) or not notebook.exists():
                            write_atomically(notebook, graded_notebook(template, result))
                            save_result(lab.result(result.student), result)
                        copy_exchange_files(lab.submitted(result.student), notebook.parent)
                        stored[result.student] = result

                for batch in batches(progress(pool, len(todo))):
                    record([succeeding(r, stored.get(r.student), grader) for r in batch])
                unrecorded = set(chosen) - set(todo)
                rest = [
                    r
                    for r in with_twins(stored)
                    if r.student in unrecorded or r != stored[r.student]
                ]
                for batch in batches(rest):
                    record(batch)
    return Run(lab, {student: stored[student] for student in chosen}, judged)
