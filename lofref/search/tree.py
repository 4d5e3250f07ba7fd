"""K-d trees: the fastest way when the data spreads in few directions."""

from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np

from lofref.arrays import Floats, Integers
from lofref.parallel import single_threaded
from lofref.search.candidates import Candidates, Problem, Searcher


class Tree(Searcher):
    """SciPy's tree, for any metric."""

    def __init__(self, problem: Problem, leaf_size: int = 32) -> None:
        from scipy.spatial import cKDTree

        super().__init__(problem)
        self.tree = cKDTree(problem.points, leafsize=leaf_size, balanced_tree=False)

    def order(self) -> Integers:
        # In the tree's own order, one query finds in the cache what the last one read.
        if self.problem.queries is self.problem.points:
            return np.asarray(self.tree.indices)
        return super().order()

    def nearest(self, queries: Integers, width: int) -> Candidates:
        at = self.problem.queries.take(queries, axis=0)
        distances, points = self.tree.query(at, range(1, width + 1), p=self.problem.metric.order)
        return _with_horizon(self.problem, points, distances)


class EuclideanTree(Searcher):
    """pykdtree's tree, which is half again as fast as SciPy's."""

    def __init__(self, problem: Problem) -> None:
        from pykdtree.kdtree import KDTree

        super().__init__(problem)
        self.tree = KDTree(problem.points, leafsize=24)

    def running(self) -> AbstractContextManager[object]:
        return single_threaded("openmp")

    def nearest(self, queries: Integers, width: int) -> Candidates:
        if width > 100:  # its insertion sort takes quadratic time
            return self._wide.nearest(queries, width)
        with self.running():  # on Linux, each thread has a limit of its own
            distances, points = self.tree.query(self.problem.queries.take(queries, axis=0), width)
        shape = len(queries), width
        return _with_horizon(self.problem, points.reshape(shape), distances.reshape(shape))

    @cached_property
    def _wide(self) -> Tree:
        return Tree(self.problem)


def _with_horizon(problem: Problem, points: Integers, distances: Floats) -> Candidates:
    if points.shape[1] == len(problem.points):
        return Candidates(points, distances, np.full(len(points), np.inf))
    # A tree prunes with rounded bounds, so it may pass over a point that is barely nearer.
    return Candidates(points, distances, distances[:, -1] * (1 - 1e-13))
