"""Step 2: neighborhoods as one sorted array of pairs."""

from functools import partial
from typing import Any

import numpy as np

from lofkit.steps import Case, listing, number_text, step

from ..formulas import Array, for_each
from .networks import GROUPS, TOLD, WHOLE_CITIES, Network, pairs_text
from .tree_radii import query


@step(GROUPS | WHOLE_CITIES)
def neighbor_pairs(scene: Network) -> Case:
    radii, pairs = scene.classic.k_distances, scene.pairs
    return scene.posed(
        *(scene.points, radii),
        value=pairs,
        given=f"The radii are {listing(map(number_text, radii[:TOLD]))}.\n"
        f"The pairs should be {pairs_text(pairs)}.",
        fact=lambda row: "",
        rows="row",
    )


def from_balls(p: Array, r: Array, norm: int = 1, in_order: bool = True, skip: int = 0) -> Any:
    """Leaves out the owner itself, or else the first `skip` points of its ball."""
    from scipy.spatial import KDTree

    balls = KDTree(p).query_ball_point(p, r, p=norm, return_sorted=in_order)
    return [(i, j) for i, ball in enumerate(balls) for j in ball[skip:] if skip or i != j]


def among_nearest(count: int, p: Array, r: Array) -> Any:
    asked = query(p, min(count, len(p)))[1]
    return [(i, j) for i, j in from_balls(p, r) if j in asked[i]]


neighbor_pairs.mistake(
    "euclidean",
    "measures Euclidean distance",
    "Which distance does this lab use? Is that the default of each function you call?",
    partial(from_balls, norm=2),
)
neighbor_pairs.mistake(
    "counts-itself",
    "pairs points with themselves",
    "Which point lies in every ball around p, and is never in N(p)?",
    lambda p, r: sorted([*from_balls(p, r), *enumerate(range(len(p)))]),
)
neighbor_pairs.mistake(
    "drops-first",
    "drops the first point that it finds in each ball",
    "In what order does a query list its points? Must the center be at one end?",
    partial(from_balls, skip=1),
)
neighbor_pairs.mistake(
    "drops-copies",
    "leaves out every point at distance 0",
    "A copy of a point is another point. How else can you tell a point from itself?",
    lambda p, r: [(i, j) for i, j in from_balls(p, r) if (p[i] != p[j]).any()],
)
neighbor_pairs.mistake(
    "strictly-inside",
    "leaves out the points that lie exactly on the radius",
    "Where does the k-th neighbor itself lie?",
    lambda p, r: np.reshape(from_balls(p, r - 0.5), (-1, 2)),
)
neighbor_pairs.mistake(
    "unsorted",
    "lists each point's neighbors in the order of the tree",
    "On a few points that order happens to be right. What sorts them when there are more?",
    partial(from_balls, in_order=False),
)
neighbor_pairs.mistake(
    "fixed-reserve",
    "looks only among a fixed number of nearest points",
    "How many points can be tied? Which of the tree's two questions has no such limit?",
    *for_each((10, 20), among_nearest),
)
neighbor_pairs.mistake(
    "columns-swapped",
    "lets the radius of the point in the second column decide",
    "Whose radius decides about a pair, and in which column does that point belong?",
    lambda p, r: np.fliplr(from_balls(p, r)),
    lambda p, r: sorted(pair[::-1] for pair in from_balls(p, r)),
)
