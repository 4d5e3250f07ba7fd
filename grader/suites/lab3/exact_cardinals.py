"""Step 2: cardinals that keep every true tie and invent none."""

from typing import Any

import numpy as np

from lofkit.steps import Case, Group, Numbers, step

from ..formulas import Function, distinct_radii, others, right_mask, right_radii
from ..pipeline import Pipeline
from ..scenes import Scene, clusters, draw, grid
from .decimals import Decimals, in_full, to_units, written
from .whole_units import whole_units


def tie_free(rng: np.random.Generator, n: int, places: int, k: int) -> Decimals:
    scene = draw(lambda: Scene(np.rint(clusters(rng, n) * 10**places), k, "manhattan"), ties=False)
    return Decimals(scene.points, places, k)


def nearly_tied(rng: np.random.Generator, places: int) -> Decimals:
    """Long gaps that are equal, or differ in the last place."""
    return Decimals(np.cumsum(10**10 + rng.integers(0, 3, 25)), places)


CARDINALS = {
    "ordinary": Group(
        [
            written(0.1, 0.2, 0.5, 1.3, places=1),
            written((0, 0.4), (0.3, 0), (0.4, 0.1), (0.9, 0.6), places=1, k=2),
        ],
        lambda rng: [tie_free(rng, 14, 2, 2), tie_free(rng, 25, 3, 5)],
    ),
    "ties": Group(
        [
            written(0.1, 0.2, 0.3, places=1),
            written(0.28, 0.29, 0.3, 0.57, places=2),
            written((0, 0), (0.1, 0.2), (0.3, 0), (0.4, 0.4), places=1),
            written((0.7, 0.7), (0.7, 0.7), (0.6, 0.7), (0.7, 0.8), (1.5, 0.9), places=1, k=2),
            written(0.5, 0.1, 0.9, 0.3, 0.7, places=1, k=3),
            written(
                (0.2, 0.3),
                (0.4, 0.1),
                (0, 0.2),
                (0.3, 0.3),
                (0.1, 0.6),
                (0.5, 0.4),
                (0.2, 0),
                (0.6, 0.2),
                (0.3, 0.5),
                places=1,
                k=3,
            ),
        ],
        lambda rng: [
            Decimals(grid(rng, 25, 7) + 3, 1, 2),
            Decimals(grid(rng, 30, 4, 3) - 29, 2, 4),
            Decimals(rng.integers(50, 62, (20, 1)), 2, 3),
        ],
    ),
    "edges": Group(
        [
            written(0, 1000000, 2000001, places=0),
            written(1700000000.1, 1700000000.2, 1700000000.3, places=1),
            written(1e-9, 2e-9, 4e-9, 6e-9, places=9),
            written(0.0004, 0.0006, 0.0009, 0.003, places=4),
            written(0, 10, 20.000000001, places=9),
            written((0, 0, 0), (0.1, 0, 0), (0.2, 0, -0.5), places=1),
            written((-0.1, 0.1), (0.1, -0.1), (0.1, 0.3), (-0.4, 0.1), (0.2, 0.2), places=1),
            written(0.4, 0.4, 0.4, 0.5, 0.8, places=1),
        ],
        lambda rng: [
            nearly_tied(rng, 0),
            nearly_tied(rng, 9),
            Decimals(grid(rng, 25, 45, 1) + 17 * 10**11, 3, 2),
            Decimals(grid(rng, 20, 7), 9, 3),
        ],
    ),
}


@step(CARDINALS, builds_on=[whole_units])
def exact_cardinals(data: Decimals) -> Case:
    scene = data.scene
    case = scene.case(
        *(scene.points, data.k, data.places),
        expect=Numbers(scene.simplified.cardinals),
        fact=lambda row: f"On paper, its neighborhood holds {scene.neighbor_names(row)}.",
        links=True,
    )
    return in_full(scene, case, f"k = {data.k} and places = {data.places}")


