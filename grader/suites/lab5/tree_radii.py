"""Step 1: k-distances from a k-d tree."""

from typing import Any

import numpy as np

from lofkit.steps import Case, listing, number_text, step

from ..formulas import Array
from .networks import GROUPS, Network


@step(GROUPS)
def tree_radii(scene: Network) -> Case:
    def fact(row: int) -> str:
        others = np.sort(scene.distances[row])[1:]
        return f"Its distances to the others are {listing(map(number_text, others))}."

    return scene.posed(
        *(scene.points, scene.k),
        value=scene.classic.k_distances,
        given=f"k is {scene.k}.",
        fact=fact,
    )


def query(p: Array, count: int, norm: float = 1) -> Any:
    from scipy.spatial import KDTree

    return KDTree(p).query(p, count, p=norm)


tree_radii.mistake(
    "euclidean",
    "measures Euclidean distance",
    "Which distance does this lab use? Is that the default of each function you call?",
    lambda p, k: query(p, k + 1, norm=2)[0][:, k],
)
tree_radii.mistake(
    "finds-itself",
    "counts each point as its own nearest neighbor",
    "The tree holds the point that you ask about. What is the first thing that it finds?",
    lambda p, k: query(p, k + 1)[0][:, k - 1],
    lambda p, k: query(p, k)[0][:, -1],
)
tree_radii.mistake(
    "one-too-far",
    "goes one neighbor too far",
    "How many of the points that the tree finds are not other points?",
    lambda p, k: query(p, k + 2)[0][:, -1],
)
tree_radii.mistake(
    "row-numbers",
    "returns which point is the k-th nearest, not how far it is",
    "A query returns two arrays. Which comes first?",
    lambda p, k: query(p, k + 1)[1][:, k],
)
tree_radii.mistake(
    "mean-distance",
    "averages the smallest distances",
    "Is the k-distance made of several distances, or is it that to one particular point?",
    lambda p, k: query(p, k + 1)[0][:, 1:].mean(1),
)
tree_radii.mistake(
    "always-nearest",
    "returns the distance to the nearest other point, whatever k is",
    "Where in a row of sorted distances is the k-th neighbor?",
    lambda p, k: query(p, 2)[0][:, 1],
)
tree_radii.mistake(
    "wrong-axis",
    "takes a row of the query's result in place of a column",
    "The distances have a row for each point. Along which axis do the neighbors run?",
    lambda p, k: query(p, k + 1)[0][k],
    lambda p, k: query(p, k + 1)[0][-1],
)
