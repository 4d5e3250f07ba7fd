"""What may be passed in, what is refused, and what comes back."""

import dataclasses
import doctest
import pickle
from decimal import Decimal
from fractions import Fraction
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lofref
from lofref import memory

from .oracle import METRICS, assert_close

FOUR = [1, 2, 3, 9]
NAMED = pd.DataFrame({"x": FOUR, "y": [0.5, 0, 1, 2]}, index=list("abcd"))


@pytest.mark.parametrize(
    "points",
    [
        tuple(FOUR),
        [[x] for x in FOUR],
        [Decimal(x) for x in FOUR],
        [Fraction(x) for x in FOUR],
        np.array(FOUR, np.uint8),
        np.array(FOUR, np.float16),
        np.ma.masked_array(FOUR),
        np.asfortranarray([[x, 7] for x in FOUR]),
        pd.Series(FOUR, dtype="Int64"),
        pd.DataFrame({"x": pd.array(FOUR, "Float64"), "flag": True}),
    ],
)
def test_accepted_forms(points):
    assert_close(lofref.lof(points, k=2).scores, [7 / 8, 4 / 3, 7 / 8, 91 / 24])


@pytest.mark.parametrize("score", [lofref.lof, lofref.simplified_lof])
@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "no rows"),
        (NAMED[:0], "no rows"),
        ([[], []], "no columns"),
        ([1], "at least 2 rows"),
        (None, "not NoneType"),
        ("data.csv", "not str"),
        ({"x": FOUR}, "not dict"),
        (np.zeros((2, 2, 2)), r"shape \(2, 2, 2\)"),
        ([[1, 2], [3, 4], [5]], "row 2 has 1 values, but row 0 has 2"),
        ([[1, 2], [3, [4, 5]]], "cells hold lists"),
        ([[1, 2], [3, np.nan]], "row 1, column 1 is missing"),
        ([1, None, 3], "row 1, column 0 is missing"),
        (np.ma.masked_equal(FOUR, 3), "row 2, column 0 is missing"),
        (pd.Series([1, None], dtype="Int64", name="n"), "row 1.*, column 'n' is missing"),
        ([[1, -np.inf], [3, 4]], "row 0, column 1 is infinite"),
        ([[1, 2], [3, "4"]], "row 1, column 1 holds the text '4'"),
        (NAMED.assign(y=[1, 2, "n/a", 4]), "row 'c'.*, column 'y' holds the text 'n/a'"),
        ([1, 2j], "row 1, column 0 holds 2j"),
        (pd.Series(pd.date_range("2024", periods=3)), "row 0.*not a real number"),
        ([0, 1e301], r"row 1, column 0 is beyond the limit of 1e\+300"),
        ([0, 10**400], "row 1, column 0 is beyond the limit"),
        ([0, 1e-200, 1e200], "rows . and . differ by less than"),
        ([0, 5e-324], "differ by less than 1e-300"),
    ],
)
def test_bad_points_are_named(score, points, message):
    with pytest.raises(ValueError, match=message):
        score(points, k=1)


@pytest.mark.parametrize("k", [0, -1, 4, 2.5, "2", None, True, np.nan, np.inf, [2]])
def test_a_bad_k_is_told_its_limits(k):
    with pytest.raises(ValueError, match=r"k must be .*from 1 to 3"):
        lofref.lof(FOUR, k=k)


@pytest.mark.parametrize("k", [2.0, np.int8(2), np.float32(2)])
def test_a_whole_k_of_any_type(k):
    assert repr(lofref.lof(FOUR, k=k)) == "ClassicLOF(4 x 1 points, k=2, metric='euclidean')"


def test_bad_metric_and_threshold():
    with pytest.raises(ValueError, match="'manhattan', 'euclidean', 'chebyshev', not 'cosine'"):
        lofref.lof(FOUR, k=2, metric="cosine")
    for threshold in (np.nan, "1", None):
        with pytest.raises(ValueError, match="threshold must be a number"):
            lofref.lof(FOUR, k=2).outliers(threshold)


def test_frames_keep_the_index():
    classic, simplified = lofref.lof(NAMED, k=2), lofref.simplified_lof(NAMED, k=2)
    assert classic.columns == ("x", "y")
    assert classic.labels.equals(NAMED.index)
    assert " ".join(classic.to_frame()) == "k_distance cardinal mean_reachability lrd lof"
    assert " ".join(simplified.to_frame()) == "k_distance cardinal density ard"
    assert classic.to_frame().loc["d", "lof"] == classic.scores[3]
    assert simplified.to_frame().loc["d", "ard"] == simplified.ards[3]
    assert lofref.lof(FOUR, k=2).labels is lofref.lof(FOUR, k=2).columns is None


@pytest.mark.parametrize("metric", METRICS)
def test_distances(metric):
    result = lofref.lof(NAMED, k=2, metric=metric)
    expected = cdist(NAMED, NAMED, metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(result.distance_matrix(), expected)
    np.testing.assert_allclose(result.distances_from(-1), expected[3])


def test_neighbors_are_a_sequence():
    neighbors = lofref.lof(FOUR, k=1).neighbors
    assert repr(neighbors) == "Neighbors([[1], [0, 2], [1], [2]])"
    assert [rows.tolist() for rows in neighbors[-2:]] == [[1], [2]]
    with pytest.raises(IndexError):
        neighbors[4]


def test_a_result_is_a_snapshot():
    points = np.array(FOUR, float)
    result = lofref.lof(points, k=2)
    points[0] = 100
    assert result.points[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        result.scores[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.scores = None
    assert pickle.loads(pickle.dumps(result)).score_new([5]) == result.score_new([5])


def test_new_points_are_matched_by_column_name():
    result = lofref.lof(NAMED, k=2)
    assert result.score_new(pd.DataFrame({"y": [1], "x": [6]})) == result.score_new([[6, 1]])
    with pytest.raises(ValueError, match=r"need the columns \('x', 'y'\)"):
        result.score_new(pd.DataFrame({"x": [6], "z": [1]}))
    with pytest.raises(ValueError, match="need 2 columns, but have 1"):
        result.score_new([6, 1])


@pytest.mark.parametrize("name", ["", ".classic", ".simplified", ".detectors", ".datasets"])
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(import_module(f"lofref{name}"))
    assert attempted and not failed


def test_what_cannot_fit_in_memory_is_refused_at_once():
    points = np.arange(10**6)
    with pytest.raises(MemoryError, match=r"about 6,000.0 GB .* use a smaller k"):
        lofref.lof(points, k=500_000)
    result = lofref.lof(points % 2, k=1)
    for square in (result.distance_matrix, result.neighbors.mask):
        with pytest.raises(MemoryError, match="1,000,000 rows"):
            square()


def test_ties_count_towards_memory(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**9)
    corners = np.random.default_rng(0).integers(2, size=(12_000, 30))  # all are 1 apart
    with pytest.raises(MemoryError, match="ties included"):
        lofref.lof(corners, k=1, metric="chebyshev")
