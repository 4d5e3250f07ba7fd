"""Run `pytest` in this folder to check lab1.py. Hand in lab1.py."""

import pytest

import lab1
import lofcheck

STEPS = [
    "by_hand",
    "distance_matrix",
    "k_distances",
    "neighborhoods",
    "cardinals",
    "densities",
    "average_relative_densities",
    "flag_outliers",
    "plot_outliers",
    "simplified_lof",
]
WHICH_FILE = (
    "pytest checks the script lab1.py, and never the notebook. If you work in lab1.ipynb, "
    "run its check cells or lofcheck.summary() there, and hand in the notebook."
)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step} in lab1.py")
def test_step(step):
    verdict = lofcheck.verdict(getattr(lab1, step))
    if verdict.state == "not started":
        pytest.fail(f"{verdict.text()}\n{WHICH_FILE}", pytrace=False)
    if verdict.state != "passed":
        pytest.fail(verdict.text(), pytrace=False)
