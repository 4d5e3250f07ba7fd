"""Step 5: the four steps put together."""

from dataclasses import replace
from typing import Any

import numpy as np

from lofkit.steps import Case, listing, number_text, step

from ..formulas import mean, mean_by_k, right_ards, right_distances
from ..pipeline import Pipeline
from .neighbor_pairs import neighbor_pairs
from .networks import GROUPS, Network
from .owner_means import owner_means
from .pair_reach import pair_reach
from .tree_radii import tree_radii


def chained(own: Any, points: np.ndarray, k: int) -> Any:
    radii = own.tree_radii(points, k)
    pairs = own.neighbor_pairs(points, radii).astype(int)
    lrd = 1 / own.owner_means(pairs, own.pair_reach(points, radii, pairs))
    return own.owner_means(pairs, lrd[pairs[:, 1]]) / lrd


@step(
    GROUPS,
    builds_on=[tree_radii, neighbor_pairs, pair_reach, owner_means],
    chain=chained,
    forbid=["sklearn.neighbors.LocalOutlierFactor"],
)
def lof_at_scale(scene: Network) -> Case:
    def fact(row: int) -> str:
        lrd = scene.classic.lrd
        theirs = listing(map(number_text, lrd[scene.neighbors[row]]))
        return f"Its LRD is {number_text(lrd[row])}, and its neighbors have {theirs}."

    case = scene.posed(
        *(scene.points, scene.k),
        value=scene.classic.scores,
        given=f"k is {scene.k}.",
        fact=fact,
    )
    # An answer calls owner_means twice, and a right result must stand in for both.
    densities = scene.pairs, scene.classic.lrd[scene.pairs[:, 1]]
    return replace(case, stand_ins={"owner_means": [(densities, scene.classic.mean_neighbor_lrd)]})


# `lofkit verify` tries each mistake on a city too, where the first rows show it well enough.
right = Pipeline("manhattan", distances=lambda p, metric: right_distances(p[:200], metric))

lof_at_scale.mistake(
    "shifts-k",
    "passes on a k that is off by one",
    "Your tree_radii allows for the point itself already. Which k should it be given?",
    *right.shifting_k(1),
    *right.shifting_k(-1),
)
lof_at_scale.mistake(
    "no-inverse",
    "uses the mean reach as if it were a density",
    "Does a large mean reach make a point dense, or sparse?",
    right.but(density=mean),
    right.but(result=lambda x, m: mean(1 / x, m) / x),
)
lof_at_scale.mistake(
    "upside-down",
    "divides a point's density by its neighbors'",
    "Should a point that is sparser than its neighbors have a LOF above 1, or below?",
    right.but(result=right_ards),
)
lof_at_scale.mistake(
    "ratio-of-reaches",
    "averages the neighbors' mean reaches in place of their densities",
    "Is the mean of 1/a and 1/b the same as 1 over the mean of a and b?",
    right.but(result=lambda x, m: right_ards(1 / x, m)),
)
lof_at_scale.mistake(
    "owners-density",
    "gives every point the score 1",
    "Whose LRD belongs to a pair, when you average over a neighborhood?",
    right.but(result=lambda x, m: mean(x[:, None], m) / x),
)
lof_at_scale.mistake(
    "divides-by-k",
    "does not divide a sum by the point's own number of neighbors",
    "With a tie, how many values go into a sum? Which of your steps takes care of that?",
    right.but(result=lambda x, m: mean_by_k(x, m) / x),
)
lof_at_scale.mistake(
    "stops-at-lrd",
    "returns the densities",
    "What is a point's LRD compared with, to give its LOF?",
    right.but(result=lambda x, m: x),
)
lof_at_scale.mistake(
    "stops-at-mean",
    "does not divide the neighbors' mean LRD by the point's own",
    "What must happen to the mean LRD of the neighbors, so that a typical point scores 1?",
    right.but(result=mean),
)
lof_at_scale.mistake(
    "one-for-each-pair",
    "returns a ratio for each pair",
    "Should the result have length m, or n? Which of your steps goes from one to the other?",
    right.but(result=lambda x, m: (x / x[:, None])[m]),
)
