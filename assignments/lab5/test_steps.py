"""Run `pytest` in this folder to check lab5.py. Hand in lab5.py."""

import pytest

import lab5
import lofcheck

STEPS = [
    "tree_radii",
    "neighbor_pairs",
    "pair_reach",
    "owner_means",
    "lof_at_scale",
]
WHICH_FILE = (
    "pytest checks the script lab5.py, and never the notebook. If you work in lab5.ipynb, "
    "run its check cells or lofcheck.summary() there, and hand in the notebook."
)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step} in lab5.py")
def test_step(step):
    verdict = lofcheck.verdict(getattr(lab5, step))
    if verdict.state == "not started":
        pytest.fail(f"{verdict.text()}\n{WHICH_FILE}", pytrace=False)
    if verdict.state != "passed":
        pytest.fail(verdict.text(), pytrace=False)
