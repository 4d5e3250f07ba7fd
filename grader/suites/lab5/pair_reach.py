"""Step 3: a reachability distance for each pair."""

from typing import Any

import numpy as np

from lofkit.steps import Case, step

from ..formulas import Array, Function
from .networks import GROUPS, Network, differences, pairs_text


@step(GROUPS)
def pair_reach(scene: Network) -> Case:
    radii, pairs = scene.classic.k_distances, scene.pairs
    distances = abs(differences(scene.points, pairs)).sum(1)

    def fact(row: int) -> str:
        owner, other = pairs[row]
        return (
            f"It is the pair ({owner}, {other}), at distance {distances[row]:g}. "
            f"Point {owner} has radius {radii[owner]:g}, and point {other} has {radii[other]:g}."
        )

    return scene.posed(
        *(scene.points, radii, pairs),
        value=scene.reach,
        given=f"The pairs are {pairs_text(pairs)}.",
        fact=fact,
        rows="row",
    )


def reaching(
    length: Function = lambda gaps: abs(gaps).sum(1),
    combine: Function = lambda d, own, theirs: np.maximum(d, theirs),
) -> Function:
    """`combine` takes each pair's distance, its owner's radius and its neighbor's."""

    def reach(p: Array, r: Array, pairs: Array) -> Any:
        return combine(length(differences(p, pairs)), *r[pairs.T])

    return reach


pair_reach.mistake(
    "owners-radius",
    "uses the radius of the owner",
    "In reach(p, o), whose k-distance counts? Which column of the pairs holds that point?",
    reaching(combine=lambda d, own, theirs: np.maximum(d, own)),
)
pair_reach.mistake(
    "both-radii",
    "lets the radius of the owner count too",
    "Which two numbers does the formula compare? Is reach(p, o) the same as reach(o, p)?",
    reaching(combine=lambda d, own, theirs: np.max([d, own, theirs], axis=0)),
)
pair_reach.mistake(
    "euclidean",
    "measures Euclidean distance",
    "Which distance does this lab use? Is that the default of each function you call?",
    reaching(lambda gaps: np.linalg.norm(gaps, axis=1)),
)
pair_reach.mistake(
    "signs-cancel",
    "lets positive and negative differences cancel",
    "How far is (0, 4) from (4, 0)? When must the signs go?",
    reaching(lambda gaps: gaps.sum(1)),
    reaching(lambda gaps: abs(gaps.sum(1))),
)
pair_reach.mistake(
    "wrong-axis",
    "combines the differences of several pairs",
    "Your differences have shape (m, d). How do you get one distance from each row alone?",
    reaching(lambda gaps: abs(gaps).sum()),
)
pair_reach.mistake(
    "row-numbers",
    "measures the distance between row numbers",
    "A pair holds two row numbers. How do you get from those to the coordinates?",
    lambda p, r, pairs: np.maximum(abs(pairs[:, 0] - pairs[:, 1]), r[pairs[:, 1]]),
)
pair_reach.mistake(
    "two-columns",
    "takes every point to have exactly two coordinates",
    "What happens to a third coordinate, or when there is only one?",
    reaching(lambda gaps: abs(gaps[:, [0, 1]]).sum(1)),
)
