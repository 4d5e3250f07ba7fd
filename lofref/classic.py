"""The Local Outlier Factor of Breunig, Kriegel, Ng and Sander (2000)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lofref.arrays import Booleans, Floats
from lofref.graph import Graph
from lofref.inputs import read_threshold
from lofref.neighbors import Neighbors
from lofref.result import Result, density_ratio, inverse
from lofref.scores import CLASSIC, Steps


@dataclass(frozen=True, eq=False, repr=False)
class ClassicLOF(Result):
    """Local outlier factors, with every step that led to them."""

    variant = CLASSIC

    mean_reachability: Floats
    lrd: Floats
    mean_neighbor_lrd: Floats
    scores: Floats

    @property
    def steps(self) -> Steps:
        return Steps(
            self.reach, self.mean_reachability, self.lrd, self.mean_neighbor_lrd, self.scores
        )

    def reach(self, row: int) -> Floats:
        """The reachability distances from a row to N(row), in the order of `neighbors[row]`."""
        return np.maximum(self.k_distances[self.neighbors[row]], self.neighbors.distances(row))

    def outliers(self, threshold: float) -> Booleans:
        """Which scores are above the threshold, by more than rounding could explain."""
        lowest = self.scores * (1 - self.neighbors.rounding(self.lrd))
        return lowest > read_threshold(threshold)

    def score_new(self, points: ArrayLike) -> Floats:
        """The LOF of points from outside the data, whose k-distances and LRDs stay as they are.

        New points are not neighbors of one another. Each call sets up its own search, so pass
        many points at once.
        """
        graph = self.neighbors.of_new(points)
        lrd = inverse(mean_reach(graph, self.neighbors.graph.radii))
        return density_ratio(graph.mean_of(self.lrd[self.neighbors.unique.representatives]), lrd)

    def _frame_columns(self) -> dict[str, Floats]:
        return {"mean_reachability": self.mean_reachability, "lrd": self.lrd, "lof": self.scores}


def lof(points: ArrayLike, *, k: int, metric: str = "euclidean") -> ClassicLOF:
    """Score each point by its Local Outlier Factor. Outliers score well above 1.

        N(p)        = every other point within k-distance(p), ties included
        reach(p, o) = max(k-distance(o), distance(p, o))
        LRD(p)      = 1 / mean of reach(p, o) over N(p)
        LOF(p)      = mean LRD of N(p) / LRD(p)

    `points` is a list, array, Series or DataFrame with one point a row. `k` never counts the point
    itself. `metric` is "euclidean", "manhattan" or "chebyshev".

    >>> lof([0.1, 0.2, 0.4, 0.6], k=1).scores.tolist()
    [1.0, 1.0, 1.5, 1.0]
    """
    neighbors = Neighbors.of(points, k, metric)
    mean_reachability = mean_reach(neighbors.graph, neighbors.graph.radii)
    lrd = inverse(mean_reachability)
    around = neighbors.graph.mean_of(lrd)
    steps = mean_reachability, lrd, around, density_ratio(around, lrd)
    return ClassicLOF(neighbors, *map(neighbors.by_row, steps))


def mean_reach(graph: Graph, k_distances: Floats) -> Floats:
    """For each query, the mean reachability distance to its neighbors."""
    return graph.mean(lambda edges: np.maximum(k_distances.take(edges.points), edges.distances))
