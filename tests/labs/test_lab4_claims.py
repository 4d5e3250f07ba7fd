"""The numbers that lab 4's prose, model answers and notes quote, checked on its handouts."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import lofref
from lofkit.suites.lab4 import handouts

SIX = [1, 2, 3, 7, 8, 12]
DETECTORS = ["k_distance", "ard", "lof", "forest"]


@cache
def handout(name):
    return pd.read_csv(io.BytesIO(handouts.HANDOUTS[f"{name}.csv"]()))


def oddness(data, k):
    rows = handout("scores").query("data == @data and k == @k").reset_index()
    return rows[DETECTORS] * [1, -1, 1, 1]


def ranks(data, k):
    return oddness(data, k).rank(method="min", ascending=False)


def labels(data):
    return handout(data.removesuffix("_z"))["outlier"]


def aucs(data, k):
    return oddness(data, k).apply(lambda scores: roc_auc_score(labels(data), scores))


def found(data, k, budget):
    return (ranks(data, k) <= budget)[labels(data)].sum().tolist()


def test_lof_alone_picks_seven():
    assert [SIX[row] for row in ranks("six_points", 2).idxmin()] == [12, 12, 7, 12]
    assert ranks("six_points", 2)["lof"].tolist() == [5, 2, 5, 1, 3, 3]


def test_the_forest_orders_the_six_points_as_the_exact_depth_does():
    exact = pd.Series(lofref.detectors.expected_isolation_depth(SIX)).rank()
    assert exact.tolist() == ranks("six_points", 2)["forest"].tolist() == [2, 6, 4, 5, 3, 1]


def test_adding_six_makes_twelve_the_outlier_among_the_same_neighbors():
    after = lofref.lof([1, 2, 3, 6, 7, 8, 12], k=2)
    assert after.scores == approx([7 / 8, 4 / 3, 7 / 8, 7 / 8, 4 / 3, 7 / 8, 21 / 8])
    assert np.flatnonzero(after.neighbors.mask()[-1]).tolist() == [4, 5]


def test_six_reaches_twelve_through_the_densities_of_seven_and_eight():
    after = lofref.lof([*SIX, 6], k=2)
    assert after.lrd[3:6] == approx([1 / 2, 2 / 3, 2 / 9])
    assert after.scores[5] == approx(21 / 8)


def test_the_whole_numbers_that_the_notes_list_for_one_more_point():
    results = {x: lofref.lof([*SIX, x], k=2) for x in range(-100, 101)}
    assert [x for x, after in results.items() if after.scores[3] < 0.95] == [9, 10]
    assert [
        x
        for x, after in results.items()
        if abs(after.scores[3] - 16 / 9) > 0.01 and not after.neighbors.mask()[3, -1]
    ] == [1, 2, 12, 13, 14, 15, 16]


def test_the_local_detectors_win_on_two_clusters():
    assert found("two_clusters", 10, budget=8) == [0, 7, 7, 0]
    assert aucs("two_clusters", 10)["forest"] == approx(0.93, abs=0.005)
    alarms = (ranks("two_clusters", 10)[["k_distance", "forest"]] <= 8).any(axis=1)
    assert set(np.flatnonzero(alarms)) <= set(range(100, 200))  # the loose cluster


def test_lof_fails_on_two_clusters_when_k_is_too_small_or_too_large():
    assert oddness("two_clusters", 2)["lof"].tail(4).tolist() == approx([1] * 4, abs=0.005)
    lof_aucs = [aucs("two_clusters", k)["lof"] for k in (2, 10, 160)]
    assert lof_aucs == approx([0.65, 1, 0.61], abs=0.005)


def test_units_decide_the_oddest_penguin():
    grams, kilograms, z = (ranks(f"penguins_{unit}", 10)["lof"] for unit in ("g", "kg", "z"))
    assert not ((grams <= 3) & (kilograms <= 3)).any()
    assert (grams[168], kilograms[168], z[291], len(z)) == (1, 303, 1, 342)
    birds = handout("penguins").drop(columns="species")
    heaviest = birds["body_mass_g"].nlargest(2)
    assert (heaviest.index[0], np.ptp(heaviest)) == (168, 250)
    assert birds.var()["body_mass_g"] / birds.var().sum() == approx(0.9996, abs=5e-5)
    assert handouts.standardized(birds.to_numpy())[291, [0, 2]] == approx([2.6, -1.4], abs=0.05)


@pytest.mark.parametrize(
    ("data", "k", "quoted"),
    [
        ("glass", 5, {"lof": 0.47}),
        ("glass", 10, {"k_distance": 0.87, "lof": 0.78, "forest": 0.70}),
        ("glass_z", 10, {"k_distance": 0.80, "lof": 0.82}),
        ("ionosphere", 10, {"k_distance": 0.92, "lof": 0.90, "forest": 0.86}),
    ],
)
def test_aucs_on_real_data(data, k, quoted):
    assert aucs(data, k)[list(quoted)].to_dict() == approx(quoted, abs=0.005)


def test_twenty_inspections_find_little_tableware():
    assert (len(labels("glass")), labels("glass").sum()) == (214, 9)
    assert found("glass", 10, budget=20) == [2, 2, 2, 1]


def test_one_column_of_the_radar_never_loses_a_contest():
    is_zero, bad = handout("ionosphere")["V1"] == 0, labels("ionosphere")
    assert (len(bad), bad.sum(), is_zero.sum(), (is_zero & bad).sum()) == (351, 126, 38, 38)
    assert roc_auc_score(bad, is_zero) == approx(0.65, abs=0.005)


def test_no_score_is_so_near_a_rounding_boundary_that_processors_could_disagree():
    scaled = handouts.exact_scores()[DETECTORS].to_numpy() * 10**handouts.PLACES
    assert np.abs(scaled % 1 - 0.5).min() > 1e-6


@pytest.mark.parametrize("name", ["six_points", *handouts.TABLES])
def test_the_stored_forest_scores_belong_to_their_rows(name):
    stored = oddness(name.replace("penguins", "penguins_g"), 2 if name == "six_points" else 10)
    fresh = lofref.detectors.isolation_forest(handouts.points_of(name), seed=99)
    assert np.corrcoef(stored["forest"], fresh)[0, 1] > 0.9


@pytest.mark.parametrize("name", ["glass", "ionosphere", "penguins"])
def test_real_datasets_are_handed_out_unchanged_and_with_their_license(name):
    pd.testing.assert_frame_equal(handout(name), lofref.datasets.load(name))
    page = handouts.HANDOUTS["DATA.md"]().decode()
    license = "[CC0]" if name == "penguins" else "[CC BY 4.0]"
    (row,) = [line for line in page.splitlines() if line.startswith(f"| `{name}.csv`")]
    assert license in row
    assert f"{license}: https://" in page
    assert f"- **{name}** is " in page
