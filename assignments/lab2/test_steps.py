"""Run `pytest` in this folder to check lab2.py. Hand in lab2.py."""

import pytest

import lab2
import lofcheck

STEPS = [
    "by_hand",
    "euclidean_matrix",
    "reachability_distances",
    "mean_reachability",
    "local_reachability_densities",
    "lof_scores",
    "lof",
]
WHICH_FILE = (
    "pytest checks the script lab2.py, and never the notebook. If you work in lab2.ipynb, "
    "run its check cells or lofcheck.summary() there, and hand in the notebook."
)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step} in lab2.py")
def test_step(step):
    verdict = lofcheck.verdict(getattr(lab2, step))
    if verdict.state == "not started":
        pytest.fail(f"{verdict.text()}\n{WHICH_FILE}", pytrace=False)
    if verdict.state != "passed":
        pytest.fail(verdict.text(), pytrace=False)
