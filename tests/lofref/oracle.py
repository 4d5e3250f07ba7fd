"""The definitions, transcribed in rational arithmetic. Slow, and shares no code with lofref."""

from fractions import Fraction
from math import inf, isqrt

import numpy as np
from numpy.testing import assert_allclose

import lofref

METRICS = ("manhattan", "euclidean", "chebyshev")


def as_written(points):
    rows = np.asarray(points, dtype=object).reshape(len(points), -1)
    return [[Fraction(str(value)) for value in row] for row in rows]


def distance(p, o, metric):
    gaps = [abs(a - b) for a, b in zip(p, o, strict=True)]
    if metric == "euclidean":
        return square_root(sum(gap * gap for gap in gaps))
    return sum(gaps) if metric == "manhattan" else max(gaps)


def square_root(x):
    """Exact if rational. Otherwise close enough that unequal squares keep their order."""
    precision = 10**40 * (x.numerator * x.denominator + 1)
    return Fraction(isqrt(x.numerator * x.denominator * precision**2), x.denominator * precision)


def mean(values):
    return inf if inf in values else sum(values) / len(values)


def inverse(x):
    return 1 / x if x else inf


def ratio(a, b):
    if inf in (a, b):
        return 1 if a == b else inf if a == inf else 0
    return a / b


def rounded(x):
    """To 100 bits, which keeps sums of square roots from growing without bound."""
    if x.denominator < 10**30:
        return x
    unit = Fraction(2) ** (x.numerator.bit_length() - x.denominator.bit_length() - 100)
    return round(x / unit) * unit


class Oracle:
    def __init__(self, points, k, metric):
        self.points, self.k, self.metric = as_written(points), k, metric
        found = [self.neighborhood(p, skip=i) for i, p in enumerate(self.points)]
        self.k_distances = [max(near.values()) for near in found]
        self.neighbors = [list(near) for near in found]
        self.distances = [list(near.values()) for near in found]
        self.cardinals = [len(near) for near in found]

        self.mean_distances = [mean(distances) for distances in self.distances]
        self.densities = [inverse(m) for m in self.mean_distances]
        self.mean_neighbor_densities = [mean([self.densities[o] for o in near]) for near in found]
        self.ards = list(map(ratio, self.densities, self.mean_neighbor_densities))

        self.reaches = [self.reach(near) for near in found]
        self.mean_reachability = [mean(reaches) for reaches in self.reaches]
        self.lrd = [inverse(m) for m in self.mean_reachability]
        self.mean_neighbor_lrd = [mean([self.lrd[o] for o in near]) for near in found]
        self.scores = list(map(ratio, self.mean_neighbor_lrd, self.lrd))

    def neighborhood(self, p, skip=None):
        others = {i: distance(p, o, self.metric) for i, o in enumerate(self.points) if i != skip}
        radius = sorted(others.values())[self.k - 1]
        return {i: rounded(d) for i, d in others.items() if d <= radius}

    def reach(self, near):
        return [max(self.k_distances[o], d) for o, d in near.items()]

    def score_new(self, points):
        found = [self.neighborhood(p) for p in as_written(points)]
        return [
            ratio(mean([self.lrd[o] for o in near]), inverse(mean(self.reach(near))))
            for near in found
        ]

    def ards_of_new(self, points):
        found = [self.neighborhood(p) for p in as_written(points)]
        return [
            ratio(inverse(mean(list(near.values()))), mean([self.densities[o] for o in near]))
            for near in found
        ]


def assert_close(actual, expected, rtol=1e-12):
    assert_allclose(actual, [float(value) for value in expected], rtol=rtol, equal_nan=False)


def assert_matches_oracle(points, k, metric, new=None):
    """Every intermediate of both variants."""
    oracle = Oracle(points, k, metric)
    classic = lofref.lof(points, k=k, metric=metric)
    simplified = lofref.simplified_lof(points, k=k, metric=metric)
    for result, steps in [
        (classic, "mean_reachability lrd mean_neighbor_lrd scores"),
        (simplified, "mean_distances densities mean_neighbor_densities ards"),
    ]:
        assert [rows.tolist() for rows in result.neighbors] == oracle.neighbors
        assert result.cardinals.tolist() == oracle.cardinals
        for step in ["k_distances", *steps.split()]:
            assert_close(getattr(result, step), getattr(oracle, step))
    rows = range(len(points))
    assert [np.flatnonzero(row).tolist() for row in classic.neighbors.mask()] == oracle.neighbors
    for actual, expected in [
        (classic.neighbors.distances, oracle.distances),
        (classic.reach, oracle.reaches),
    ]:
        assert_close(
            np.concatenate([actual(row) for row in rows]), [x for xs in expected for x in xs]
        )
    if new is not None:
        assert_close(classic.score_new(new), oracle.score_new(new))
        assert_close(simplified.score_new(new), oracle.ards_of_new(new))
