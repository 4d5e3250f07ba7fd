"""Count the distinct recorded cases on which each LOF tool gives the answer of exact arithmetic.

    python benchmarks/lof_exactness.py

lofref is held to the tests' rational-arithmetic oracle, and scikit-learn to lofref. The other
tools count on the cases that were recorded for them.
"""

import json
import runpy
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn.neighbors import LocalOutlierFactor

import lofref

RECORDED = Path(__file__).parents[1] / "tests" / "lofref" / "recorded"
ORACLE = runpy.run_path(str(RECORDED.with_name("oracle.py")))


def identity(case: dict[str, Any]) -> str:
    """Several tools were run on the same points, k and metric. That is one case."""
    return repr((np.array(case["X"], float).tolist(), case["k"], case["metric"]))


def recording(name: str) -> tuple[str, dict[str, dict[str, Any]]]:
    """The tool, and its distinct cases that have an answer."""
    record = json.loads((RECORDED / f"{name}.json").read_text())
    cases = {
        identity(case): case
        for case in record["cases"]
        if 1 <= case["k"] < len(case["X"]) and "nan" not in str(case["X"])
    }
    return "{name} {version}".format(**record["tool"]), cases


def lofref_verdict(case: dict[str, Any]) -> str:
    try:
        ORACLE["assert_matches_oracle"](case["X"], case["k"], case["metric"])
    except AssertionError:
        return "wrong"
    return "exact"


def scikit_learn_verdict(case: dict[str, Any]) -> str:
    points, k, metric = np.array(case["X"], float), case["k"], case["metric"]
    exact = lofref.lof(points, k=k, metric=metric)
    try:
        scores = -LocalOutlierFactor(k, metric=metric).fit(points).negative_outlier_factor_
    except (ValueError, IndexError):
        return "crash"
    if np.allclose(scores, exact.scores, rtol=1e-6, atol=0):
        return "exact"
    return "ties-or-duplicates" if (exact.cardinals > k).any() else "scale-or-epsilon"


def recorded_verdict(case: dict[str, Any]) -> str:
    if "K" in case["params"] and len(case["X"][0]) != 2:  # OutliersLearn reads two columns
        return "not-two-columns"
    return "exact" if case["exact"] else str(case["why"][0])


def report(tool: str, verdicts: list[str]) -> None:
    counts = Counter(verdicts)
    exact = counts.pop("exact", 0)
    misses = ", ".join(f"{why} {count}" for why, count in counts.most_common())
    print(f"| {tool} | {exact} of {len(verdicts)} | {misses} |")


def main() -> None:
    warnings.simplefilter("ignore")
    print("| Tool | Exact | Misses |\n|---|--:|---|")
    recordings = dict(map(recording, ("elki", "dbscan", "outlierslearn")))
    distinct = {key: case for cases in recordings.values() for key, case in cases.items()}
    report("lofref", list(map(lofref_verdict, distinct.values())))
    report(
        f"scikit-learn {sklearn.__version__}", list(map(scikit_learn_verdict, distinct.values()))
    )
    for tool, cases in recordings.items():
        report(tool, list(map(recorded_verdict, cases.values())))


if __name__ == "__main__":
    main()
