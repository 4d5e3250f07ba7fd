"""lofcheck as students get it: one file in the released folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from lofkit.author.master import read_master
from lofkit.grade import grade
from lofkit.suites.extras.samples import personal_answers

HERE = Path(__file__).parent
ONLY_NUMPY = """
import sys
for package in ("lofkit", "lofref", "pandas", "scipy", "matplotlib", "IPython"):
    sys.modules[package] = None
"""


def python(lab, *arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=lab.release, capture_output=True, text=True)


def test_the_wording(lab):
    """After a deliberate change, run with LOFKIT_BLESS=1 and read the difference."""
    (lab.release / "attempts.py").write_text(ONLY_NUMPY + (HERE / "attempts.py").read_text())
    done = python(lab, "attempts.py")
    assert done.stderr == ""
    if os.environ.get("LOFKIT_BLESS"):
        (HERE / "attempts.txt").write_text(done.stdout)
    assert done.stdout == (HERE / "attempts.txt").read_text()


@pytest.mark.parametrize("solved", [True, False])
def test_the_editor_route(lab, solved):
    script, steps = lab.release / "lab1.py", read_master(lab.master).marked("step")
    stub = script.read_text()
    if solved:
        cells = {name: cell.source for name, cell in steps.items()} | personal_answers(lab, "a")
        script.write_text("\n\n".join([stub, *cells.values()]))
    output = python(lab, "-m", "pytest", "-q").stdout
    assert f"{len(steps)} {'passed' if solved else 'failed'}" in output
    assert ("densities: not started." in output) != solved
    lab.submitted("a").mkdir(parents=True)
    (lab.submitted("a") / "lab1.py").write_text(script.read_text())
    script.write_text(stub)
    marks = grade(lab).results["a"].steps
    assert [step.score for step in marks] == [step.points * solved for step in marks]
