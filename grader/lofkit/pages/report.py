"""`lofkit report`: one page that tells the lecturer what to teach again, and who to talk to."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.marking.progress import Progress
from lofkit.pages import written
from lofkit.pages.feedback import page_values
from lofkit.pages.losses import main_causes, ranked_losses
from lofkit.pages.render import render
from lofkit.term.grades import StudentGrade

MOST_BINS = 12
STRUGGLING = 0.6  # of the marks given so far


@dataclass(frozen=True)
class Distribution:
    """`counts` are of scores in steps of `width`. The last takes `maximum` and anything above."""

    title: str
    maximum: float
    median: float
    mean: float
    width: int
    counts: list[int]


@dataclass(frozen=True)
class StepRates:
    """Shares of the graded students, from 0 to 1."""

    name: str
    passed: float
    groups: dict[str, float]


def write_report(lab: Lab) -> str:
    progress = Progress(lab)
    everyone, steps = progress.everyone, progress.template.steps
    graded = [each for each in everyone if each.marks]
    path = lab.course.root / "reports" / f"{lab.name}.html"
    losses = ranked_losses(progress)
    report = render(
        "report.html",
        lab=lab.name,
        everyone=everyone,
        graded=graded,
        statuses=Counter(each.status for each in everyone),
        losses=losses,
        causes=main_causes(losses),
        struggling=struggling(graded),
        struggling_below=STRUGGLING,
        distribution=distribution(graded, steps) if graded else None,
        rates=[step_rates(name, graded) for name in steps if graded],
        questions=[written.summarize(name, progress) for name in progress.template.questions],
        passed=written.passed_on(progress),
        copies=written.copies(progress),
        links=write_linked_pages(progress, path.with_suffix("")),
    )
    write_atomically(path, report)
    return f"Wrote {path}"


def write_linked_pages(progress: Progress, folder: Path) -> dict[str, str]:
    """The report has its own copy of the feedback: never stale, and never released by mistake."""
    pages = {folder / f"{each.id}.html": each for each in progress.everyone if each.result}
    for old in set(folder.glob("*.html")) - set(pages):
        old.unlink()
    for path, grade in pages.items():
        write_atomically(path, render("feedback.html", **page_values(grade, progress)))
    return {grade.id: f"{folder.name}/{path.name}" for path, grade in pages.items()}


def struggling(graded: Sequence[StudentGrade]) -> list[tuple[StudentGrade, float]]:
    """Each with the marks that they could have had so far, the lowest share first."""
    so_far = [(g, g.maximum - sum(g.maxima[name] for name in g.unmarked)) for g in graded]
    low = [
        (grade, most) for grade, most in so_far if most and (grade.score or 0) < STRUGGLING * most
    ]
    return sorted(low, key=lambda pair: (pair[0].score or 0) / pair[1])


def distribution(graded: Sequence[StudentGrade], steps: Sequence[str]) -> Distribution:
    """Of the steps alone until all is marked, since part-marked scores do not compare."""
    if any(each.unmarked for each in graded):
        title = "Marks for the code"
        scores = [sum(each.marks[step] or 0.0 for step in steps) for each in graded]
        maximum = sum(graded[0].maxima[step] for step in steps)
    else:
        title, scores = "Final scores", [each.score or 0.0 for each in graded]
        maximum = graded[0].maximum
    width = max(math.ceil(maximum / MOST_BINS), 1)
    last = max(math.ceil(maximum / width) - 1, 0)
    bins = Counter(min(int(score // width), last) for score in scores)
    counts = [bins[index] for index in range(last + 1)]
    return Distribution(
        title, maximum, statistics.median(scores), statistics.fmean(scores), width, counts
    )


def step_rates(name: str, graded: Sequence[StudentGrade]) -> StepRates:
    """A mark given by hand counts as in the scores: full marks pass every group, and 0 none."""
    passes: list[bool] = []
    groups: defaultdict[str, list[bool]] = defaultdict(list)
    for grade in graded:
        mark = grade.marks[name] or 0.0
        step = (
            next((s for s in grade.result.steps if s.name == name), None) if grade.result else None
        )
        is_full = mark >= grade.maxima[name]
        if step and mark == step.score:
            verdicts = {group.name: group.passed for group in step.groups}
            passes.append(all(verdicts.values()))
        else:
            verdicts = {
                g.name: is_full or (g.passed and mark > 0) for g in (step.groups if step else ())
            }
            passes.append(is_full)
        for group, verdict in verdicts.items():
            groups[group].append(verdict)
    return StepRates(
        name,
        statistics.fmean(passes),
        {group: statistics.fmean(each) for group, each in groups.items()},
    )
