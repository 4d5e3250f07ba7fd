"""Outputs recorded from OutliersLearn, ELKI and R's dbscan.

`exact` is true where the tool agrees with exact arithmetic. Otherwise `why` names its quirk.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import LocalOutlierFactor

import lofref

from .oracle import assert_close, assert_matches_oracle

TOOLS = {
    path.stem: json.loads(path.read_text())["cases"]
    for path in sorted(Path(__file__).with_name("recorded").glob("*.json"))
}


def cases(wanted):
    return pytest.mark.parametrize(
        "case",
        [
            pytest.param(case, id=f"{tool}-{case['id']}")
            for tool, recorded in TOOLS.items()
            for case in recorded
            if wanted(case)
        ],
    )


def is_defined(case):
    return 1 <= case["k"] < len(case["X"]) and "nan" not in str(case["X"])


def both_variants(case):
    points, options = np.array(case["X"], float), {"k": case["k"], "metric": case["metric"]}
    return lofref.lof(points, **options), lofref.simplified_lof(points, **options)


def ours(case):
    """Our values under the names that the tools use."""
    classic, simplified = both_variants(case)
    with np.errstate(divide="ignore"):
        elki_simplified = 1 / simplified.ards
    return {
        "k_distance": classic.k_distances,
        "lrd": classic.lrd,
        "lof": classic.scores,
        "simplified_lof": elki_simplified,
        "cardinals": simplified.cardinals,
        "densities": simplified.densities,
        "ards": simplified.ards,
        "flagged": np.flatnonzero(simplified.outliers(case["params"].get("threshold", 0))),
        "neighbors": [rows.tolist() for rows in classic.neighbors],
    }


@cases(lambda case: case["exact"])
def test_agrees_wherever_the_tool_is_exact(case):
    if "K" in case["params"]:  # OutliersLearn ignores all columns after the second
        case = {**case, "X": [row[:2] for row in case["X"]]}
    values, recorded = ours(case), dict(case["output"])
    assert values["neighbors"] == [sorted(rows) for rows in recorded.pop("neighbors")]
    for name, expected in recorded.items():
        assert_close(values[name], expected, rtol=1e-9)


@cases(is_defined)
def test_is_exact_whether_or_not_the_tool_is(case):
    assert_matches_oracle(case["X"], case["k"], case["metric"])


@cases(lambda case: not is_defined(case))
def test_refuses_undefined_input(case):
    with pytest.raises(ValueError, match=r"k must be from 1 to|row 5, column 0 is missing"):
        both_variants(case)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("shape", [(3000, 1), (3000, 2), (3000, 3), (1500, 20)])
def test_agrees_with_scikit_learn_on_large_data_without_ties(shape, metric):
    points, new = np.split(np.random.default_rng(0).normal(size=shape), [-200])
    model = LocalOutlierFactor(n_neighbors=10, metric=metric, novelty=True).fit(points)
    result = lofref.lof(points, k=10, metric=metric)
    assert_close(result.scores, -model.negative_outlier_factor_, rtol=1e-6)
    assert_close(result.score_new(new), -model.score_samples(new), rtol=1e-6)
