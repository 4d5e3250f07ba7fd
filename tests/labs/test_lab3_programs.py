"""Lab 3's faulty programs behave like the real tools that they stand for."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import LocalOutlierFactor

import lofref
from lofkit.suites.extras.samples import SOLVERS
from lofkit.suites.lab3 import faulty

TESTS = Path(__file__).parents[1]
RECORDED = json.loads((TESTS / "lofref/recorded/outlierslearn.json").read_text())["cases"]


def recorded(wanted):
    cases = [
        pytest.param(np.array(case["X"], float), case["k"], case, id=case["id"])
        for case in RECORDED
        if wanted(case)
    ]
    assert cases
    return pytest.mark.parametrize(("points", "k", "case"), cases)


def scikit_learn(points, k):
    return LocalOutlierFactor(n_neighbors=k, metric="manhattan").fit(points)


@recorded(lambda case: "undefined-input" not in case["why"])
def test_the_search_runs_off_exactly_where_r_crashed_that_way(points, k, case):
    assert faulty.runs_past_last_row(points, k).any() == (
        "crash-tie-reaches-last-row" in case["why"]
    )


@recorded(lambda case: case["why"] in ([], ["self-counted-as-neighbor"]))
def test_own_density_gives_the_ards_of_r(points, k, case):
    assert_allclose(faulty.ards_with_own_density(points[:, :2], k), case["output"]["ards"], 1e-9)


@recorded(lambda case: len(case["X"][0]) > 2)
def test_two_columns_give_the_ards_of_r(points, k, case):
    assert_allclose(faulty.ards_of_two_columns(points, k), case["output"]["ards"], 1e-9)
    assert not np.allclose(lofref.simplified_lof(points, k=k).ards, case["output"]["ards"])


@pytest.mark.parametrize("scale", [1e15, 1, 1e-9, 1e-10, 1e-12, 1e-15])
@pytest.mark.parametrize("k", [1, 2, 7])
def test_the_epsilon_gives_the_scores_of_scikit_learn(scale, k):
    points = np.random.default_rng(k).normal(size=(8, 3)) * scale
    real = -scikit_learn(points, k).negative_outlier_factor_
    assert_allclose(faulty.lof_with_epsilon(points, k), real, 1e-9)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_on_ties_scikit_learn_differs_only_in_which_it_keeps(k):
    points = np.random.default_rng(k).permutation(np.indices((4, 4)).reshape(2, -1).T)[:8] * 1.0
    assert lofref.lof(points, k=k, metric="manhattan").cardinals.max() > k
    model = scikit_learn(points, k)
    distances, chosen = model.kneighbors()
    ours = np.take_along_axis(faulty.exact_distances(points), faulty.first_k(points, k), axis=1)
    assert_allclose(ours.astype(float), distances)
    assert_allclose(faulty.lof_among(points, chosen), -model.negative_outlier_factor_, 1e-9)


def test_without_ties_row_order_changes_nothing():
    points = np.random.default_rng(0).normal(size=(8, 2))
    right = lofref.lof(points, k=3, metric="manhattan").scores
    assert_allclose(faulty.lof_of_first_k(points, 3), right)
    assert_allclose(faulty.lof_of_first_k(points[::-1], 3)[::-1], right)


def accepted(step):
    """Inputs that earn full marks in test_personal_tasks.py."""
    for own in ({"P": 100, "Q": 749}, {"P": 399, "Q": 450}):
        answer = SOLVERS["lab3"][step](own)
        yield np.array(answer["points"]), answer["k"]


def test_an_accepted_input_makes_the_real_scikit_learn_miss_an_outlier():
    for points, k in accepted("break_epsilon"):
        assert lofref.lof(points, k=k, metric="manhattan").outliers(1.5).any()
        assert (-scikit_learn(points, k).negative_outlier_factor_ < 1.5).all()


def test_row_order_changes_a_verdict_of_the_real_scikit_learn():
    points, k = next(accepted("break_row_order"))
    forward = -scikit_learn(points, k).negative_outlier_factor_
    backward = -scikit_learn(points[::-1], k).negative_outlier_factor_[::-1]
    assert ((forward > 1.5) != (backward > 1.5)).any()
