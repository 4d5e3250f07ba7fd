"""The expected isolation depth on a line.

Only "shuffles" are unsorted and only "duplicates" have copies, so that each of those two mistakes
costs one group.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

import lofref
from lofkit.steps import Case, Group, Numbers, Sketch, listing, number_text, step

from ..formulas import Array, Function
from ..scenes import TINY
from .cases import Rng, labeled, names_of


def line(rng: Rng, n: int) -> np.ndarray:
    return np.cumsum(rng.lognormal(size=n))


LINES = {
    "ordinary": Group(
        [[0, 1, 4], [1, 2, 3, 9], [0, 3, 4, 6, 11], [1, 2, 3, 7, 8, 12]],
        lambda rng: [line(rng, n) for n in rng.integers([11, 30], [20, 45])],
    ),
    "shuffles": Group(
        [[4, 0, 1], [9, 3, 2, 1], [3, 7, 0, 8, 1]],
        lambda rng: [rng.permutation(line(rng, n)) for n in rng.integers(11, 30, 2).tolist()],
    ),
    "duplicates": Group(
        [[0, 0, 1, 4], [1, 3, 3, 3, 8], [5, 5, 5], [0, 2, 3, 7, 7]],
        lambda rng: [np.repeat(line(rng, n), 1 + rng.permutation(n) % 3) for n in (7, 12)],
    ),
    "edges": Group(
        [[2, 5], [-6, -2, -1, 3], [0, 1e-18, 4e-18], [0.25, 0.5, 1.75]],
        lambda rng: [line(rng, 14) - 12, line(rng, 12) * TINY, np.arange(rng.integers(11, 20))],
    ),
}


def depths_of(values: Array) -> Array:
    return lofref.detectors.expected_isolation_depth(values) if np.ptp(values) else values * 0


@step(LINES)
def isolation_depths(rows: Sequence[float]) -> Case:
    values, names = np.array(rows, dtype=float), names_of(rows)
    expect = Numbers(depths_of(values))
    if not names:
        return Case((values,), expect, f"{len(values)} values.")
    widths = [number_text(width) for width in np.diff(np.unique(values))]
    fact = f"The widths of the gaps, from left to right: {listing(widths)}."
    story = f"Values {labeled(map(number_text, values))}."
    return Case((values,), expect, story, names, [fact] * len(names), Sketch(values[:, None]))


def far_end(x: Array, a: Array, b: Array) -> Any:
    return np.maximum(abs(x - a), abs(x - b))


def chance(x: Array, a: Array, b: Array) -> Any:
    """That the gap from a to b is cut before x is alone."""
    return (b - a) / far_end(x, a, b)


def over_gaps(term: Function = chance, ends: Function = np.unique) -> Function:
    """The sums of `term(x, a, b)` over the gaps between successive `ends(values)`."""

    def depths(values: Array) -> Any:
        cuts = ends(values)
        return term(values[:, None], cuts[:-1], cuts[1:]).sum(1)

    return depths


def measured_to(end: Function) -> Function:
    """Dividing by the distance `end(x, a, b)`, and leaving out the gaps where that is 0."""
    return over_gaps(lambda x, a, b: np.nan_to_num((b - a) / end(x, a, b), posinf=0))


def distinct(values: Array) -> Array:
    """In the order given."""
    return np.array(list(dict.fromkeys(values)))


isolation_depths.mistake(
    "assumes-sorted",
    "takes the values to be sorted already",
    "Are two successive rows always next to each other on the line?",
    over_gaps(ends=np.asarray),
    over_gaps(ends=distinct),
    over_gaps(lambda *gap: abs(chance(*gap)), distinct),
)
isolation_depths.mistake(
    "sorted-result",
    "returns the depths in the order of the sorted values",
    "You sorted to find the gaps. Does entry i of your result still belong to value i?",
    lambda values: depths_of(np.sort(values)),
    lambda values: depths_of(np.unique(values)),
)
isolation_depths.mistake(
    "gaps-between-copies",
    "counts a gap between copies of a value, and divides 0 by 0",
    "Can a cut fall between two equal values?",
    over_gaps(ends=np.sort),
)
isolation_depths.mistake(
    "drops-copies",
    "returns one depth for each distinct value",
    "Copies make no gaps, but does each of them still need a depth?",
    lambda values: depths_of(distinct(values)),
)
isolation_depths.mistake(
    "one-side",
    "counts the gaps on one side of x only",
    "Is a point in the middle alone after cuts on one side?",
    over_gaps(lambda x, a, b: chance(x, a, b) * (a >= x)),
    over_gaps(lambda x, a, b: chance(x, a, b) * (a < x)),
)
isolation_depths.mistake(
    "skips-a-gap",
    "leaves out the first or the last gap",
    "How many gaps lie between three values, and how many does your code visit?",
    over_gaps(ends=lambda values: np.unique(values)[1:]),
    over_gaps(ends=lambda values: np.unique(values)[:-1]),
)
isolation_depths.mistake(
    "near-end",
    "measures to the near end of some or all gaps",
    "Which end is the far one for a gap to the left of x, and which for a gap to its right?",
    measured_to(lambda x, a, b: np.minimum(abs(x - a), abs(x - b))),
    measured_to(lambda x, a, b: abs(x - a)),
    measured_to(lambda x, a, b: abs(x - b)),
)
isolation_depths.mistake(
    "whole-range",
    "gives every value the depth 1, as when each gap is divided by the whole range",
    "Each gap has a chance of its own. Which cuts can decide whether this gap is ever cut?",
    lambda values: np.full(len(values), np.sign(np.ptp(values))),
)
