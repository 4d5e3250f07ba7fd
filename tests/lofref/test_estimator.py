"""The scikit-learn estimator: the same numbers without ties, and all ties kept with them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import neighbors
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import lofref
from lofref import estimator
from lofref.estimator import LocalOutlierFactor

DATA, NEW = np.split(np.random.default_rng(0).normal(size=(150, 4)), [120])
TIED, TIED_NEW = np.split(np.random.default_rng(1).integers(1, 7, size=(90, 3)) / 10, [70])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("metric", ["minkowski", "cosine"])
@pytest.mark.parametrize("novelty", [False, True])
def test_scikit_learns_own_checks(novelty, metric):
    check_estimator(LocalOutlierFactor(n_neighbors=5, novelty=novelty, metric=metric))


def assert_same_as_scikit_learn(data, new, **options):
    ours, theirs = (
        kind(7, novelty=True, contamination=0.1, **options).fit(data)
        for kind in (LocalOutlierFactor, neighbors.LocalOutlierFactor)
    )
    public = {name for name in vars(theirs) if name.endswith("_") and not name.startswith("_")}
    assert public <= set(vars(ours))
    assert_allclose(ours.negative_outlier_factor_, theirs.negative_outlier_factor_, rtol=1e-6)
    assert_allclose(ours.decision_function(new), theirs.decision_function(new), atol=1e-6)
    assert_array_equal(ours.predict(new), theirs.predict(new))
    assert_array_equal(ours.kneighbors(new)[1], theirs.kneighbors(new)[1])
    assert (ours.kneighbors_graph() != theirs.kneighbors_graph()).nnz == 0


@pytest.mark.filterwarnings("ignore:Parameter p is found")
@pytest.mark.parametrize(
    "options",
    [
        {},
        *({"p": p} for p in (1, 3, np.inf)),
        *({"metric": name} for name in ("l1", "cityblock", "l2", "infinity", "cosine", "canberra")),
        {"metric_params": {"p": 1}},
        {"metric": "mahalanobis", "metric_params": {"VI": np.diag([1.0, 2, 3, 4])}},
        {"metric": lambda a, b: abs(a - b).sum()},
    ],
)
def test_without_ties_the_numbers_are_scikit_learns(options):
    assert_same_as_scikit_learn(DATA, NEW, **options)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("dense_limit", [0, 10**6])
def test_sparse_input(metric, dense_limit, monkeypatch):
    monkeypatch.setattr(estimator, "MOST_CELLS_MADE_DENSE", dense_limit)
    assert_same_as_scikit_learn(sparse.csr_array(DATA), sparse.coo_matrix(NEW), metric=metric)


def test_precomputed_distances_dense_or_as_a_graph():
    assert_same_as_scikit_learn(cdist(DATA, DATA), cdist(NEW, DATA), metric="precomputed")
    graph = neighbors.KNeighborsTransformer(n_neighbors=7).fit(DATA)
    assert_same_as_scikit_learn(graph.transform(DATA), graph.transform(NEW), metric="precomputed")


@pytest.mark.parametrize("k", [3, 69])
@pytest.mark.parametrize("way", ["exact", "callable", "precomputed"])
def test_every_way_keeps_all_ties(way, k):
    exact, data, new = lofref.lof(TIED, k=k, metric="manhattan"), TIED, TIED_NEW
    metric = {"exact": "l1", "callable": lambda a, b: abs(a - b).sum()}.get(way, way)
    if way == "precomputed":
        data, new = cdist(TIED, TIED, "cityblock"), cdist(TIED_NEW, TIED, "cityblock")
    model = LocalOutlierFactor(k, metric=metric, novelty=True).fit(data)
    assert_allclose(-model.negative_outlier_factor_, exact.scores, rtol=1e-12)
    assert_allclose(-model.score_samples(new), exact.score_new(TIED_NEW), rtol=1e-12)


def test_cosine_ignores_lengths_and_row_order_even_with_ties():
    random = np.random.default_rng(2)
    order, lengths = random.permutation(70), random.uniform(0.1, 9, (70, 1))
    before, after = (
        LocalOutlierFactor(2, metric="cosine").fit(x).negative_outlier_factor_
        for x in (TIED, (TIED * lengths)[order])
    )
    assert_allclose(after, before[order], rtol=1e-9)


@pytest.mark.parametrize("options", [{}, {"p": 3}])
@pytest.mark.parametrize("unit", [1, 1e-30, 1e30])
def test_duplicates_give_finite_scores_in_the_right_order(unit, options):
    points = np.array([0] * 6 + [1, 5, 100, 101, 102, 104])[:, None] * unit
    model = LocalOutlierFactor(2, contamination=1 / 6, **options)
    assert np.flatnonzero(model.fit_predict(points) < 0).tolist() == [6, 7]
    scores = -model.negative_outlier_factor_
    assert_allclose(scores[:6], 1, rtol=1e-12)
    assert scores[7] > scores[6] > 1e6
    assert roc_auc_score(np.isin(range(12), [6, 7]), scores) == 1


def test_in_a_pipeline_with_named_columns():
    frame = pd.DataFrame(DATA, columns=list("abcd"))
    steps = StandardScaler().set_output(transform="pandas"), LocalOutlierFactor(novelty=True)
    pipeline = make_pipeline(*steps).fit(frame)
    new = pd.DataFrame([[0] * 4, [9] * 4], columns=frame.columns)
    assert pipeline.predict(new).tolist() == [1, -1]
    assert pipeline[-1].feature_names_in_.tolist() == list("abcd")


def test_too_many_neighbors_are_cut_down_with_a_warning():
    with pytest.warns(UserWarning, match="greater than the total number"):
        assert LocalOutlierFactor().fit(DATA[:5]).n_neighbors_ == 4


def test_an_undefined_distance_is_refused_and_not_taken_for_zero():
    points = np.vstack([np.random.default_rng(0).normal(size=(30, 4)), np.ones(4)])
    with pytest.raises(ValueError, match=r"row \d+ has undefined"):
        LocalOutlierFactor(5, metric="correlation").fit(points)
