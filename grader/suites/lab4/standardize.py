"""Columns in units of their own spread.

Constant columns hold small whole numbers, whose mean is exact in any arithmetic.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lofkit.steps import Case, Group, Numbers, step

from ..formulas import EPSILONS, Array, for_each
from ..scenes import TINY, clusters, place_text
from .cases import Rng, labeled, names_of
from .handouts import standardized


def with_constant(rng: Rng, points: np.ndarray) -> np.ndarray:
    return np.insert(points, rng.integers(points.shape[1]), rng.integers(-9, 10), axis=1)


TABLES = {
    "ordinary": Group(
        [
            [(1, 10), (1, 30), (3, 10), (3, 30)],
            [(0, 100), (1, 400), (5, 100)],
            [(39.1, 181, 3750), (46.5, 192, 3500), (50, 230, 5700), (36.7, 193, 3450)],
        ],
        lambda rng: [clusters(rng, 25, d) * rng.uniform(0.1, 900, d) for d in (2, 5)],
    ),
    "constants": Group(
        [[(1, 5), (2, 5), (6, 5)], [(0, 2, -3), (0, 4, -3)]],
        lambda rng: [with_constant(rng, clusters(rng, n, 3)) for n in (13, 20)],
    ),
    "edges": Group(
        [[[-4], [-1], [2]], [(0, 1), (1e-18, -2), (5e-18, 4)]],
        lambda rng: [
            clusters(rng, 12, 15) - 10,
            clusters(rng, 14) * [TINY, 1],
            clusters(rng, 11, 1),
        ],
    ),
}


@step(
    TABLES,
    forbid=[
        "sklearn.preprocessing.StandardScaler",
        "sklearn.preprocessing.scale",
        "scipy.stats.zscore",
        "scipy.stats.zmap",
    ],
)
def standardize(rows: Sequence[Any]) -> Case:
    points, names = np.array(rows, dtype=float), names_of(rows)
    expect = Numbers(standardized(points), slack=1e-11)
    if not names:
        return Case((points,), expect, f"{len(points)} points.")
    means, spreads = place_text(points.mean(axis=0)), place_text(points.std(axis=0))
    fact = f"The columns have means {means} and standard deviations {spreads}."
    story = f"Points {labeled(map(place_text, points))}."
    return Case((points,), expect, story, names, [fact] * len(names))


def divided(top: Array, spread: Array) -> Any:
    """With care for a spread of 0."""
    return top / np.where(spread == 0, 1, spread)


standardize.mistake(
    "divides-by-zero",
    "leaves NaN or infinity in a constant column, as a division by its spread of 0 does",
    "What should a column without any spread become?",
    lambda p: (p - p.mean(0)) / p.std(0),
)
standardize.mistake(
    "keeps-constants",
    "leaves a constant column as it was",
    "You rightly do not divide it. What should its entries become?",
    lambda p: np.where(p.std(0) > 0, standardized(p), p),
)
standardize.mistake(
    "one-constant-spoils-all",
    "lets one constant column change what happens to the others",
    "Should the others notice it? Look for `any`, `break` and an early `return`.",
    lambda p: standardized(p) * p.std(0).all(),
)
standardize.mistake(
    "sample-deviation",
    "divides by n - 1 inside the standard deviation",
    "Which divisor does the formula have, and which does your library use?",
    lambda p: divided(p - p.mean(0), p.std(0, ddof=1)),
    lambda p: (p - p.mean(0)) / p.std(0, ddof=1),
)
standardize.mistake(
    "variance",
    "takes no square root of the variance",
    "If a column is in grams, what is the unit of its variance? And what is v ** 1 / 2?",
    lambda p: divided(p - p.mean(0), p.var(0)),
)
standardize.mistake(
    "whole-table",
    "takes a mean or a standard deviation over the whole table",
    "Should grams and millimeters share a mean and a spread?",
    lambda p: (p - p.mean()) / p.std(),
    lambda p: (p - p.mean(0)) / p.std(),
)
standardize.mistake(
    "by-row",
    "takes a mean or a standard deviation along each row",
    "Along which axis do the values of one measurement lie?",
    lambda p: standardized(p.T).T,
)
standardize.mistake(
    "not-centered",
    "divides the values without subtracting the mean first",
    "What should the mean of each column be afterwards? Check your parentheses too.",
    lambda p: divided(p, p.std(0)),
    lambda p: p - divided(p.mean(0), p.std(0)),
    lambda p: p - p.mean(0) / p.std(0),
)
standardize.mistake(
    "epsilon",
    "guards the division with an added constant or a lower limit",
    "What does that do to a column whose values are all tiny? When is a column truly constant?",
    *for_each(EPSILONS, lambda e, p: (p - p.mean(0)) / (p.std(0) + e)),
    lambda p: standardized(p) * (p.std(0) > 1e-9),
)
