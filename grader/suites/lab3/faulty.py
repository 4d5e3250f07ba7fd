"""The programs that lab 3 asks students to break. Each has one fault and is otherwise right.

All use Manhattan distance, and decide ties exactly, so that rounding exposes nothing.
"""

from fractions import Fraction

import numpy as np

import lofref
from lofref.result import density_ratio, inverse

from .duplicates import occurrences

SCIKIT_LEARN_EPSILON = 1e-10


def exact_distances(points: np.ndarray) -> np.ndarray:
    """An (n, n) array of fractions, from the decimals as written."""
    written = np.array([[Fraction(repr(x)) for x in row] for row in points.tolist()])
    return np.asarray(np.abs(written[:, None] - written).sum(axis=2))


def first_k(points: np.ndarray, k: int) -> np.ndarray:
    """The (n, k) rows of each point's nearest others. The earlier row wins a tie."""
    distances = exact_distances(points)
    np.fill_diagonal(distances, -1)
    return np.argsort(distances, axis=1, kind="stable")[:, 1 : k + 1]


def lof_among(points: np.ndarray, chosen: np.ndarray, epsilon: float = 0) -> np.ndarray:
    """LOF as scikit-learn computes it, once it has chosen exactly k neighbors for each point."""
    distances = np.take_along_axis(exact_distances(points), chosen, axis=1).astype(float)
    reach = np.maximum(distances, distances.max(axis=1)[chosen])
    lrd = inverse(reach.mean(axis=1) + epsilon)
    return density_ratio(lrd[chosen].mean(axis=1), lrd)


def lof_of_first_k(points: np.ndarray, k: int) -> np.ndarray:
    return lof_among(points, first_k(points, k))


def lof_with_epsilon(points: np.ndarray, k: int) -> np.ndarray:
    """scikit-learn's LOF, where no tie leaves it a choice of neighbors."""
    return lof_among(points, first_k(points, k), SCIKIT_LEARN_EPSILON)


def ards_of_two_columns(points: np.ndarray, k: int) -> np.ndarray:
    """OutliersLearn reads the first two columns alone."""
    return lofref.simplified_lof(points[:, :2], k=k).ards


def ards_with_own_density(points: np.ndarray, k: int) -> np.ndarray:
    """OutliersLearn finds neighbors again by their distance, and a distance of 0 finds p too."""
    right = lofref.simplified_lof(points, k=k)
    extra = np.where(occurrences(points) > 1, right.densities / right.cardinals, 0)
    return np.asarray(right.densities / (right.mean_neighbor_densities + extra))


def runs_past_last_row(points: np.ndarray, k: int) -> np.ndarray:
    """Where OutliersLearn crashes: it ends a tie at the next larger distance, and there is none."""
    return np.asarray(lofref.simplified_lof(points, k=k).cardinals == len(points) - 1)
