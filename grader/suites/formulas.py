"""The formulas of LOF on small arrays, from which known mistakes are put together.

In the mistakes, `p` is the points, `d` the distance matrix, `r` the radii, `m` the mask of
neighbors and `x` the densities. The variants of one mistake differ only in details.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

Array = np.ndarray
Function = Callable[..., Any]

NORMS = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf}
EPSILONS = (1e-6, 1e-8, 1e-9, 1e-10, 1e-12)


def for_each(values: Iterable[Any], variant: Function) -> list[Function]:
    """`variant` with each of `values` as its first argument."""
    return [partial(variant, value) for value in values]


def gaps(p: Array) -> Any:
    return p[:, None] - p


def right_distances(p: Array, metric: str = "manhattan") -> Any:
    return np.linalg.norm(gaps(p), NORMS[metric], axis=2)


def right_radii(d: Array, k: int) -> Array:
    return np.sort(d)[:, k]


def distinct_radii(d: Array, k: int) -> Array:
    """The k-th smallest of each row's distinct distances."""
    return np.array([np.unique(row)[k] for row in d])


def others(m: Array) -> Any:
    return m & ~np.eye(len(m), dtype=bool)


def with_self(m: Array) -> Any:
    return m | np.eye(len(m), dtype=bool)


def right_mask(d: Array, r: Array) -> Any:
    return others(d <= r[:, None])


def nearest(d: Array, k: int) -> Any:
    """Exactly k neighbors, with earlier rows first in a tie."""
    d = np.where(np.eye(len(d), dtype=bool), np.inf, d)
    return np.argsort(np.argsort(d, kind="stable")) < k


def total(values: Array, m: Array) -> Any:
    """For each point, the sum over its neighbors of a matrix's row or of a vector."""
    return np.where(m, values, 0).sum(1)


def mean(values: Array, m: Array) -> Any:
    return total(values, m) / m.sum(1)


def mean_by_k(values: Array, m: Array) -> Any:
    """The smallest neighborhood has k points, unless every point has a tie."""
    return total(values, m) / m.sum(1).min()


def right_lof(x: Array, m: Array) -> Any:
    return mean(x, m) / x


def right_ards(x: Array, m: Array) -> Any:
    return x / mean(x, m)
