"""The neighborhoods of a data set, row by row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from lofref.arrays import EPSILON, Booleans, Floats, Integers
from lofref.connect import connect
from lofref.graph import Graph
from lofref.inputs import CheckedPoints, read_k, read_metric, read_points
from lofref.memory import require_memory
from lofref.space import Space
from lofref.unique_rows import UniqueRows

Scalar = TypeVar("Scalar", bound=np.generic)


@dataclass(frozen=True, eq=False, repr=False)
class Neighbors(Sequence[Integers]):
    """`neighbors[i]` holds the row positions of N(i), ascending.

    Rows are listed on demand, since m copies of a point have m * (m - 1) pairs of neighbors.
    """

    data: CheckedPoints
    k: int
    space: Space
    unique: UniqueRows
    graph: Graph

    @classmethod
    def of(cls, points: object, k: object, metric: object) -> "Neighbors":
        data = read_points(points)
        count = read_k(k, len(data.values))
        space = Space.of(data.values, read_metric(metric))
        unique = UniqueRows.of(data.values)
        return cls(data, count, space, unique, connect(space, unique, count))

    def __len__(self) -> int:
        return len(self.data.values)

    def __repr__(self) -> str:
        shown = [np.array2string(rows, separator=", ", threshold=30) for rows in self[:10]]
        return f"Neighbors([{', '.join(shown)}{', ...' if len(self) > 10 else ''}])"

    @overload
    def __getitem__(self, row: int) -> Integers: ...
    @overload
    def __getitem__(self, row: slice) -> list[Integers]: ...
    def __getitem__(self, row: int | slice) -> Integers | list[Integers]:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        return self._listed(row)[0]

    def distances(self, row: int) -> Floats:
        """The distances from a row to its neighbors, in the order of `neighbors[row]`."""
        return self._listed(row)[1]

    def mask(self) -> Booleans:
        """The (n, n) mask whose row i marks N(i)."""
        needed = len(self) ** 2 + len(self.unique) ** 2
        require_memory(needed, f"the mask of {len(self):,} rows", "use neighbors[row] instead")
        among_points = np.zeros((len(self.unique), len(self.unique)), bool)
        for block in self.graph.blocks:
            among_points[np.repeat(block.queries, np.diff(block.bounds)), block.points] = True
        mask: Booleans = among_points[np.ix_(self.unique.of_row, self.unique.of_row)]
        np.fill_diagonal(mask, False)
        return mask

    def of_new(self, points: object) -> Graph:
        """The neighborhoods, in this data, of points from outside it."""
        values = np.concatenate([self.data.values, read_points(points, like=self.data).values])
        space = Space.of(values, self.space.metric)
        return connect(space, self.unique, self.k, np.arange(len(self), len(values)))

    def by_row(self, of_point: NDArray[Scalar]) -> NDArray[Scalar]:
        """Expand one value for each distinct point to one for each row."""
        values: NDArray[Scalar] = of_point.take(self.unique.of_row)
        values.flags.writeable = False
        return values

    def rounding(self, densities: Floats) -> Floats:
        """For each row, a bound on the relative error in its ratio to its neighbors' densities."""
        rows, space = self.unique.representatives, self.space
        densities = np.where(np.isinf(densities[rows]), 0, densities[rows])
        own = np.minimum(4 * space.noise[rows] / space.scale * densities, 1)
        around = self.graph.mean_of(densities)
        theirs = self.graph.mean_of(own * densities) / np.where(around > 0, around, 1)
        arithmetic = EPSILON * (16 + 2 * space.values.shape[1] + 4 * np.log2(self.graph.cardinals))
        # The cap keeps a verdict from contradicting the printed score.
        return self.by_row(np.minimum(own + theirs + arithmetic, 1e-6))

    def _listed(self, row: int) -> tuple[Integers, Floats]:
        points, distances = self.graph.neighborhood(self.unique.of_row[row])
        rows = self.unique.rows(points)
        order = np.argsort(rows)
        order = order[rows[order] != row % len(self)]
        return rows[order], np.repeat(distances, self.unique.sizes[points])[order]
