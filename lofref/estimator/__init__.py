"""A drop-in for scikit-learn's `LocalOutlierFactor` that keeps ties."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import neighbors
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from lofref.arrays import Floats
from lofref.classic import mean_reach
from lofref.estimator.any_metric import AnyMetricNeighbors, widened
from lofref.graph import Graph
from lofref.metrics import METRICS, Metric, find_metric
from lofref.neighbors import Neighbors

__all__ = ["LocalOutlierFactor"]

MOST_CELLS_MADE_DENSE = 10_000_000


class LocalOutlierFactor(neighbors.LocalOutlierFactor):  # type: ignore[misc]
    """scikit-learn's parameters, attributes and methods, with two differences in the scores.

    All points tied at the k-distance are neighbors. And where more than k copies of a point make
    `lofref.lof` infinite, the score is huge but finite, in any unit of length.

    Manhattan, Euclidean and Chebyshev distances use lofref's exact search, on all cores.
    Other metrics use scikit-learn's, to which `algorithm`, `leaf_size` and `n_jobs` apply.

    >>> LocalOutlierFactor(n_neighbors=2).fit_predict([[1], [2], [3], [9]]).tolist()
    [1, 1, 1, -1]
    """

    def fit(self, X: Any, y: object = None) -> Self:
        """Score the training data. `y` is ignored."""
        self._validate_params()
        X = self._checked(X, reset=True, ensure_min_samples=2)
        self.n_samples_fit_ = rows = X.shape[0]
        if self.n_neighbors > rows:
            warnings.warn(
                f"n_neighbors ({self.n_neighbors}) is greater than the total number of samples "
                f"({rows}). n_neighbors will be set to (n_samples - 1) for estimation.",
                stacklevel=2,
            )
        self.n_neighbors_ = k = min(self.n_neighbors, rows - 1)

        self._neighbors: Neighbors | AnyMetricNeighbors
        metric = self._exact_metric()
        if metric and not (sparse.issparse(X) and rows * X.shape[1] > MOST_CELLS_MADE_DENSE):
            self._neighbors = Neighbors.of(_dense(X), k, metric.name)
            self.effective_metric_, self.effective_metric_params_ = metric.name, {}
        else:
            search = self._search(X)
            self._neighbors = AnyMetricNeighbors(search, X, k)
            self.effective_metric_ = search.effective_metric_
            self.effective_metric_params_ = search.effective_metric_params_

        graph = self._neighbors.graph
        reach = mean_reach(graph, graph.radii)
        self._shortest_reach = 1e-10 * (reach[reach > 0].min() if reach.any() else 1)
        self._lrd = 1 / np.maximum(reach, self._shortest_reach)
        self.negative_outlier_factor_ = -_like(X, self._neighbors.by_row(self._factors(graph)))
        self.offset_ = -1.5
        if self.contamination != "auto":
            self.offset_ = np.percentile(self.negative_outlier_factor_, 100 * self.contamination)
        return self

    @available_if(neighbors.LocalOutlierFactor._check_novelty_score_samples)  # type: ignore[untyped-decorator]
    def score_samples(self, X: Any) -> NDArray[Any]:
        """The negated LOF of new points: lower is more outlying. Needs `novelty=True`."""
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        points = _dense(X) if isinstance(self._neighbors, Neighbors) else X
        return -_like(X, self._factors(self._neighbors.of_new(points)))

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """As in scikit-learn: exactly `n_neighbors` for each point, so ties are cut."""
        check_is_fitted(self)
        found = self._neighbors
        search = self._search(found.data.points) if isinstance(found, Neighbors) else found.search
        X = None if X is None else self._checked(X, reset=False)
        X = _dense(X) if isinstance(found, Neighbors) else X
        return search.kneighbors(X, n_neighbors, return_distance)

    def _factors(self, graph: Graph) -> Floats:
        reach = mean_reach(graph, self._neighbors.graph.radii)
        lrd = 1 / np.maximum(reach, self._shortest_reach)
        return graph.mean_of(self._lrd) / lrd

    def _checked(self, X: Any, **options: Any) -> Any:
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        return validate_data(self, X, accept_sparse="csr", ensure_all_finite=finite, **options)

    def _exact_metric(self) -> Metric | None:
        if self.metric_params:
            return None
        if self.metric in ("minkowski", "p"):
            return next((metric for metric in METRICS.values() if metric.order == self.p), None)
        return find_metric(self.metric)

    def _search(self, X: Any) -> neighbors.NearestNeighbors:
        options = self.get_params(deep=False)
        del options["contamination"], options["novelty"]
        if metric := find_metric(self.metric):
            options["metric"] = metric.name
        return neighbors.NearestNeighbors(**options).fit(widened(X))


def _dense(X: Any) -> Any:
    return X.toarray() if sparse.issparse(X) else X


def _like(X: Any, scores: Floats) -> NDArray[Any]:
    """scikit-learn gives float32 scores for float32 data."""
    return scores.astype(np.float32) if X.dtype == np.float32 else scores