def counting(convert: Function = to_units, **stages: Any) -> Function:
    """The cardinals of `convert(points, places)`, with these stages replaced."""
    cardinals = Pipeline("manhattan", result=lambda x, m: m.sum(1)).but(**stages)
    return lambda p, k, places: cardinals(convert(p, places), k)


def in_floats(mask: Function) -> Function:
    """Cardinals in the old unit, with the neighbors that `mask(d, r)` marks."""
    return counting(lambda p, places: p, neighbors=lambda d, r, k: mask(d, r))


exact_cardinals.mistake(
    "compares-floats",
    "compares distances that still hold rounding errors",
    "Print 0.2 - 0.1 and 0.3 - 0.2. Are the numbers that you compare exactly whole?",
    in_floats(right_mask),
    counting(lambda p, places: p * 10**places),
    counting(lambda p, places: to_units(p, places) * 10.0**-places),
)
exact_cardinals.mistake(
    "fixed-tolerance",
    "treats distances within a fixed tolerance as tied",
    "Can one tolerance suit both nanometers and timestamps? What does `places` let you do instead?",
    in_floats(lambda d, r: right_mask(d, r + 1e-9)),
    in_floats(lambda d, r: right_mask(d, r + 1e-12)),
    in_floats(lambda d, r: right_mask(d, r * (1 + 1e-5) + 1e-8)),
    counting(neighbors=lambda d, r, k: right_mask(d, r * (1 + 1e-5))),
)
exact_cardinals.mistake(
    "truncates",
    "cuts off fractions when it changes the unit",
    "Does this function use your whole_units? What is int(0.29 * 100)?",
    counting(lambda p, places: np.trunc(p * 10**places)),
)
exact_cardinals.mistake(
    "always-k",
    "gives every point exactly k neighbors",
    "What should happen when two points are equally far away?",
    lambda p, k, places: np.full(len(p), k),
)
exact_cardinals.mistake(
    "counts-itself",
    "counts each point as its own neighbor",
    "Which point is always within the radius, and never in the neighborhood?",
    counting(result=lambda x, m: m.sum(1) + 1),
)
exact_cardinals.mistake(
    "k-counts-itself",
    "takes the radius one neighbor too early",
    "Which distance is the smallest in every row, and does k count it?",
    counting(radii=lambda d, k: right_radii(d, k - 1)),
)
exact_cardinals.mistake(
    "distinct-distances",
    "counts equal distances only once on its way to the k-th",
    "If the others lie at 1, 1 and 5, how far is the second nearest?",
    counting(radii=distinct_radii),
    counting(radii=lambda d, k: np.array([np.unique(row)[: k + 1][-1] for row in d])),
)
exact_cardinals.mistake(
    "strictly-inside",
    "leaves out the points that lie exactly on the radius",
    "Where does the k-th neighbor itself lie?",
    counting(neighbors=lambda d, r, k: others(d < r[:, None])),
    counting(neighbors=lambda d, r, k: d < r[:, None], result=lambda x, m: m.sum(1) - 1),
)
exact_cardinals.mistake(
    "drops-copies",
    "passes over the copies of a point",
    "A copy of a point is another point. How else can you tell a point from itself?",
    counting(neighbors=lambda d, r, k: (d <= r[:, None]) & (d > 0)),
)
exact_cardinals.mistake(
    "others-radius",
    "compares each distance with the radius of the other point",
    "When an (n, n) array meets an (n,) one, does that line up with the rows or the columns?",
    counting(neighbors=lambda d, r, k: others(d <= r)),
)
exact_cardinals.mistake(
    "euclidean",
    "measures Euclidean distance",
    "Which distance does this lab use?",
    counting(metric="euclidean"),
)
exact_cardinals.mistake(
    "not-counted",
    "returns the mask of neighbors",
    "Which step of lab 1 does your result belong to? What turns a mask into cardinals?",
    counting(result=lambda x, m: m),
)
