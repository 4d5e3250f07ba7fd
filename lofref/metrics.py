"""The three distances."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofref.arrays import Floats


@dataclass(frozen=True)
class Metric:
    """A Minkowski distance of the given order."""

    name: str
    order: float

    def term(self, differences: NDArray[Any]) -> NDArray[Any]:
        """What one column contributes, written over `differences`."""
        term: NDArray[Any] = (np.square if self.order == 2 else np.abs)(differences, differences)
        return term

    @property
    def combine(self) -> np.ufunc:
        """How the columns' terms are put together."""
        return np.maximum if self.order == np.inf else np.add

    def total(self, differences: NDArray[Any]) -> NDArray[Any]:
        """The combined terms along the last axis. They order pairs as their distances do."""
        total: NDArray[Any] = self.combine.reduce(self.term(differences), axis=-1)
        return total

    def pairwise_totals(self, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        """Totals (..., m, n) between points given as (columns, ..., m) and (columns, ..., n)."""
        a, b = a[..., :, None], b[..., None, :]
        with np.errstate():  # restores the buffer size
            np.setbufsize(64)  # or NumPy copies short rows into a buffer, which takes longer
            total = self.term(a[0] - b[0])
            scratch = np.empty_like(total)
            for own, others in zip(a[1:], b[1:], strict=True):
                self.combine(total, self.term(np.subtract(own, others, out=scratch)), out=total)
        return total

    def root(self, totals: Floats) -> Floats:
        """The distances that have these totals."""
        return np.sqrt(totals) if self.order == 2 else totals

    def length(self, differences: Floats) -> Floats:
        """The lengths of vectors that lie along the last axis, which may be overwritten."""
        if self.order == 2:  # einsum is several times faster than a sum over a short axis
            return np.asarray(np.sqrt(np.einsum("...i,...i->...", differences, differences)))
        if self.order == 1:
            return np.asarray(np.einsum("...i->...", self.term(differences)))
        return self.total(differences)

    def matrix(self, a: Floats, b: Floats) -> Floats:
        """Distances from every row of `a` to every row of `b`."""
        if len(a) * b.size <= 2**15:  # too few to be worth importing SciPy
            return self.length(a[:, None] - b)
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(a, b, "cityblock" if self.order == 1 else self.name))


METRICS = {
    metric.name: metric
    for metric in (Metric("manhattan", 1), Metric("euclidean", 2), Metric("chebyshev", np.inf))
}
ALIASES = {
    **dict.fromkeys(["l1", "cityblock", "taxicab"], "manhattan"),
    "l2": "euclidean",
    **dict.fromkeys(["linf", "infinity", "maximum"], "chebyshev"),
}


def find_metric(name: object) -> Metric | None:
    """The metric of that name or alias, in any letter case."""
    key = name.lower() if isinstance(name, str) else ""
    return METRICS.get(ALIASES.get(key, key))
