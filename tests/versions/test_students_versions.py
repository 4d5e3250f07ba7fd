"""Notebooks that were run on other versions get full marks or a review. This downloads them."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from lofkit.author.filled import notebook_with
from lofkit.author.init import init
from lofkit.files import write_atomically
from lofkit.grade import grade
from lofkit.suites.extras.samples import personal_answers

from ..marks.outcome import FULL, outcome, why
from ..odd_class import body

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
NAMES = ("numpy", "pandas", "scipy", "matplotlib")
NEEDS = [need for need in PROJECT["dependencies"] if re.match(r"\w+", need)[0] in NAMES]
# Each line passes there and fails here, in a way that only the check's stamp can tell from a slip.
MACHINES = {
    "oldest": ("3.11", [need.replace(">=", "==") for need in NEEDS], "pd.Series([1], ['a'])[0]"),
    "newest": ("3.13", NEEDS, "import itertools\nlist(itertools.batched([1], 1))"),
}
RUN = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.NotebookClient(notebook).execute()
nbformat.write(notebook, sys.argv[1])
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return init(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module", params=MACHINES)
def machine(request, tmp_path_factory):
    version, needs, line = MACHINES[request.param]
    folder = tmp_path_factory.mktemp(request.param)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", version, folder], check=True)
    packages = [*needs, "scikit-learn", "ipykernel", "nbclient"]
    subprocess.run([*uv, "pip", "install", "--python", folder, *packages], check=True)
    return request.param, folder / "bin", line


def result_of(lab, student, programs, **cells):
    path = lab.submitted(student) / lab.notebook
    write_atomically(path, notebook_with(lab, personal_answers(lab, student) | cells))
    command = [programs / "python", "-B", "-c", RUN, path]
    subprocess.run(command, cwd=lab.release, env={"PATH": str(programs)}, check=True)
    outputs = [str(cell.get("outputs")) for cell in json.loads(path.read_bytes())["cells"]]
    assert re.search(r"(\d+) of \1 steps pass", " ".join(outputs))
    return grade(lab, [student]).results[student]


@pytest.mark.parametrize("name", ["lab1", "lab2", "lab3", "lab4", "lab5"])
def test_right_work_has_full_marks(course, machine, name):
    result = result_of(course.lab(name), machine[0], machine[1])
    assert outcome(result) == FULL, why(result)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the grader must be the older Python")
def test_code_that_runs_only_there_is_reviewed_with_the_versions(course, machine):
    name, programs, line = machine
    result = result_of(course.lab("lab1"), f"{name}-only", programs, cardinals=body(line))
    assert outcome(result) == ("review", ["cardinals"]), why(result)
    assert "The notebook ran on" in result.reason
