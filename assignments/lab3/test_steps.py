"""Run `pytest` in this folder to check lab3.py. Hand in lab3.py."""

import pytest

import lab3
import lofcheck

STEPS = [
    "whole_units",
    "exact_cardinals",
    "piled_up",
    "robust_scores",
    "checked_points",
    "break_row_order",
    "break_epsilon",
    "break_columns",
    "break_last_row",
    "break_own_neighbor",
]
WHICH_FILE = (
    "pytest checks the script lab3.py, and never the notebook. If you work in lab3.ipynb, "
    "run its check cells or lofcheck.summary() there, and hand in the notebook."
)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step} in lab3.py")
def test_step(step):
    verdict = lofcheck.verdict(getattr(lab3, step))
    if verdict.state == "not started":
        pytest.fail(f"{verdict.text()}\n{WHICH_FILE}", pytrace=False)
    if verdict.state != "passed":
        pytest.fail(verdict.text(), pytrace=False)
