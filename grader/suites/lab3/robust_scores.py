"""Step 4: LOF from densities that may be infinite."""

from typing import Any

import numpy as np

from lofkit.steps import Case, Group, Numbers, listing, number_text, step

from ..formulas import Array, for_each, right_ards, right_lof
from ..means import add_mean_mistakes
from ..scenes import TINY, Scene
from .duplicates import scenes, with_duplicates

SCORES = {
    "ordinary": Group(
        scenes(
            ([0, 1, 3, 7], 2),
            ([0, 1, 2, 4, 8], 2),
            ([0, 1e-20, 3e-20, 7e-20], 2),
            ([9, 0, 4, 1, 20], 3),
        ),
        lambda rng: [with_duplicates(rng, [], 3), with_duplicates(rng, [2], 2, unit=TINY)],
    ),
    "piles": Group(
        scenes(
            ([0, 0, 1, 3, 7], 1),
            ([3, 3, 3], 2),
            ([0, 0, 2, 4, 9], 1),
            ([9, 5, 7, 3, 3], 1),
            ([0, 0, 2, 4, 5, 9], 1),
            ([0, 0, 0, 1, 8, 9, 11, 15], 2),
        ),
        lambda rng: [with_duplicates(rng, [3, 5], 2), with_duplicates(rng, [4, 3], 3, columns=1)],
    ),
}


@step(SCORES)
def robust_scores(scene: Scene) -> Case:
    lrd = scene.classic.lrd

    def fact(row: int) -> str:
        theirs = listing(map(number_text, lrd[scene.neighbors[row]]))
        return (
            f"Its LRD is {number_text(lrd[row])}. "
            f"Its neighborhood holds {scene.neighbor_names(row)}, with LRD {theirs}."
        )

    expect = Numbers(scene.classic.scores)
    return scene.case(lrd, scene.neighbors, expect=expect, fact=fact, links=True)


def by_table(x: Array, scores: Array, pile: float = 1) -> Array:
    """The `scores`, except at the points of infinite density."""
    return np.where(np.isinf(x), pile, scores)


def by_product(x: Array, m: Array) -> Any:
    """The scores as lab 2 allows them, by a product in which 0 meets infinity."""
    return (m * x).sum(1) / m.sum(1) / x


def without_piles(x: Array, m: Array) -> Array:
    finite = m & np.isfinite(x)
    return by_table(x, np.where(finite.any(1), right_lof(x, finite), np.inf))


add_mean_mistakes(robust_scores, "densities", lambda means, x: by_table(x, means / x))
robust_scores.mistake(
    "leaves-nan",
    "gives NaN or inf to a point of infinite density",
    "What is inf / inf in floating point? Which row of the table applies to such a point?",
    right_lof,
    by_product,
    lambda x, m: by_table(x, right_lof(x, m), pile=np.inf),
)
robust_scores.mistake(
    "zero-times-infinity",
    "lets the infinite density of a point outside the neighborhood spoil a score",
    "A pile elsewhere must not matter. Do you look at all the points, or compute 0 * inf?",
    lambda x, m: by_table(x, by_product(x, m)),
    lambda x, m: np.nan_to_num(by_product(x, m), nan=1, posinf=np.inf),
)
robust_scores.mistake(
    "finite-infinity",
    "replaces infinity by a large number",
    "Where does inf turn finite? A cap does that, and so does np.nan_to_num by default.",
    lambda x, m: np.nan_to_num(right_lof(x, m), nan=1),
    *for_each((1e9, 1e10, 1e12), lambda cap, x, m: right_lof(np.minimum(x, cap), m)),
    *for_each((1e9, 1e10, 1e12), lambda big, x, m: right_lof(np.nan_to_num(x, posinf=big), m)),
)
robust_scores.mistake(
    "infinity-scores-one",
    "also gives 1 to a point beside a pile",
    "Is a point of finite density as dense as a neighbor of infinite density?",
    lambda x, m: np.nan_to_num(right_lof(x, m), nan=1, posinf=1),
)
robust_scores.mistake(
    "pile-scores-zero",
    "gives 0 to the points of a pile",
    "The neighbors of such a point are its copies. Is it denser than they are?",
    lambda x, m: by_table(x, right_lof(x, m), pile=0),
    lambda x, m: np.nan_to_num(right_lof(x, m)),
)
robust_scores.mistake(
    "skips-infinite-neighbors",
    "misses a neighbor of infinite density, and gives the point a finite score",
    "What is the mean of 0.5 and inf? Do you test every neighbor in the point's own row?",
    without_piles,
)
robust_scores.mistake(
    "upside-down",
    "divides a point's density by its neighbors'",
    "Should a point that is sparser than its neighbors have a LOF above 1, or below?",
    lambda x, m: by_table(x, right_ards(x, m)),
)
