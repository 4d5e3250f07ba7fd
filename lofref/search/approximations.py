"""Cheap estimates of all distances, each with a proven bound on its error."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofref.arrays import EPSILON, Floats, Integers
from lofref.search.candidates import Problem


@dataclass(frozen=True, eq=False)
class Approximation:
    """For a distance r and t = (r / unit) ** power: |estimate - t| <= relative * t + absolute."""

    estimate: Callable[[Integers], NDArray[Any]]  # queries -> (queries, points)
    unit: float
    power: int
    relative: float
    absolute: Floats  # for each query

    def farthest(self, queries: Integers, estimates: NDArray[Any]) -> Floats:
        """The largest distances that can lie behind these estimates."""
        largest = (estimates + self.absolute[queries]) / (1 - self.relative)
        return np.asarray(largest ** (1 / self.power) * self.unit)

    def closest(self, queries: Integers, estimates: NDArray[Any]) -> Floats:
        """The smallest distances that can lie behind these estimates."""
        smallest = np.maximum(estimates - self.absolute[queries], 0) / (1 + self.relative)
        return np.asarray(smallest ** (1 / self.power) * self.unit)

    def highest(self, queries: Integers, distances: Floats) -> Floats:
        """The highest estimates that these distances can get."""
        true = (distances / self.unit) ** self.power
        return true * (1 + self.relative) + self.absolute[queries]


def approximations(problem: Problem) -> Iterator[Approximation]:
    """From the fastest to the most precise."""
    if problem.metric.order == 2:
        yield by_matrix_product(problem, np.float32)
        yield by_matrix_product(problem, np.float64)
    else:
        yield by_quantizing(problem, np.int16)
        yield by_quantizing(problem, np.int32)
    yield in_full_precision(problem)


def by_matrix_product(problem: Problem, dtype: type[np.floating[Any]]) -> Approximation:
    """|a - b|² = |a|² - 2 a·b + |b|², as one product of matrices with two extra columns."""
    sample = problem.points[:: len(problem.points) // 16 + 1]
    center = np.sort(sample, axis=0)[len(sample) // 2]
    own = problem.queries is problem.points
    centered = (problem.points if own else np.vstack([problem.points, problem.queries])) - center
    unit = max(centered.max(), -centered.min(), 1e-300)
    centered *= 1 / unit
    squares = np.einsum("ij,ij->i", centered, centered)
    a, b = slice(-len(problem.queries), None), slice(len(problem.points))
    left = np.ones((len(problem.queries), len(center) + 2), dtype)
    right = np.ones((len(center) + 2, len(problem.points)), dtype)
    left[:, :-2], right[:-2] = centered[a], centered[b].T
    left[:, -2], right[-1] = squares[a], squares[b]
    left[:, :-2] *= -2
    # Rounding costs at most error * (|a| + |b|)², and that is below error * (8 |a|² + 2 r²).
    terms, limits = len(right) + 6, np.finfo(dtype)
    error = terms * float(limits.eps)
    absolute = 8 * error * squares[a] + 8 * terms * float(limits.tiny)
    return Approximation(lambda queries: left[queries] @ right, unit, 2, 2 * error, absolute)


def by_quantizing(problem: Problem, dtype: type[np.signedinteger[Any]]) -> Approximation:
    """Round to small integers, of which the processor handles dozens at a time."""
    metric = problem.metric
    low = np.minimum(problem.points.min(axis=0), problem.queries.min(axis=0))
    high = np.maximum(problem.points.max(axis=0), problem.queries.max(axis=0))
    # Rounding down moves a difference by under a step a column, and no sum can overflow.
    unit = float(metric.length(high - low)) / (np.iinfo(dtype).max - 1) or 1.0
    absolute = np.full(len(problem.queries), metric.combine.reduce(np.ones(len(low))) + 1)
    a, b = (((x - low) / unit).T.astype(dtype, "C") for x in (problem.queries, problem.points))
    return Approximation(lambda rows: metric.pairwise_totals(a[:, rows], b), unit, 1, 0, absolute)


def in_full_precision(problem: Problem) -> Approximation:
    relative = (problem.points.shape[1] + 4) * EPSILON
    return Approximation(problem.distances, 1.0, 1, relative, np.full(len(problem.queries), 1e-150))
