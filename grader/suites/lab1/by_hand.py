"""The exercise on paper, with the mistakes of each of its three lists."""

from collections.abc import Iterator

import numpy as np

import lofref

from ..paper import K, Layout, Recipe, with_one_tie
from ..personal import NAMES, NEIGHBOR_MISTAKES, ByHand, Column, PaperMistake
from .cases import METRIC

OTHER_METRIC, OTHER_WAY = {
    "manhattan": ("euclidean", "along straight lines"),
    "euclidean": ("manhattan", "along a street grid"),
}[METRIC]


def datasets() -> Iterator[np.ndarray]:
    """With one tie in either metric, so that a change of metric needs no new data."""
    recipe = Recipe(classic=False, count=len(NAMES), columns=2, side=10, largest=99)
    for points in recipe.datasets(np.random.RandomState(0)):
        yield from with_one_tie(points[None], "euclidean")


def reference(points: np.ndarray) -> list[np.ndarray]:
    result = lofref.simplified_lof(points, k=K, metric=METRIC)
    return [result.cardinals, result.densities, result.ards]


COLUMNS = [
    Column(
        "cardinals",
        "cardinal",
        lambda layout, _: layout.cardinals,
        "Count the points that are at most as far away as the second nearest.",
    ),
    Column(
        "densities",
        "density",
        Layout.densities,
        "Divide the number of its neighbors by the sum of the distances to them.",
    ),
    Column(
        "ards",
        "ARD",
        Layout.ards,
        "Divide its density by the mean of its neighbors' densities.",
        drift=0.01,
    ),
]
MISTAKES = [
    *NEIGHBOR_MISTAKES,
    PaperMistake(
        OTHER_METRIC,
        f"measures {OTHER_WAY}",
        "Which distance does this lab use?",
        lambda points, _: [Layout.of(points, metric=OTHER_METRIC)],
    ),
    PaperMistake(
        "divides-by-k",
        "divides by k in place of the number of neighbors",
        "How many distances go into the mean when there is a tie?",
        column="densities",
        rule=lambda layout, _: K / layout.total(layout.distances),
    ),
    PaperMistake(
        "no-inverse",
        "stops at the mean distance",
        "Should a point with close neighbors get a large density or a small one?",
        column="densities",
        rule=lambda layout, cardinals: 1 / layout.densities(cardinals),
    ),
    PaperMistake(
        "upside-down",
        "divides the neighbors' density by the point's own",
        "Should an outlier's ARD be above 1 or below?",
        column="ards",
        rule=Layout.scores,
    ),
]
# On one line, so that the solution is right in either metric.
SAMPLE = np.array([(0, 1), (1, 1), (2, 1), (4, 1), (8, 1)])

on_paper = ByHand(METRIC, datasets, SAMPLE, COLUMNS, reference, MISTAKES)
