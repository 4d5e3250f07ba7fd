"""Other definitions of an anomaly, to set beside LOF."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lofref.arrays import Floats, Integers
from lofref.classic import lof
from lofref.inputs import read_points
from lofref.metrics import METRICS
from lofref.neighbors import Neighbors
from lofref.simplified import simplified_lof
from lofref.space import Space

if TYPE_CHECKING:
    import pandas as pd


def k_distance(points: ArrayLike, *, k: int, metric: str = "euclidean") -> Floats:
    """The distance from each point to its k-th nearest other point. Higher is more anomalous."""
    neighbors = Neighbors.of(points, k, metric)
    return neighbors.by_row(neighbors.graph.radii)


def isolation_forest(points: ArrayLike, *, seed: int = 0) -> Floats:
    """Scores from 0 to 1 by scikit-learn's Isolation Forest. Higher is more anomalous."""
    from sklearn.ensemble import IsolationForest

    # Cuts are uniform within each column's range, so this changes no score in principle. In
    # practice it keeps large offsets and extreme scales from being lost in the forest's float32.
    values = read_points(points).values
    values = values - np.median(values, axis=0)
    spreads = [np.median(np.abs(x[x != 0])) if x.any() else 1 for x in values.T]
    with np.errstate(over="ignore"):
        values = np.clip(values / spreads, -1e30, 1e30)
    return -np.asarray(IsolationForest(random_state=seed).fit(values).score_samples(values))


def expected_isolation_depth(values: ArrayLike) -> Floats:
    """How many uniform random cuts it takes, on average, to isolate each value. Lower is odder.

    A gap is cut on the way to isolating x just when it is the first to be cut of all the gaps
    from x up to it. So the depth is a sum over the gaps:

        depth(x) = sum of gap / (distance from x to the gap's far end)

    No cut separates copies of a value: they share the depth at which they are isolated.
    Time is quadratic in the number of distinct values, and memory is linear.

    >>> expected_isolation_depth([1, 2, 3, 9]).round(3).tolist()
    [2.25, 2.857, 2.5, 1.268]
    """
    column = read_points(values).values
    if column.shape[1] != 1:
        raise ValueError(f"the exact isolation depth needs 1 column, not {column.shape[1]}")
    coordinates = Space.of(column, METRICS["manhattan"]).coordinates[:, 0]
    line, position = np.unique(coordinates, return_inverse=True)
    gaps = np.diff(line)
    depths = [
        (gaps[:i] / (x - line[:i])).sum() + (gaps[i:] / (line[i + 1 :] - x)).sum()
        for i, x in enumerate(line)
    ]
    return np.array(depths)[position]


def compare(points: ArrayLike, *, k: int, metric: str | None = None) -> pd.DataFrame:
    """Each detector's score and rank, side by side. Rank 1 is the most anomalous; ties share it.

    The scores are `k_distance`, `ard`, `lof` and `isolation_forest`, each followed by its rank, as
    in `lof_rank`. Without a `metric`, ARD uses Manhattan distance and the others Euclidean.
    """
    import pandas as pd

    classic = lof(points, k=k) if metric is None else lof(points, k=k, metric=metric)
    simplified = simplified_lof(points, k=k, metric=metric or "manhattan")
    scores = {
        "k_distance": classic.k_distances,
        "ard": simplified.ards,
        "lof": classic.scores,
        "isolation_forest": isolation_forest(points),
    }
    table = pd.DataFrame(index=classic.labels)
    for name, score in scores.items():
        table[name] = score
        table[f"{name}_rank"] = _ranks(score if name == "ard" else -score)
    return table


def _ranks(keys: Floats) -> Integers:
    """1 for the lowest. Keys that differ by rounding alone share the better rank."""
    return np.searchsorted(np.sort(keys), keys * (1 - 1e-12 * np.sign(keys))) + 1
