"""The by-hand exercises of labs 1 and 2. A student's id picks five points; k is 2.

The answer is three lists of five numbers, and each list is a group of the suite. The labs state
these rules: fractions, or decimals rounded to three places; a list earns its points if all of it
is right, or follows from the student's own list before it.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lofkit.steps import (
    AnyNumbers,
    Case,
    OneOf,
    PersonalStep,
    Shuffled,
    Sketch,
    Student,
    Wrong,
    number_text,
)

from .paper import K, Layout
from .scenes import place_text

NAMES = "ABCDE"
POOL_SIZE = 320  # each in 120 orders
ROUNDING = 0.0051  # the labs ask for three places, and two will do

# A list of numbers, from the layout and from the list before it.
Rule = Callable[[Layout, Any], np.ndarray]


def pool_of(datasets: Iterable[np.ndarray]) -> np.ndarray:
    """Datasets whose distances differ in any order of the rows, and so do their answers."""
    pool: dict[str, np.ndarray] = {}
    for points in datasets:
        pool.setdefault(str(sorted(np.sort(Layout.of(points).distances).tolist())), points)
        if len(pool) == POOL_SIZE:
            break
    return np.array(list(pool.values()))


@dataclass(frozen=True)
class Column:
    """One list of the answer. `drift` allows for rounding on the way, as a share of the value."""

    key: str
    noun: str
    rule: Rule
    method: str
    drift: float = 0

    def fits(self, typed: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.abs(typed - values) <= np.maximum(ROUNDING, self.drift * values))

    def follows(self, typed: np.ndarray, layout: Layout, before: Any, rule: Rule) -> bool:
        if before is not None and not ((before > 1e-3) & (before < 1e3)).all():
            return False
        return bool(self.fits(typed, rule(layout, before)).all())

    def is_flat(self, typed: np.ndarray) -> bool:
        """A constant follows from a constant, which takes no work."""
        return bool(self.fits(typed, np.full(len(typed), typed.min() / 2 + typed.max() / 2)).all())


@dataclass(frozen=True)
class PaperMistake:
    """A known mistake: other `layouts` than the true one, or another `rule` for one column."""

    id: str
    does: str
    question: str
    layouts: Callable[[np.ndarray, str], Sequence[Layout]] = lambda points, metric: [
        Layout.of(points, metric=metric)
    ]
    column: str = ""
    rule: Rule | None = None

    def rule_for(self, column: Column) -> Rule:
        return self.rule if self.rule and column.key == self.column else column.rule


@dataclass(frozen=True)
class ByHand:
    """`sample` are the points of the lab's solution, and `reference` gives the right lists."""

    metric: str
    datasets: Callable[[], Iterable[np.ndarray]]
    sample: np.ndarray
    columns: Sequence[Column]
    reference: Callable[[np.ndarray], Sequence[np.ndarray]]
    mistakes: Sequence[PaperMistake]

    @functools.cached_property
    def step(self) -> PersonalStep:
        five = AnyNumbers("five numbers, for A to E", [(len(NAMES),)])
        step = PersonalStep(
            "by_hand",
            {column.key: five for column in self.columns},
            lambda: Shuffled(OneOf(pool_of(self.datasets()))),
            self.sample,
        )
        for mistake in self.mistakes:
            step.mistake(
                mistake.id,
                mistake.does,
                mistake.question,
                functools.partial(self.lists_with, mistake),
            )
        return step

    def lists_with(self, mistake: PaperMistake, points: np.ndarray) -> dict[str, Any]:
        """The lists of a student who makes this one mistake."""
        layout, lists, values = mistake.layouts(points, self.metric)[0], {}, None
        for column in self.columns:
            values = mistake.rule_for(column)(layout, values)
            lists[column.key] = values.tolist()
        return lists

    def judge(self, student: Student, group: str) -> None:
        if fault := dict(self.faults(*self.step.answer(student))).get(group):
            raise fault

    def faults(self, answer: dict[str, Any], points: np.ndarray) -> Iterator[tuple[str, Wrong]]:
        """The lists that lose their points. A mistake is charged where it first shows."""
        lists = [answer[column.key] for column in self.columns]
        work = list(zip(self.columns, lists, [None, *lists], strict=False))

        def explained(layout: Layout, mistake: PaperMistake | None = None) -> list[bool]:
            return [
                column.follows(
                    typed, layout, before, mistake.rule_for(column) if mistake else column.rule
                )
                for column, typed, before in work
            ]

        followed = np.array(explained(Layout.of(points, metric=self.metric)))
        for place, right in enumerate(self.reference(points)):
            column, typed, _ = work[place]
            fits = column.fits(typed, right)
            is_filler = place > 0 and column.is_flat(typed)
            if fits.all() or (followed[place] and not is_filler):
                continue
            evidence: dict[PaperMistake, int] = {}
            for mistake in [] if is_filler else self.mistakes:
                for layout in mistake.layouts(points, self.metric):
                    if (lists_explained := explained(layout, mistake))[place]:
                        followed |= explained(layout)
                        evidence[mistake] = max(evidence.get(mistake, 0), sum(lists_explained))
            likeliest = [
                mistake for mistake in evidence if evidence[mistake] == max(evidence.values())
            ]
            row = int(fits.argmin())
            text, id, does = self.working(points, column, typed, row), "", ""
            if len(likeliest) == 1:
                (mistake,) = likeliest
                id, does = mistake.id, mistake.does
                text += f"\nYour numbers match work that {does}.\n{mistake.question}"
            picture = Case((), self.step.form, names=list(NAMES), sketch=Sketch(points * 1.0))
            yield column.key, Wrong(text, id, does, picture, row)

    def working(self, points: np.ndarray, column: Column, typed: np.ndarray, row: int) -> str:
        """How to redo one number. It holds no right value, since a student may hand in again."""
        places = ", ".join(map("{} = {}".format, NAMES, map(place_text, points)))
        distances = Layout.of(points, metric=self.metric).distances[row]
        others = itertools.filterfalse(row.__eq__, np.argsort(distances, kind="stable").tolist())
        nearest = ", ".join(f"{NAMES[o]} {number_text(distances[o])}" for o in others)
        return (
            f"Your points are {places}.\n"
            f"Look at the {column.noun} of {NAMES[row]}: you have {number_text(typed[row])}.\n"
            f"  distances from {NAMES[row]}: {nearest}\n{column.method}"
        )


def without_tie(points: np.ndarray, metric: str) -> list[Layout]:
    layout = Layout.of(points, metric=metric)
    columns = np.arange(len(points))
    return [
        replace(layout, neighbors=layout.neighbors & ~(layout.tied & (columns == dropped)))
        for dropped in np.flatnonzero(layout.tied.any(axis=0))
    ]


def with_self(points: np.ndarray, metric: str) -> list[Layout]:
    layout = Layout.of(points, metric=metric)
    return [replace(layout, neighbors=layout.distances <= layout.radii[:, None])]


NEIGHBOR_MISTAKES = [
    PaperMistake(
        "drops-tie",
        "keeps exactly k neighbors",
        "What should happen when two points are equally far away?",
        without_tie,
    ),
    PaperMistake(
        "counts-self",
        "counts each point as its own neighbor",
        "Which points may belong to N(p)?",
        with_self,
    ),
    PaperMistake(
        "k-too-small",
        "stops at the nearest other point",
        "Does the point itself count toward k?",
        lambda points, metric: [Layout.of(points, K - 1, metric)],
    ),
]
