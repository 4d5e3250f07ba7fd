"""Scan each leaf of a coarse k-d tree against the points around it: the way for large data.

A tree alone pays for every branch of every query, and a scan alone pays for every pair. Here the
tree prunes once for the hundreds of queries in a cell, which then share one matrix of estimates.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np

from lofref.arrays import Floats, Integers
from lofref.parallel import single_threaded
from lofref.search.approximations import approximations
from lofref.search.candidates import Candidates, Problem, Searcher, portions
from lofref.search.selection import smallest
from lofref.search.tree import Tree


class Cells(Searcher):
    """Finds the points' own neighbors, and leaves stragglers such as outliers to the fallback."""

    def __init__(self, problem: Problem, fallback: Searcher, size: int) -> None:
        super().__init__(problem, fallback)
        tree = Tree(problem, leaf_size=size)
        self.points = tree.order()  # cell after cell
        self.columns = problem.points.T.take(self.points, axis=1)
        self.bounds = np.array([*_leaf_starts(tree.tree.tree), len(self.points)])
        self.lows = np.minimum.reduceat(self.columns, self.bounds[:-1], axis=1)
        self.highs = np.maximum.reduceat(self.columns, self.bounds[:-1], axis=1)
        self.cell_of = np.empty_like(self.points)
        self.cell_of[self.points] = np.arange(len(self.bounds) - 1).repeat(np.diff(self.bounds))

    def batches(self) -> list[Integers]:
        """Runs of whole cells."""
        firsts = np.unique(self.cell_of[self.points[::2048]])
        return np.split(self.points, self.bounds[firsts[1:]])

    def running(self) -> AbstractContextManager[object]:
        return single_threaded("blas")

    def nearest(self, queries: Integers, width: int) -> Candidates:
        if self.problem.metric.order != 2:  # each column adds error to the integer estimates
            width += min(len(self.columns) // 2 - 1, width)
        # A row that stays as it is has a horizon of 0, which sends it to the fallback.
        points = np.zeros((len(queries), width), np.intp)
        distances, horizon = np.zeros(points.shape), np.zeros(len(queries))
        first, last = self.cell_of[queries[[0, -1]]]
        for cell in range(first, last + 1):
            if found := self._scan(cell, width):
                rows = slice(*self.bounds[cell : cell + 2] - self.bounds[first])
                points[rows], distances[rows], horizon[rows] = found
        return Candidates(points, distances, horizon)

    def _scan(self, cell: int, width: int) -> Candidates | None:
        """None for a cell of so few queries that the fallback is faster."""
        run = slice(*self.bounds[cell : cell + 2])
        own, size = self.columns[:, run], run.stop - run.start
        if size <= max(width, 32):
            return None
        # Any margin is safe. This one is enough for nearly all of the cell's queries.
        sample = np.partition(self.problem.metric.matrix(own.T[:: size // 8], own.T), width)
        margin = 1.25 * np.sort(sample[:, width])[len(sample) // 2]
        near = np.flatnonzero(self._gaps(cell, self.lows, self.highs) <= margin)
        starts, stops = self.bounds[near], self.bounds[near + 1]
        # Gathering a point costs about as much as scanning it for 400 queries.
        if 400 * (stops - starts).sum() > size * len(self.points):
            return None
        runs = list(map(slice, starts.tolist(), stops.tolist()))
        around = np.concatenate([self.columns[:, each] for each in runs], axis=1)
        kept = np.flatnonzero(self._gaps(cell, around, around) <= margin)

        # Estimates from local coordinates stay precise, however far apart the clusters are.
        local = replace(self.problem, points=around.take(kept, axis=1).T, queries=own.T)
        approximation, queries = next(approximations(local)), np.arange(size)
        parts = portions(queries, max(2**20 // len(kept), 32))
        picks = [smallest(approximation.estimate(part), width) for part in parts]
        chosen, floors = map(np.concatenate, zip(*picks, strict=True))

        points = np.concatenate([self.points[each] for each in runs]).take(kept).take(chosen)
        distances = self.problem.measure(self.points[run].repeat(width), points.ravel())
        # To reach a point beyond the margin, a query must first get out of its cell.
        depth = np.minimum(own - self.lows[:, [cell]], self.highs[:, [cell]] - own).min(axis=0)
        horizon = np.minimum(approximation.closest(queries, floors), depth + margin) * (1 - 1e-10)
        return Candidates.sorting(points, distances.reshape(points.shape), horizon)

    def _gaps(self, cell: int, lows: Floats, highs: Floats) -> Floats:
        """The distances from a cell's box to other boxes, whose corners are columns."""
        gaps = np.maximum(lows - self.highs[:, [cell]], self.lows[:, [cell]] - highs)
        return self.problem.metric.length(np.maximum(gaps, 0, out=gaps).T)


def _leaf_starts(root: Any) -> Iterator[int]:
    stack = [root]
    while stack:
        node = stack.pop()
        if node.lesser is None:
            yield node.start_idx
        else:
            stack += [node.greater, node.lesser]
