"""Small datasets for work on paper: whole coordinates, one tie that matters, friendly fractions.

The formulas here take a stack of datasets as readily as one. They sift thousands of candidates
at once, and they continue from a student's own numbers. Right answers come from lofref.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

K = 2
BATCH = 5_000
PATIENCE = 50  # so many batches in a row with nothing new end a search


@dataclass(frozen=True, eq=False)
class Layout:
    """How far apart the points are, and who counts as whose neighbor."""

    distances: np.ndarray
    radii: np.ndarray
    neighbors: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray, k: int = K, metric: str = "manhattan") -> "Layout":
        gaps = [np.abs(x[..., :, None] - x[..., None, :]) for x in np.moveaxis(points, -1, 0)]
        # The root of a whole sum is the same for tied pairs, which np.hypot does not promise.
        straight = metric == "euclidean" and len(gaps) > 1
        distances = np.asarray(np.sqrt(sum(gap**2 for gap in gaps)) if straight else sum(gaps))
        radii = np.sort(distances)[..., k]
        others = ~np.eye(points.shape[-2], dtype=bool)
        return cls(distances, radii, (distances <= radii[..., None]) & others)

    @property
    def cardinals(self) -> np.ndarray:
        return np.asarray(self.neighbors.sum(axis=-1))

    @property
    def tied(self) -> np.ndarray:
        """The neighbors on the edge of a neighborhood that has more than K."""
        return np.asarray(
            (self.distances == self.radii[..., None]) & (self.cardinals > K)[..., None]
        )

    def total(self, pairs: np.ndarray) -> np.ndarray:
        """Each row of a matrix, summed over that point's neighbors."""
        return np.asarray((pairs * self.neighbors).sum(axis=-1))

    def around(self, values: np.ndarray) -> np.ndarray:
        """The mean value of each point's neighbors."""
        return np.asarray(self.total(values[..., None, :]) / self.cardinals)

    def densities(self, cardinals: np.ndarray) -> np.ndarray:
        return np.asarray(cardinals / self.total(self.distances))

    def ards(self, densities: np.ndarray) -> np.ndarray:
        return np.asarray(densities / self.around(densities))

    def lrds(self, radii: np.ndarray) -> np.ndarray:
        return self.inverse_mean(np.maximum(radii[..., None, :], self.distances))

    def scores(self, lrds: np.ndarray) -> np.ndarray:
        return np.asarray(self.around(lrds) / lrds)

    def inverse_mean(self, pairs: np.ndarray) -> np.ndarray:
        return np.asarray(self.cardinals / self.total(pairs))


@dataclass(frozen=True)
class Recipe:
    """Datasets of one difficulty.

    Coordinates lie below `side`, and no final score has a denominator above `largest`.
    """

    classic: bool
    count: int
    columns: int
    side: int
    largest: int

    def datasets(self, rng: np.random.RandomState) -> Iterator[np.ndarray]:
        """Datasets of which no two have the same table of distances, until new ones run out.

        NumPy promises that a `RandomState`, unlike a `Generator`, never changes its stream.
        """
        seen: set[bytes] = set()
        barren = 0
        while barren < PATIENCE:
            barren += 1
            drawn = rng.randint(self.side, size=(BATCH, self.count, self.columns), dtype=np.int64)
            sifted = self.sift(drawn)
            for points, table in zip(sifted, Layout.of(sifted).distances, strict=True):
                if table.tobytes() not in seen:
                    seen.add(table.tobytes())
                    barren = 0
                    yield points

    def sift(self, points: np.ndarray) -> np.ndarray:
        """Keep the datasets with one tie, which matters, one outlier and friendly scores."""
        points = with_one_tie(points)
        layout = Layout.of(points)
        density = layout.lrds(layout.radii) if self.classic else layout.densities(layout.cardinals)
        scores = layout.scores(density) if self.classic else layout.ards(density)
        multiples = scores[..., None] * np.arange(1, self.largest + 1)
        friendly = (np.abs(multiples - multiples.round()) < 1e-9).any(axis=2).all(axis=1)
        pair = density[layout.tied.any(axis=1)].reshape(-1, 2)
        tie_matters = pair.max(axis=1) > 1.21 * pair.min(axis=1)
        *_, second, first = np.sort(layout.scores(density)).T
        one_stands_out = (first > 1.61) & (second < 1.41)
        return np.asarray(points[friendly & tie_matters & one_stands_out])


def with_one_tie(points: np.ndarray, metric: str = "manhattan") -> np.ndarray:
    """The datasets of distinct points in which just one has two tied for its last neighbor."""
    nearest = np.sort(Layout.of(points, metric=metric).distances)
    ties = nearest[..., K, None] == nearest
    one_tie = (ties[..., K + 1].sum(axis=1) == 1) & (
        (ties.sum(axis=2) * ties[..., K + 1]).sum(axis=1) == 2
    )
    return np.asarray(points[one_tie & nearest[..., 1].all(axis=1)])
