"""A lab as one notebook, and the other things that students.md promises."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import PythonExporter

from lofkit.author.filled import notebook_with
from lofkit.author.init import init, use_confinement
from lofkit.author.standalone import standalone_path, write_standalone
from lofkit.grade import grade
from lofkit.payload import FIRST_LINE, without_payload
from lofkit.run.support import best_confinement
from lofkit.suites.extras.samples import personal_answers

ROOT = Path(__file__).parents[2]
LABS = sorted(path.stem for path in ROOT.glob("solutions/lab*.py"))


def solved(lab, student):
    filled = json.loads(notebook_with(lab, personal_answers(lab, student)))
    sources = {cell["id"]: "".join(cell["source"]) for cell in filled["cells"]}
    notebook = nbformat.read(standalone_path(lab), as_version=4)
    for cell in notebook.cells:
        cell.source = sources.get(cell.id, cell.source)
    return notebook


def set_up_code(lab):
    cells = nbformat.read(standalone_path(lab), as_version=4).cells
    return next(cell.source for cell in cells if cell.cell_type == "code")


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", LABS)
def test_it_is_solved_in_an_empty_folder_and_earns_full_marks(name, tmp_path):
    lab = use_confinement(init(tmp_path / "course", [name]), best_confinement()).lab(name)
    notebook, folder = solved(lab, "s1001"), tmp_path / "empty"
    folder.mkdir()
    # A student has no lofkit.
    notebook.cells.insert(
        0, nbformat.v4.new_code_cell("import sys; sys.modules.update(lofkit=None, lofref=None)")
    )
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute(env=environment)
    del notebook.cells[0]
    assert re.search(r"(\d+) of \1 steps pass", nbformat.writes(notebook))

    lab.submitted("s1001").mkdir(parents=True)
    nbformat.write(notebook, lab.submitted("s1001") / lab.notebook)
    result = grade(lab).results["s1001"]
    assert (result.status, result.score) == ("graded", sum(step.points for step in result.steps))


def test_the_payload_is_neither_run_nor_counted_nor_shown(course):
    (course.lab("lab1").release / "large.bin").write_bytes(os.urandom(2**20))  # past `code_mb`
    write_standalone(lab := course.lab("lab1"))
    for student in ("notebook", "export"):
        lab.submitted(student).mkdir(parents=True)
    nbformat.write(solved(lab, "notebook"), lab.submitted("notebook") / lab.notebook)
    script, _ = PythonExporter().from_notebook_node(solved(lab, "export"))
    (lab.submitted("export") / "lab1.py").write_text(script)
    for student, result in grade(lab).results.items():
        assert result.score == sum(step.points for step in result.steps)
        assert (
            "_unpack" not in lab.autograded(student).read_text() + lab.result(student).read_text()
        )


def test_only_the_payload_is_cut(lab):
    code = set_up_code(lab)
    assert without_payload(f"x = 1\n{code}\ny = 2\n{code}") == "x = 1\ny = 2\n"
    assert without_payload(f"{FIRST_LINE}\nx = 1") == f"{FIRST_LINE}\nx = 1"


def test_it_leaves_a_students_files_and_takes_no_other_labs_checker(lab, tmp_path):
    for name in ("work.xlsx", "data.csv"):
        (lab.release / name).write_text("as released")
    write_standalone(lab)
    (folder := tmp_path / "student").mkdir()
    (folder / "work.xlsx").write_text("filled in")
    (folder / "lofcheck.py").write_text("raise ImportError('of another lab')")
    (tmp_path / "cells.py").write_text(f"{set_up_code(lab)}\nimport lofcheck\nlofcheck.summary()")
    assert "lab1: 0 of" in python("exec(open('../cells.py').read())", folder).stdout
    assert (folder / "work.xlsx").read_text() == "filled in"
    assert (folder / "data.csv").read_text() == "as released"


def test_too_old_a_python_is_told_so(lab, tmp_path):
    code = set_up_code(lab)
    ast.parse(code, feature_version=(3, 4))
    (tmp_path / "cell.py").write_text(f"import sys\nsys.version_info = (3, 8, 10)\n{code}")
    error = python("exec(open('cell.py').read())", tmp_path).stderr
    assert "needs Python 3.11 or later, and this is 3.8." in error


def test_pytest_says_that_it_checks_the_script(lab, tmp_path):
    folder = shutil.copytree(lab.release, tmp_path / "student")
    (folder / lab.notebook).write_text(notebook_with(lab, {}))
    output = python(
        "import pytest; pytest.main(['-x', '--disable-plugin-autoload'])", folder
    ).stdout
    assert "pytest checks the script lab1.py, and never the notebook" in output


def test_the_pip_line_installs_the_buttons_and_all_that_the_labs_import():
    page = (ROOT / "docs/students.md").read_text()
    (line,) = re.findall(r"^    pip install (.*)", page, re.MULTILINE)
    files = [str(file) for name in line.split() for file in metadata.files(name)]
    assert any("labextensions/@jupyter/nbgrader/" in file for file in files)
    labs = "".join(path.read_text() for path in ROOT.glob("solutions/lab*.py"))
    imported = set(
        re.findall(r"^[# ]*(?:import (?=\S+(?: as \w+)?$)|from (?=\S+ import ))(\w+)", labs, re.M)
    )
    provided = {file.partition("/")[0] for file in files} | sys.stdlib_module_names
    assert {"pytest", *imported} - provided == {"lofcheck"}
