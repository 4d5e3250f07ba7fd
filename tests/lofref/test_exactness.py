"""Row order, offset, scale, large whole numbers, duplicates and scores at the threshold."""

import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import lofref

from .oracle import METRICS, Oracle, assert_close, assert_matches_oracle

TIED = np.random.default_rng(0).integers(-9, 10, size=(40, 2)) / 10


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("shape", [(40, 2), (3000, 1), (3000, 2), (600, 20)])
def test_row_order_changes_no_bit(shape, metric):
    random = np.random.default_rng(1)
    points, order = random.normal(size=shape).round(1), random.permutation(shape[0])
    before, after = (lofref.lof(x, k=7, metric=metric) for x in (points, points[order]))
    assert np.array_equal(before.scores[order], after.scores)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("scale", "offset"),
    [(s, 0) for s in (1e-200, 1e-30, 2.0**-600, 0.1, 1 / 3, -np.pi, 1e9, 1e30, 1e200)]
    + [(1, offset) for offset in (0.7, -1000.1, np.pi, 1e6, 1e12)],
)
def test_scaling_and_shifting_in_floats_keeps_ties_and_scores(scale, offset, metric):
    before, after = (lofref.lof(x, k=3, metric=metric) for x in (TIED, TIED * scale + offset))
    assert before.cardinals.max() > 3
    assert np.array_equal(after.neighbors.mask(), before.neighbors.mask())
    assert_close(after.scores, before.scores, rtol=1e-10)
    assert_close(after.k_distances, before.k_distances * abs(scale), rtol=1e-10)
    assert np.array_equal(after.outliers(1), before.outliers(1))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "points",
    [
        [1_700_000_000_000_000 + step for step in (0, 1000, 2001, 3003)],
        [1_700_000_000_000_000_000 + step for step in (0, 1000, 2001, 3003)],
        [2**53 - step for step in (0, 1, 3, 6)],
        [1700000000.000001, 1700000000.000003, 1700000000.000006, 1700000000.00001],
        [0, 10**15, 2 * 10**15 + 1, 4 * 10**15],
        [[0, 0], [10**9, 0], [10**9, 1], [-(10**9), 3]],
        [[1_700_000_000_000_000 + t, x] for t, x in [(0, 0.1), (5, 0.2), (10, 0.4), (16, 0.4)]],
        [[float(f"1700000000.00{t}"), x] for t, x in enumerate([1e-9, 0, 2e-9, 1 / 3])],
        [[1e15 / 7, x] for x in (0, 0.01, 0.021, 0.033)],
    ],
)
def test_large_numbers_gain_no_false_ties(points, metric):
    assert_matches_oracle(points, 1, metric)


def test_a_column_of_nanoseconds_stays_exact_beside_other_columns():
    times = 1_700_000_000_000_000_000 + np.array([0, 10, 21, 33])
    result = lofref.lof(pd.DataFrame({"time": times, "x": [np.pi] * 4}), k=1)
    assert result.k_distances.tolist() == [10, 10, 11, 12]
    assert result.points[:, 0].tolist() == pytest.approx(times.tolist(), rel=1e-15)


def test_the_last_digit_of_a_computed_value_is_rounding_error():
    assert 3 * 0.1 != 0.3
    assert lofref.lof([0.1, 0.2, 3 * 0.1], k=1).cardinals[1] == 2
    assert lofref.lof([0.1, 0.2, 0.300000000000001], k=1).cardinals[1] == 1


def test_float32_is_read_as_the_decimals_it_prints():
    values = np.array([0.1, 0.2, 0.4, 0.6], np.float32)
    for points in (values, pd.DataFrame({"x": values, "y": 0.5})):
        assert lofref.lof(points, k=1).scores.tolist() == [1, 1, 1.5, 1]


@pytest.mark.parametrize("factor", [1, 0.1, 1 / 3, 1e-200])
@pytest.mark.parametrize("seed", range(8))
def test_a_score_at_the_threshold_is_not_an_outlier(seed, factor):
    points = np.random.default_rng(seed).integers(100, 130, size=(12, 2)) / 10
    oracle = Oracle(points, 3, "manhattan")
    classic = lofref.lof(points * factor, k=3, metric="manhattan")
    simplified = lofref.simplified_lof(points * factor, k=3)
    for nudge in (0, Fraction(1, 10**10), -Fraction(1, 10**10)):
        for at in (score + nudge for score in oracle.scores):
            assert classic.outliers(float(at)).tolist() == [x > at for x in oracle.scores]
        for at in (ard + nudge for ard in oracle.ards):
            assert simplified.outliers(float(at)).tolist() == [x < at for x in oracle.ards]


@pytest.mark.parametrize("metric", METRICS)
def test_the_inside_of_a_large_regular_grid_scores_exactly_one(metric):
    grid = np.stack(np.mgrid[:60, :60], axis=-1).reshape(-1, 2)
    inside = ((grid > 10) & (grid < 50)).all(axis=1)
    for points in (grid / 10, grid * 0.1):
        result = lofref.lof(points, k=9, metric=metric)
        assert set(result.cardinals[inside]) == {24 if metric == "chebyshev" else 12}
        assert not result.outliers(1)[inside].any()


def test_columns_of_wildly_different_size():
    points = [[0.2, 1e-250], [0.2, 2e-250], [0.2, 9e-250], [1e4, 0], [1e4, 1e-250]]
    assert_matches_oracle(points, 1, "chebyshev")
    assert lofref.lof(points, k=1, metric="chebyshev").outliers(2).tolist() == [0, 0, 1, 0, 0]


def test_duplicates_take_linear_memory():
    points = np.random.default_rng(0).integers(3, size=(200_000, 2)) / 10
    tracemalloc.start()
    result = lofref.lof(np.vstack([points, [5, 5]]), k=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * len(points)
    assert set(result.scores[:-1]) == {1}
    assert result.scores[-1] == np.inf
    assert np.array_equal(result.neighbors[-1], np.flatnonzero((points == 0.2).all(axis=1)))


def test_signed_zeros_are_copies():
    assert_matches_oracle([[0.0, 1], [-0.0, 2], [-0.0, 1], [0.0, 2], [1, -0.0]], 1, "euclidean")


def test_small_data_needs_numpy_alone():
    program = (
        "import sys, lofref; lofref.lof([1, 2, 3, 9], k=2).outliers(1); lofref.datasets.NAMES;"
        "lofref.detectors.k_distance([[i, i * i] for i in range(200)], k=2);"
        "print(*{'scipy', 'pandas', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
