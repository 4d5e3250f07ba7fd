"""Every way of searching, forced onto small awkward data and compared with the oracle."""

from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lofref
from lofref import search
from lofref.search import AllPairs, Beam, Cells, EuclideanTree, Line, Scan, Tree
from lofref.search.approximations import approximations
from lofref.search.selection import smallest

from .oracle import METRICS, assert_close, assert_matches_oracle


def scan(rung, problem):
    return Scan(problem, list(approximations(problem))[rung])


def euclidean_tree(problem):
    return (EuclideanTree if problem.metric.order == 2 else Tree)(problem)


def cells(problem):
    return Cells(problem, Scan(problem), size=100)


def beam(problem):
    own = problem.queries is problem.points
    return Beam(problem, Scan(problem)) if own else Scan(problem)


PATHS = {
    "all-pairs": AllPairs,
    "line": Line,
    "tree": Tree,
    "euclidean-tree": euclidean_tree,
    "beam": beam,
    "cells": cells,
    "scan": Scan,
    **{f"scan-approximation-{rung}": partial(scan, rung) for rung in range(3)},
}


def decimals(steps, exponents, offset=0):
    return st.builds(lambda step, e: float(f"{offset + step}e{e}"), steps, exponents)


FEW = st.integers(-4, 4)
VALUES = [
    FEW,
    decimals(st.integers(-12, 12), st.just(-1)),
    decimals(st.integers(-(10**6), 10**6), st.just(-6)),
    decimals(FEW, st.just(-2), offset=10**13),
    decimals(FEW, st.just(200)),
    decimals(FEW, st.just(-200)),
    decimals(FEW, st.sampled_from([-9, 0, 12])),  # no common grid
    decimals(FEW, st.sampled_from([-60, 60])),
    FEW.map(lambda step: 1_700_000_000_000_000 + step),
    FEW.map(lambda step: 1_700_000_000_000_000_000 + step),
    st.builds(lambda far, near: far * 10**9 + near, FEW, st.integers(0, 1)),  # squares round
]


@st.composite
def problems(draw, most_columns):
    columns = draw(st.integers(1, most_columns))
    point = st.lists(draw(st.sampled_from(VALUES)), min_size=columns, max_size=columns)
    rows = draw(st.integers(2, 14))
    points = draw(st.lists(point, min_size=rows, max_size=rows))
    k = draw(st.integers(1, rows - 1) | st.just(1))
    return points, k, draw(st.sampled_from(METRICS)), draw(st.lists(point, min_size=1, max_size=3))


@pytest.mark.parametrize("path", [path for path in PATHS if path != "cells"])  # needs more rows
@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_every_path_matches_the_oracle(path, data):
    problem = data.draw(problems(most_columns=1 if path == "line" else 4))
    with patch.object(search, "choose_searcher", PATHS[path]):
        assert_matches_oracle(*problem)


def awkward(name, columns):
    random = np.random.default_rng(columns)
    smooth = random.normal(size=(400, columns))
    return {
        "smooth": smooth,
        "rounded": smooth.round(1),
        "binary": smooth > 0,
        "thirds": smooth.round() / 3,
        "far clusters": smooth + random.integers(3, size=(400, 1)) * 1e7,
        "heavy tails": np.exp(8 * smooth),
        "sentinel": np.vstack([smooth.round(2), np.full(columns, 1e30)]),
    }[name]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("columns", [1, 3, 12])
@pytest.mark.parametrize(
    "name", ["smooth", "rounded", "binary", "thirds", "far clusters", "heavy tails", "sentinel"]
)
def test_paths_agree_on_data_too_large_for_the_oracle(name, columns, metric):
    def score(path):
        with patch.object(search, "choose_searcher", PATHS[path]):
            return lofref.lof(awkward(name, columns), k=5, metric=metric)

    expected = score("all-pairs")
    for path in PATHS.keys() - {"all-pairs", "line" if columns > 1 else ""}:
        result = score(path)
        assert (result.neighbors.mask() == expected.neighbors.mask()).all(), path
        assert_close(result.scores, expected.scores)


