"""The numbers that simplified and classic LOF share: all that the tutorial and the plots read."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from lofref.arrays import Booleans, Floats, Integers
from lofref.memory import require_memory
from lofref.neighbors import Neighbors

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Variant:
    """The words of one variant of LOF, and the threshold used when none is given."""

    title: str
    score: str
    density: str
    threshold: float
    outliers_are_high: bool

    @property
    def beyond(self) -> str:
        return "above" if self.outliers_are_high else "below"

    @property
    def sign(self) -> str:
        return ">" if self.outliers_are_high else "<"


SIMPLIFIED = Variant("Simplified LOF", "ARD", "density", 0.5, outliers_are_high=False)
CLASSIC = Variant("Classic LOF", "LOF", "LRD", 1.5, outliers_are_high=True)


class Steps(NamedTuple):
    """A length is a distance in simplified LOF, and a reachability distance in classic LOF."""

    lengths: Callable[[int], Floats]  # from a row to its neighbors
    mean_lengths: Floats
    densities: Floats
    neighbor_densities: Floats  # the mean over the neighbors
    scores: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Scores(ABC):
    """Every array has one entry for each row of the data, and is read-only."""

    variant: ClassVar[Variant]
    neighbors: Neighbors

    @property
    def points(self) -> Floats:
        """The data, as an (n, d) array."""
        return self.neighbors.data.points

    @property
    def labels(self) -> pd.Index[Any] | None:
        """The index of the DataFrame or Series that was scored."""
        return self.neighbors.data.labels

    @property
    def columns(self) -> tuple[str, ...] | None:
        return self.neighbors.data.columns

    @property
    def k(self) -> int:
        return self.neighbors.k

    @property
    def metric(self) -> str:
        return self.neighbors.space.metric.name

    @cached_property
    def k_distances(self) -> Floats:
        """The distance from each point to its k-th nearest other point."""
        return self.neighbors.by_row(self.neighbors.graph.radii)

    @cached_property
    def cardinals(self) -> Integers:
        """The size of each neighborhood: k, or more where there are ties."""
        return self.neighbors.by_row(self.neighbors.graph.cardinals)

    def distances_from(self, row: int) -> Floats:
        """The distances from one row to every row."""
        return self.neighbors.space.distances_from(row)

    def distance_matrix(self) -> Floats:
        """All (n, n) distances. Scoring never builds this matrix."""
        rows = len(self.neighbors)
        require_memory(8 * rows**2, f"the matrix of {rows:,} rows", "use distances_from(row)")
        return np.fromiter(map(self.distances_from, range(rows)), (np.float64, rows), rows)

    @property
    @abstractmethod
    def steps(self) -> Steps:
        """The arrays of either variant, under common names."""

    @abstractmethod
    def outliers(self, threshold: float) -> Booleans:
        """Which rows lie strictly beyond the threshold."""

    @abstractmethod
    def _frame_columns(self) -> dict[str, Floats]:
        """The columns that follow the cardinal in `to_frame`."""

    def to_frame(self) -> pd.DataFrame:
        """One row for each point and one column for each step, under the data's own index."""
        import pandas as pd

        shared = {"k_distance": self.k_distances, "cardinal": self.cardinals}
        return pd.DataFrame({**shared, **self._frame_columns()}, index=self.labels)

    def __repr__(self) -> str:
        rows, columns = self.points.shape
        return (
            f"{type(self).__name__}({rows} x {columns} points, k={self.k}, metric={self.metric!r})"
        )
