"""`lofkit report`: one page that tells the lecturer what to teach again."""

import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.lofcheck.exercise import Exercises
from lofkit.lofcheck.feedback import Feedback
from lofkit.pages.render import page_path, render
from lofkit.record.result import StepMark
from lofkit.term.grades import StudentGrade, student_grades

BINS = 10

Attempts = list[tuple[StudentGrade, StepMark]]


@dataclass(frozen=True)
class Distribution:
    """`counts` are of scores in equal parts of 0 to `maximum`; the last takes its upper end too."""

    title: str
    maximum: float
    median: float
    mean: float
    counts: list[int]


@dataclass(frozen=True)
class StepRates:
    """Shares of the graded students, from 0 to 1."""

    name: str
    passed: float
    not_started: float
    groups: dict[str, float]


@dataclass(frozen=True)
class Trouble:
    """Who made one `mistake` in a step. If it is empty, they failed in ways that no suite names."""

    step: str
    mistake: str
    does: str
    example: Feedback
    students: list[StudentGrade]


def write_report(lab: Lab) -> str:
    everyone = student_grades(lab)
    if not any(each.result for each in everyone):
        raise UserError(f"Nothing is graded yet. Run `lofkit grade {lab.name}` first.")
    path = lab.course.root / "reports" / f"{lab.name}.html"
    graded = [each for each in everyone if each.marks]
    steps, exercises = attempts_by_step(graded), Exercises(lab.source / "lofcheck.json")
    pages = {each.id: page_path(lab, each.id) for each in everyone}
    report = render(
        "report.html",
        lab=lab.name,
        everyone=everyone,
        graded=graded,
        statuses=Counter(each.status for each in everyone),
        distribution=distribution(graded, exercises.names) if graded else None,
        rates=[step_rates(name, attempts) for name, attempts in steps.items()],
        troubles=ranked_troubles(steps, exercises),
        unmarked=unmarked_by_question(graded),
        links={
            id: os.path.relpath(page, path.parent) for id, page in pages.items() if page.exists()
        },
    )
    write_atomically(path, report)
    return f"Wrote {path}"


def attempts_by_step(graded: Sequence[StudentGrade]) -> dict[str, Attempts]:
    steps: defaultdict[str, Attempts] = defaultdict(list)
    for standing in graded:
        assert standing.result
        for step in standing.result.steps:
            steps[step.name].append((standing, step))
    return steps


def unmarked_by_question(graded: Sequence[StudentGrade]) -> dict[str, list[StudentGrade]]:
    """An answer that changed after it was marked needs marking again."""
    waiting: defaultdict[str, list[StudentGrade]] = defaultdict(list)
    for standing in graded:
        for question in (*standing.unmarked, *standing.outdated):
            waiting[question].append(standing)
    return waiting


def distribution(graded: Sequence[StudentGrade], steps: Sequence[str]) -> Distribution:
    """Of the steps alone until all is marked, since part-marked scores do not compare."""
    if any(each.unmarked for each in graded):
        title = "Marks for the code"
        scores = [sum(each.marks[step] or 0.0 for step in steps) for each in graded]
        maximum = sum(graded[0].maxima[step] for step in steps)
    else:
        title, scores = "Final scores", [each.score or 0.0 for each in graded]
        maximum = graded[0].maximum
    bins = Counter(min(int(round(BINS * s / (maximum or 1), 6)), BINS - 1) for s in scores)
    counts = [bins[index] for index in range(BINS)]
    return Distribution(title, maximum, statistics.median(scores), statistics.fmean(scores), counts)


def step_rates(name: str, attempts: Attempts) -> StepRates:
    marks = [mark for _, mark in attempts]
    groups: defaultdict[str, list[bool]] = defaultdict(list)
    for mark in marks:
        for group in mark.groups:
            groups[group.name].append(group.passed)
    return StepRates(
        name,
        statistics.fmean(all(group.passed for group in mark.groups) for mark in marks),
        statistics.fmean(mark.feedback.state == "not started" for mark in marks),
        {group: statistics.fmean(passes) for group, passes in groups.items()},
    )


def ranked_troubles(steps: dict[str, Attempts], exercises: Exercises) -> list[Trouble]:
    """The most common first, and in the lab's order among equals."""
    troubles = []
    for name, attempts in steps.items():
        by_mistake: defaultdict[str, Attempts] = defaultdict(list)
        for standing, mark in attempts:
            if mark.feedback.state == "failed":
                by_mistake[mark.feedback.mistake].append((standing, mark))
        does = {known.id: known.does for known in exercises[name].mistakes}
        for mistake, made in by_mistake.items():
            example = most_common([mark.feedback for _, mark in made])
            students = [standing for standing, _ in made]
            troubles.append(Trouble(name, mistake, does.get(mistake, ""), example, students))
    return sorted(troubles, key=lambda trouble: -len(trouble.students))


def most_common(feedbacks: Sequence[Feedback]) -> Feedback:
    counts = Counter(feedback.evidence for feedback in feedbacks)
    return max(feedbacks, key=lambda feedback: counts[feedback.evidence])