@pytest.mark.parametrize("metric", METRICS)
def test_many_batches_and_threads_change_nothing(metric, monkeypatch):
    points = awkward("rounded", 3)
    expected = lofref.lof(points, k=5, metric=metric)
    for searcher in (AllPairs, Tree, Scan):
        monkeypatch.setattr(search, "choose_searcher", searcher)
        monkeypatch.setattr(searcher, "batch_size", lambda self: 37)
        result = lofref.lof(points, k=5, metric=metric)
        assert list(map(list, result.neighbors)) == list(map(list, expected.neighbors))
        assert_close(result.scores, expected.scores)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(6))
def test_cells_find_every_neighbor_among_clusters_of_uneven_density(seed, metric):
    random = np.random.default_rng(seed)
    shape, cluster = (2500, 4 + 2 * seed), random.integers(4, size=2500)
    points = random.normal(size=shape) * np.array([[0.3], [1], [3], [20]])[cluster]
    points = (points + random.uniform(-20, 20, (4, shape[1]))[cluster]).round([0, 1, 20][seed % 3])
    results = []
    for searcher in (Scan, lambda problem: Cells(problem, Scan(problem), size=600)):
        with patch.object(search, "choose_searcher", searcher):
            results.append(lofref.lof(points, k=4, metric=metric))
    assert (results[0].neighbors.mask() == results[1].neighbors.mask()).all()
    assert_close(results[1].scores, results[0].scores)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(6))
def test_the_beam_finds_every_neighbor_and_seldom_falls_back(seed, metric):
    random = np.random.default_rng(seed)
    rows, k = 2001 + 47 * seed, [1, 4, 20][seed // 2]
    spreads = random.choice([0.3, 3, 40], (rows, 1))
    points = (random.normal(size=(rows, 2)) * spreads).round([1, 2, 20][seed % 3])
    retried = []

    class Counting(Tree):
        def nearest(self, queries, width):
            retried.extend(queries)
            return super().nearest(queries, width)

    results = []
    for searcher in (Tree, lambda problem: Beam(problem, Counting(problem))):
        with patch.object(search, "choose_searcher", searcher):
            results.append(lofref.lof(points, k=k, metric=metric))
    assert (results[0].neighbors.mask() == results[1].neighbors.mask()).all()
    assert_close(results[1].scores, results[0].scores)
    assert len(set(retried)) < rows / 2


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
@pytest.mark.parametrize("size", [6, 64, 239, 1000, 5003])
def test_nothing_that_selection_leaves_out_is_below_its_floor(size, dtype):
    values = np.random.default_rng(size).uniform(0, 3000, (200, size)).astype(dtype)
    chosen, floors = smallest(values.copy(), 5)
    sixth = np.sort(values)[:, 5]
    np.put_along_axis(values, chosen, 9999, axis=1)
    assert ((values == 9999).sum(axis=1) == 5).all()
    assert (values.min(axis=1) >= floors).all()
    assert (floors >= 0.999 * sixth).all()


def chosen_for(points, k=5):
    chosen, choose = [], search.choose_searcher

    def spy(problem):
        chosen.append(choose(problem))
        return chosen[0]

    with patch.object(search, "choose_searcher", spy):
        lofref.lof(points, k=k)
    return type(chosen[0])


def test_the_choice_follows_the_shape_of_the_data_not_its_column_count():
    normal = np.random.default_rng(0).normal
    assert chosen_for(normal(size=(30, 3))) is AllPairs
    assert chosen_for(normal(size=5000)) is Line
    assert chosen_for(normal(size=(3000, 2))) is Tree
    assert chosen_for(normal(size=(5000, 2)), k=20) is Beam
    assert chosen_for(normal(size=(5000, 2))) is EuclideanTree
    assert chosen_for(normal(size=(3000, 12))) is Scan
    assert chosen_for(normal(size=(10_000, 2)) @ normal(size=(2, 12))) is Cells
    assert chosen_for(normal(size=(5000, 30))) is Scan
    assert chosen_for(normal(size=(5000, 30)) + 50 * normal(size=(5, 30)).repeat(1000, 0)) is Cells
