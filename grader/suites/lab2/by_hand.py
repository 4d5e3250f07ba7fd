"""The exercise on paper, with the mistakes of each of its three lists."""

from collections.abc import Iterator

import numpy as np

import lofref

from ..paper import K, Layout, Recipe
from ..personal import NAMES, NEIGHBOR_MISTAKES, ByHand, Column, PaperMistake


def datasets() -> Iterator[np.ndarray]:
    recipe = Recipe(classic=True, count=len(NAMES), columns=1, side=50, largest=99)
    return recipe.datasets(np.random.RandomState(0))


def reference(points: np.ndarray) -> list[np.ndarray]:
    result = lofref.lof(points, k=K)
    return [result.k_distances, result.lrd, result.scores]


def reach_sums(layout: Layout, radii: np.ndarray) -> np.ndarray:
    return np.asarray(layout.cardinals / layout.lrds(radii))


COLUMNS = [
    Column(
        "k_distances",
        "k-distance",
        lambda layout, _: layout.radii,
        "It is the distance to the second nearest other point.",
    ),
    Column(
        "lrds",
        "LRD",
        Layout.lrds,
        "For each neighbor, take the larger of this distance and the neighbor's k-distance. "
        "Divide the number of neighbors by the sum.",
    ),
    Column(
        "scores",
        "LOF",
        Layout.scores,
        "Divide the mean of its neighbors' LRDs by its own.",
        drift=0.01,
    ),
]
MISTAKES = [
    *NEIGHBOR_MISTAKES,
    PaperMistake(
        "own-radius",
        "takes the point's own k-distance into the maximum",
        "In reach(p, o), whose radius is it?",
        column="lrds",
        rule=lambda layout, radii: 1 / radii,
    ),
    PaperMistake(
        "plain-distances",
        "averages plain distances",
        "What is reach(p, o) when p lies inside the radius of o?",
        column="lrds",
        rule=lambda layout, _: layout.inverse_mean(layout.distances),
    ),
    PaperMistake(
        "no-inverse",
        "stops at the mean reachability",
        "Should a point that is easy to reach get a large LRD or a small one?",
        column="lrds",
        rule=lambda layout, radii: 1 / layout.lrds(radii),
    ),
    PaperMistake(
        "upside-down",
        "divides the point's own LRD by its neighbors'",
        "Should an outlier's LOF be above 1 or below?",
        column="scores",
        rule=Layout.ards,
    ),
    PaperMistake(
        "k-too-large",
        "goes on to the third nearest other point",
        "How many other points should the circle hold?",
        column="k_distances",
        rule=lambda layout, _: np.sort(layout.distances)[:, K + 1],
    ),
    PaperMistake(
        "mean-for-radius",
        "averages the distances to the two nearest points",
        "How large must the circle be to hold both?",
        column="k_distances",
        rule=lambda layout, _: np.sort(layout.distances)[:, 1 : K + 1].mean(axis=1),
    ),
    PaperMistake(
        "sum-for-radius",
        "adds the distances to the two nearest points",
        "How large must the circle be to hold both?",
        column="k_distances",
        rule=lambda layout, _: np.sort(layout.distances)[:, : K + 1].sum(axis=1),
    ),
    PaperMistake(
        "sum-of-reaches",
        "takes one over the sum of the reaches",
        "Should a second neighbor, just like the first, change the density?",
        column="lrds",
        rule=lambda layout, radii: 1 / reach_sums(layout, radii),
    ),
    PaperMistake(
        "reaches-over-k",
        "divides the sum of the reaches by k",
        "How many reaches go into the mean when there is a tie?",
        column="lrds",
        rule=lambda layout, radii: K / reach_sums(layout, radii),
    ),
    PaperMistake(
        "minimum",
        "takes the smaller of the distance and the radius",
        "Is the radius a floor under the distance, or a ceiling over it?",
        column="lrds",
        rule=lambda layout, radii: layout.inverse_mean(np.minimum(radii, layout.distances)),
    ),
    PaperMistake(
        "radius-only",
        "takes the neighbor's radius whatever the distance",
        "Where is p counted when it lies outside the fence of o?",
        column="lrds",
        rule=lambda layout, radii: 1 / layout.around(radii),
    ),
    PaperMistake(
        "sum-of-lrds",
        "adds the neighbors' LRDs without averaging them",
        "What should the score be when a point is exactly as dense as its neighbors?",
        column="scores",
        rule=lambda layout, lrds: layout.scores(lrds) * layout.cardinals,
    ),
    PaperMistake(
        "lrds-over-k",
        "divides the sum of the neighbors' LRDs by k",
        "How many LRDs go into the mean when there is a tie?",
        column="scores",
        rule=lambda layout, lrds: layout.scores(lrds) * layout.cardinals / K,
    ),
    PaperMistake(
        "no-comparison",
        "stops at the neighbors' mean LRD",
        "Dense or sparse compared with what?",
        column="scores",
        rule=Layout.around,
    ),
    PaperMistake(
        "compares-mean-reaches",
        "divides the point's mean reach by the mean of its neighbors'",
        "Is the mean of 1/2 and 1/4 the same as one over the mean of 2 and 4?",
        column="scores",
        rule=lambda layout, lrds: layout.ards(1 / lrds),
    ),
]
SAMPLE = np.array([[50], [51], [52], [54], [58]])

on_paper = ByHand("euclidean", datasets, SAMPLE, COLUMNS, reference, MISTAKES)
