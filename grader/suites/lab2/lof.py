"""Step 6: the whole method."""

from typing import Any

import numpy as np

from lofkit.steps import Case, Numbers, step

from ..formulas import (
    Array,
    nearest,
    others,
    right_distances,
    right_lof,
    right_mask,
    right_radii,
)
from ..pipeline import Pipeline
from ..scenes import Scene
from .cases import GROUPS, named
from .euclidean_matrix import euclidean_matrix
from .local_reachability_densities import local_reachability_densities
from .lof_scores import lof_scores
from .mean_reachability import mean_reachability
from .reachability_distances import reachability_distances


def chained(own: Any, points: Array, k: int) -> Any:
    distances = own.euclidean_matrix(points)
    radii = right_radii(distances, k)
    neighbors = right_mask(distances, radii)
    reach = own.reachability_distances(distances, radii)
    lrd = own.local_reachability_densities(own.mean_reachability(reach, neighbors))
    return own.lof_scores(lrd, neighbors)


PARTS = [
    euclidean_matrix,
    reachability_distances,
    mean_reachability,
    local_reachability_densities,
    lof_scores,
]


@step(GROUPS, builds_on=PARTS, chain=chained, forbid=["sklearn.neighbors.LocalOutlierFactor"])
def lof(scene: Scene) -> Case:
    return scene.case(
        scene.points,
        scene.k,
        expect=Numbers(scene.classic.scores),
        fact=lambda row: (
            f"Its neighbors should be {scene.neighbor_names(row)}.\n"
            f"The k-distances should be {named(scene, scene.radii)}."
        ),
        links=True,
        ball=True,
    )


right = Pipeline("euclidean")

lof.mistake(
    "manhattan",
    "uses Manhattan distances",
    "Did lab 1's distance_matrix come along with the functions that you copied?",
    right.but(metric="manhattan"),
)
lof.mistake(
    "k-too-small",
    "uses one neighbor too few",
    "Every row of distances holds the point's own 0. Does that count toward k?",
    *right.shifting_k(-1),
)
lof.mistake(
    "k-too-large",
    "uses one neighbor too many",
    "Have you allowed for the point's own 0 twice?",
    *right.shifting_k(1),
)
lof.mistake(
    "sorts-in-place",
    "sorts the rows of the distance matrix itself",
    "After you find the k-distances, does column o still belong to point o?",
    right.but(distances=lambda p, metric: np.sort(right_distances(p, metric))),
)
lof.mistake(
    "drops-ties",
    "keeps exactly k neighbors",
    "What should happen when two points are equally far away?",
    right.but(neighbors=lambda d, r, k: nearest(d, k)),
)
lof.mistake(
    "counts-self",
    "counts each point as its own neighbor",
    "What should the diagonal of the mask hold?",
    right.but(neighbors=lambda d, r, k: d <= r[:, None]),
)
lof.mistake(
    "drops-duplicates",
    "leaves out every neighbor at distance 0",
    "Is the point itself the only one that can be at distance 0?",
    right.but(neighbors=lambda d, r, k: (d <= r[:, None]) & (d > 0)),
)
lof.mistake(
    "mask-transposed",
    "chooses neighbors by the other point's radius",
    "Reach uses the radius of o. Whose radius decides who belongs to N(p)?",
    right.but(neighbors=lambda d, r, k: others(d <= r)),
)
lof.mistake(
    "strict-radius",
    "leaves out the points that lie exactly on the radius",
    "Where does the k-th neighbor itself lie?",
    right.but(neighbors=lambda d, r, k: others(d < r[:, None])),
)
lof.mistake(
    "skips-reach",
    "averages plain distances",
    "Which of your two matrices does mean_reachability get?",
    right.but(reach=lambda d, r: d),
)
lof.mistake(
    "skips-lrd",
    "compares mean reachabilities in place of densities",
    "Which step lies between mean_reachability and lof_scores?",
    right.but(result=lambda x, m: right_lof(1 / x, m)),
)
lof.mistake(
    "stops-at-lrd",
    "returns the LRDs",
    "Which step compares each point with its neighbors?",
    right.but(result=lambda x, m: x),
)
lof.mistake(
    "neighbors-by-reach",
    "chooses the neighbors by reachability distance",
    "Which of your two matrices decides who is a neighbor?",
    right.but(neighbors=lambda d, r, k: right_mask(np.maximum(d, r), r)),
)
