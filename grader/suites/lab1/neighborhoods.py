"""Step 3: the mask of neighbors."""

from typing import Any

import numpy as np

from lofkit.steps import Case, Flags, number_text, step

from ..formulas import Array, nearest, others, right_mask
from ..scenes import Scene
from .cases import GROUPS, numbers
from .distance_matrix import distance_matrix
from .k_distances import k_distances


@step(GROUPS, builds_on=[distance_matrix, k_distances])
def neighborhoods(scene: Scene) -> Case:
    def fact(row: int) -> str:
        radius, distances = number_text(scene.radii[row]), numbers(scene.distances[row])
        return f"Its radius is {radius}, and its row of distances is {distances}."

    expect = Flags(scene.neighbors)
    return scene.case(scene.distances, scene.radii, expect=expect, fact=fact, ball=True)


def first_at_radius(d: Array, r: Array) -> Any:
    tied = others(d == r[:, None])
    return others(d < r[:, None]) | (tied & (tied.cumsum(1) == 1))


neighborhoods.mistake(
    "includes-itself",
    "counts a point as its own neighbor",
    "A point is at distance 0 from itself. What should the diagonal of the mask hold?",
    lambda d, r: d <= r[:, None],
)
neighborhoods.mistake(
    "strict",
    "leaves out the points that lie exactly at the radius",
    "The k-th nearest point lies exactly at the radius. Is it a neighbor?",
    lambda d, r: others(d < r[:, None]),
    lambda d, r: d < r[:, None],
    lambda d, r: (d < r[:, None]) & (d > 0),
)
neighborhoods.mistake(
    "transposed",
    "compares with the radius of the column's point, not the row's",
    "Whose radius decides entry [i, j]? Does an array of shape (n,) line up with rows or columns?",
    lambda d, r: others(d <= r),
    lambda d, r: d <= r,
    lambda d, r: (d <= r) & (d > 0),
)
neighborhoods.mistake(
    "drops-ties",
    "keeps only the first of several tied points",
    "What should happen when two points are equally far away?",
    first_at_radius,
    lambda d, r: nearest(d, right_mask(d, r).sum(1).min()),
)
neighborhoods.mistake(
    "drops-duplicates",
    "leaves out every point at distance zero",
    "A duplicate is another point. What tells it from the point itself, if the distance does not?",
    lambda d, r: (d <= r[:, None]) & (d > 0),
)
neighborhoods.mistake(
    "only-the-boundary",
    "keeps only the points that lie exactly at the radius",
    "What about the points that are nearer than the k-th nearest?",
    lambda d, r: others(d == r[:, None]),
    lambda d, r: others(np.isclose(d, r[:, None])),
)
neighborhoods.mistake(
    "one-radius",
    "uses one radius for all points",
    "Why does `radii` have an entry for each point?",
    lambda d, r: others(d <= r.mean()),
    lambda d, r: others(d <= r.max()),
)
neighborhoods.mistake(
    "returns-indices",
    "lists the positions of the neighbors",
    "A mask has a True or False for every pair of points. What is its shape?",
    lambda d, r: [np.flatnonzero(row) for row in right_mask(d, r)],
    lambda d, r: [np.flatnonzero(row) for row in d <= r[:, None]],
)
neighborhoods.mistake(
    "tolerance",
    "rounds, or allows a fixed tolerance, when it compares with the radius",
    "What does your tolerance do when all the distances are smaller than it?",
    lambda d, r: others(d <= r[:, None] + 1e-9),
)
neighborhoods.mistake(
    "symmetric",
    "makes being a neighbor mutual",
    "A remote point has neighbors in the nearest cluster. Must it be their neighbor too?",
    lambda d, r: right_mask(d, r) | right_mask(d, r).T,
    lambda d, r: right_mask(d, r) & right_mask(d, r).T,
)
