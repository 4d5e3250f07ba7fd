"""Simplified LOF: a point's density against the mean density of its neighbors."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from lofref.arrays import Booleans, Floats
from lofref.inputs import read_threshold
from lofref.neighbors import Neighbors
from lofref.result import Result, density_ratio, inverse
from lofref.scores import SIMPLIFIED, Steps


@dataclass(frozen=True, eq=False, repr=False)
class SimplifiedLOF(Result):
    """Average relative densities (ARDs), with every step that led to them."""

    variant = SIMPLIFIED

    mean_distances: Floats
    densities: Floats
    mean_neighbor_densities: Floats
    ards: Floats

    @property
    def steps(self) -> Steps:
        arrays = self.mean_distances, self.densities, self.mean_neighbor_densities, self.ards
        return Steps(self.neighbors.distances, *arrays)

    def outliers(self, threshold: float) -> Booleans:
        """Which ARDs are below the threshold, by more than rounding could explain."""
        highest = self.ards * (1 + self.neighbors.rounding(self.densities))
        return highest < read_threshold(threshold)

    def score_new(self, points: ArrayLike) -> Floats:
        """The ARD of points from outside the data, whose densities stay as they are.

        New points are not neighbors of one another. Each call sets up its own search, so pass
        many points at once.
        """
        graph = self.neighbors.of_new(points)
        around = graph.mean_of(self.densities[self.neighbors.unique.representatives])
        return density_ratio(inverse(graph.mean(lambda edges: edges.distances)), around)

    def _frame_columns(self) -> dict[str, Floats]:
        return {"density": self.densities, "ard": self.ards}


def simplified_lof(points: ArrayLike, *, k: int, metric: str = "manhattan") -> SimplifiedLOF:
    """Score each point as the R package OutliersLearn does. Outliers have a low ARD.

        N(p)       = every other point within the distance of the k-th nearest, ties included
        density(p) = 1 / mean distance from p to N(p)
        ARD(p)     = density(p) / mean density of N(p)

    `points` is a list, array, Series or DataFrame with one point a row. `k` never counts the point
    itself. `metric` is "manhattan", "euclidean" or "chebyshev".

    >>> simplified_lof([1, 2, 3, 9], k=2).outliers(0.5).tolist()
    [False, False, False, True]
    """
    neighbors = Neighbors.of(points, k, metric)
    mean_distances = neighbors.graph.mean(lambda edges: edges.distances)
    densities = inverse(mean_distances)
    around = neighbors.graph.mean_of(densities)
    steps = mean_distances, densities, around, density_ratio(densities, around)
    return SimplifiedLOF(neighbors, *map(neighbors.by_row, steps))
