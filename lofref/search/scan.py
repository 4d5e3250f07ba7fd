"""Estimate every distance, then measure the few that matter: the way for many columns."""

import math
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofref.arrays import Integers
from lofref.parallel import single_threaded
from lofref.search.approximations import Approximation, approximations
from lofref.search.candidates import Candidates, Problem, Searcher


class Scan(Searcher):
    needs_width = False

    def __init__(self, problem: Problem, approximation: Approximation | None = None) -> None:
        super().__init__(problem)
        self.approximation = approximation or _fastest_selective(problem)

    def batch_size(self) -> int:
        if self.problem.is_small:
            return len(self.problem.queries)
        return min(max(2**24 // len(self.problem.points), 32), 500)

    def running(self) -> AbstractContextManager[object]:
        return single_threaded("blas")

    def nearest(self, queries: Integers, width: int) -> Candidates:
        problem, size = self.problem, len(self.problem.points)
        step = max(2**19 // size, 32 if self.approximation.power == 2 else 1)
        hits = [
            _shortlist(problem, self.approximation, queries[start : start + step]) + start * size
            for start in range(0, len(queries), step)
        ]
        owners, points = np.divmod(np.concatenate(hits), size)
        lengths = np.bincount(owners)
        # One far outlier can be tied with everything. Cut its list short, so that it is asked
        # about again, rather than pad the whole batch to its length.
        longest = min(lengths.max(), 8 * np.sort(lengths)[len(lengths) // 2])
        if (cut := lengths > longest).any():
            kept = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners] < longest
            owners, points = owners[kept], points[kept]
        filled = np.arange(longest) < lengths[:, None]
        padded_points, distances = np.zeros(filled.shape, np.intp), np.full(filled.shape, np.inf)
        padded_points[filled] = points
        distances[filled] = problem.measure(queries[owners], points)
        return Candidates.sorting(padded_points, distances, np.where(cut, 0, np.inf))


def _shortlist(problem: Problem, approximation: Approximation, queries: Integers) -> Integers:
    """Flat positions, in the (queries, points) matrix, of all pairs that may be neighbors."""
    estimates = approximation.estimate(queries)
    radii = approximation.farthest(queries, _bound_on_smallest(estimates, problem.count))
    cutoffs = approximation.highest(queries, (radii + problem.slack(queries, radii)) * (1 + 1e-13))
    limits = (np.finfo if estimates.dtype.kind == "f" else np.iinfo)(estimates.dtype)
    cutoffs = np.minimum(cutoffs, limits.max)
    return np.flatnonzero(estimates <= cutoffs.astype(estimates.dtype)[:, None])


def _bound_on_smallest(estimates: NDArray[Any], count: int) -> NDArray[Any]:
    """For each row, a value with at least `count` entries at or below it, and few more.

    Dealing a row into groups and selecting among their minima is far cheaper than selecting
    in the whole row, and the smallest entries seldom share a group.
    """
    rows, size = estimates.shape
    groups = min(size, max(8 * count, 4 * math.isqrt(size)))
    dealt = size - size % groups
    minima = estimates[:, :dealt].reshape(rows, -1, groups).min(axis=1)
    rest = minima[:, : size - dealt]
    np.minimum(rest, estimates[:, dealt:], out=rest)
    minima = minima.astype(np.result_type(minima, np.float32))
    return np.asarray(np.partition(minima, count - 1)[:, count - 1])


def _fastest_selective(problem: Problem) -> Approximation:
    """On widely spread data, a coarse approximation shortlists nearly everything."""
    if problem.is_small:  # the worst case is cheap, and a trial is not
        return next(approximations(problem))
    probe = problem.probe
    affordable = 2 * probe.within(1) + len(problem.points) / 50
    with single_threaded("blas"):
        for approximation in approximations(problem):
            if len(_shortlist(problem, approximation, probe.queries)) <= affordable * len(
                probe.queries
            ):
                break
    return approximation
