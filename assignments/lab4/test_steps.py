"""Run `pytest` in this folder to check lab4.py. Hand in lab4.py."""

import pytest

import lab4
import lofcheck

STEPS = [
    "anomaly_ranks",
    "isolation_depths",
    "one_more_point",
    "roc_auc",
    "alarm_precision",
    "standardize",
]
WHICH_FILE = (
    "pytest checks the script lab4.py, and never the notebook. If you work in lab4.ipynb, "
    "run its check cells or lofcheck.summary() there, and hand in the notebook."
)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step} in lab4.py")
def test_step(step):
    verdict = lofcheck.verdict(getattr(lab4, step))
    if verdict.state == "not started":
        pytest.fail(f"{verdict.text()}\n{WHICH_FILE}", pytrace=False)
    if verdict.state != "passed":
        pytest.fail(verdict.text(), pytrace=False)
