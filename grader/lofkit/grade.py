"""Grading a lab: what `lofkit grade` and `nbgrader autograde` both do."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lofkit.built import require_built
from lofkit.course import Lab
from lofkit.judge.messages import Job
from lofkit.judge.pool import Pool
from lofkit.record.fingerprint import Fingerprints
from lofkit.record.result import Result, load_result
from lofkit.run.support import PROTECTIONS, with_fallback

BATCH = 50
Progress = Callable[[Iterable[Result], int], Iterable[Result]]


@dataclass(frozen=True)
class Run:
    """`judged` maps those who were graded anew to their earlier result.

    `open_reasons` say what waits for the instructor: not a resolved review, nor hand-marked work.
    """

    lab: Lab
    results: dict[str, Result]
    judged: dict[str, Result | None]
    open_reasons: dict[str, str]

    @property
    def has_faults(self) -> bool:
        return any(result.fault for result in self.results.values())

    def summary(self) -> str:
        reasons: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        counts: Counter[str] = Counter()
        for student, result in sorted(self.results.items()):
            reason = self.open_reasons[student]
            status = ("review" if result.steps else "ungraded") if reason else "graded"
            counts[status] += 1
            if reason:
                reasons[status, reason].append(student)
        statuses = ", ".join(f"{counts[each]} {each}" for each in ("graded", "review", "ungraded"))
        kept = len(self.results) - len(self.judged)
        lines = [f"{self.lab.name}: {statuses} ({len(self.judged)} run now, {kept} unchanged)."]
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
    fingerprints = Fingerprints(lab)
    results = {student: load_result(lab.result(student)) for student in lab.students()}
    return {s: r if r and fingerprints.is_valid(r) else None for s, r in results.items()}


def with_duplicate_ids(results: dict[str, Result]) -> Iterator[Result]:
    """Each result, with the classmates who made the same claim."""
    claimants = defaultdict(list)
    for student, result in results.items():
        for claim in result.claims.items():
            claimants[claim].append(student)
    for student, result in results.items():
        sharing = {other for claim in result.claims.items() for other in claimants[claim][:11]}
        yield replace(result, duplicate_ids=sorted(sharing - {student}))


def carried_over(new: Result, old: Result | None) -> Result:
    """Keep what a new result does not know yet, or could not read."""
    if old is None:
        return new
    new = replace(new, duplicate_ids=old.duplicate_ids)
    if new.work == old.work and old.copied is None:  # an upgrade reopens no finished work
        new = replace(new, copied=None)
    if new.work == old.work and new.fault:  # which may come before the answers are read
        new = replace(new, cells=old.cells, old_prompts=old.old_prompts)
    return new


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
    lab = lab.course.confined_by(with_fallback(lab.course.settings.confinement)).lab(lab.name)
    with lab.course.lock():
        fingerprints = Fingerprints(lab)
        stored = {s: result for s in lab.students() if (result := load_result(lab.result(s)))}
        chosen = lab.students() if students is None else students
        todo = {
            s: stored.get(s) for s in chosen if force or not fingerprints.is_final(stored.get(s))
        }
        with Pool(lab, [Job(student, fingerprints.own_ids(student)) for student in todo]) as pool:
            # nbgrader takes a second to import, which the judges spend starting up.
            from lofkit.record.store import open_store

            with open_store(lab, stored, overrides) as store:
                for batch in batches(map(fingerprints.sign, progress(pool, len(todo)))):
                    store.save([carried_over(new, todo[new.student]) for new in batch])
                # Unchanged work may still have a new time, or share its id with new work.
                unsaved = set(chosen).difference(todo)
                final = with_duplicate_ids(stored)
                rest = [r for r in final if r.student in unsaved or r != stored[r.student]]
                for batch in batches(rest):
                    store.save(batch)
    return Run(
        lab, {student: stored[student] for student in chosen}, todo, store.recorder.open_reasons
    )
