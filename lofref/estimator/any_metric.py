"""Neighborhoods with their ties, for any metric, from scikit-learn's search.

Exact arithmetic is out of reach here, so distances that agree to 12 digits count as tied.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from lofref.arrays import Floats, Integers
from lofref.graph import Edges, Graph, require_room
from lofref.search.candidates import portions

RELATIVE_TOLERANCE = 1e-12
# These are 1 minus a ratio, so their rounding error does not shrink with the distance.
ABSOLUTE_TOLERANCES = {"cosine": 1e-14, "correlation": 1e-14}


class AnyMetricNeighbors:
    """The part of `Neighbors` that the estimator uses. Copies of a point are not grouped."""

    def __init__(self, search: NearestNeighbors, points: Any, k: int) -> None:
        self.search, self.k = search, k
        self.graph = self._connect(points, own=True)

    def of_new(self, points: Any) -> Graph:
        return self._connect(points, own=False)

    def by_row(self, values: Floats) -> Floats:
        return values

    def _connect(self, points: Any, own: bool) -> Graph:
        most = self.search.n_samples_fit_
        if self.search.metric == "precomputed" and sparse.issparse(points):
            most = max(np.diff(points.indptr).min(), self.k + own)
        points, blocks = widened(points), list[Edges]()
        pending, width = np.arange(points.shape[0]), self.k + own + 1
        while len(pending):  # ask for more until a point beyond the k-distance shows up
            width = min(width, most)
            require_room(len(pending), width - own - 1, self.k)
            blocks += self._complete(points, pending, width, own, last=width == most)
            pending = np.setdiff1d(pending, np.concatenate([[], *(b.queries for b in blocks)]))
            width *= 4
        return Graph(blocks)

    def _complete(
        self, points: Any, pending: Integers, width: int, own: bool, last: bool
    ) -> Iterator[Edges]:
        """The neighborhoods that end within the `width` nearest points."""
        noise = ABSOLUTE_TOLERANCES.get(self.search.effective_metric_, 0)
        for queries in portions(pending, 2**22 // width):
            distances, found = self.search.kneighbors(points[queries], width)
            if (undefined := np.isnan(distances[:, : self.k + own]).any(axis=1)).any():
                raise ValueError(
                    f"row {queries[undefined][0]} has undefined (NaN) distances in the metric "
                    f"{self.search.metric!r}; drop the row or use another metric"
                )
            distances = np.nan_to_num(distances, nan=np.inf)
            distances = np.where(distances > noise, distances, 0).astype(float)
            horizon = distances.max(axis=1)
            if own:
                distances[found == queries[:, None]] = np.inf
            radii = np.partition(distances, self.k - 1)[:, self.k - 1]
            limits = radii * (1 + RELATIVE_TOLERANCE) + noise
            done = (horizon > limits) | last
            inside = (distances <= limits[:, None]) & done[:, None]
            if done.any():
                bounds = np.append(0, inside.sum(axis=1)[done].cumsum())
                lengths = np.minimum(distances, radii[:, None])[inside]
                others = found[inside].astype(np.int32)
                yield Edges(queries[done], radii[done], bounds, others, lengths, None)


def widened(points: Any) -> Any:
    """float32 has too few digits to tell a tie."""
    return points.astype(np.float64) if points.dtype == np.float32 else points
