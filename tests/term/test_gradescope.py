"""The autograder zip, unpacked and run as Gradescope would."""

import json
import os
import shutil
import site
import subprocess
import venv
import zipfile
from importlib import metadata

import pytest

from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.gradescope import autograder
from lofkit.gradescope.bundle import pinned, write_bundle
from lofkit.record.result import Result

INCLUDES_ITSELF = "def neighborhoods(distances, radii):\n    return distances <= radii[:, None]"


@pytest.fixture
def bundle(lab):
    path = lab.course.root / "gradescope" / "lab1.zip"
    assert str(path) in write_bundle(lab)
    return path


@pytest.fixture
def root(bundle, tmp_path):
    """As setup.sh leaves it, but with this environment's libraries in place of a download."""
    root = tmp_path / "autograder"
    shutil.unpack_archive(bundle, root / "source")
    (root / "submission").mkdir()
    (root / "submission_metadata.json").write_text("{}")
    venv.create(root / "venv", symlinks=True)
    (packages,) = root.glob("venv/lib/*/site-packages")
    paths = [str(root / "source" / "packages"), *site.getsitepackages()]
    paths.append("import sys; sys.modules['nbgrader'] = None")  # which the bundle does not install
    (packages / "lofkit.pth").write_text("\n".join(paths))
    return root


def run_autograder(root, work=None):
    if work:
        shutil.copy(work, root / "submission")
    environment = os.environ | {"AUTOGRADER_ROOT": str(root)}
    subprocess.run(["bash", root / "source" / "run_autograder"], env=environment, check=True)
    return json.loads((root / "results" / "results.json").read_text())


def reason_not_graded(results):
    (test,) = results["tests"]
    assert (test["name"], test["visibility"]) == ("Not graded", "visible")
    assert results["extra_data"]["status"] == "ungraded"
    assert "placeholder, not a mark" in test["output"]
    return test["output"]


def test_the_zip_is_laid_out_as_gradescope_asks(bundle, lab, hand_in):
    hand_in(lab, "sample-a")
    write_bundle(lab)
    with zipfile.ZipFile(bundle) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)
        requirements = archive.read("requirements.txt").decode().split()
        names = " ".join(archive.namelist())
    assert f"numpy=={metadata.version('numpy')}" in requirements
    assert not any(word in names for word in ("submitted/", "gradebook.db", ".pyc"))


@pytest.mark.parametrize(
    ("new", "message"), [("@densities.worth(more=1, ", "lofkit build"), ("@dens.worth(", "dens")]
)
def test_no_bundle_is_made_of_an_unbuilt_or_broken_suite(lab, new, message):
    lab.suite.write_text(lab.suite.read_text().replace("@densities.worth(", new))
    with pytest.raises(UserError, match=message):
        write_bundle(lab)


def test_a_library_that_only_linux_needs_stays_in_the_requirements():
    requirement = 'not-installed-here>=1; sys_platform == "linux"'
    assert pinned(requirement) == requirement


def test_marks_and_feedback_equal_those_of_lofkit_grade(root, lab, hand_in):
    results = run_autograder(root, hand_in(lab, "sample-a", neighborhoods=INCLUDES_ITSELF))
    local = grade(lab).results["sample-a"]
    receipt, *tests = results["tests"]
    assert results["score"] == local.score
    assert results["extra_data"]["mistakes"] == ["neighborhoods:includes-itself"]
    for test, step in zip(tests, local.steps, strict=True):
        assert test["name"] == step.name
        assert (test["score"], test["max_score"]) == (step.score, step.points)
        assert step.feedback.html() in test["output"]
        assert test["visibility"] == "after_due_date"
    assert receipt["visibility"] == "visible"
    assert f"{local.score:g}" not in receipt["output"]


def test_the_code_can_reach_neither_the_solution_nor_the_results(root, lab, hand_in):
    tries = {
        "flag_outliers": (root / "source/course/solutions/lab1.py", "r"),
        "plot_outliers": (root / "source/packages/lofref/classic.py", "r"),
        "simplified_lof": (root / "results/results.json", "a"),
    }
    answers = {
        step: f"def {step}(*arguments):\n    open({str(path)!r}, {mode!r})"
        for step, (path, mode) in tries.items()
    }
    results = run_autograder(root, hand_in(lab, "sample-a", **answers))
    refused = {test["name"] for test in results["tests"] if "PermissionError" in test["output"]}
    assert refused == set(tries)
    assert results["extra_data"]["status"] == "review"
    open_to_others = [path.name for path in root.iterdir() if path.stat().st_mode & 0o077]
    assert open_to_others == ["venv"]


def test_unreadable_work_is_not_an_earned_zero(root):
    (root / "submission" / "lab1.pdf").write_text("%PDF")
    assert "lab1.pdf is not a notebook" in reason_not_graded(run_autograder(root))


def test_a_broken_suite_is_not_an_earned_zero_and_stays_private(root, lab, hand_in):
    (root / "source/course/suites/test_lab1.py").write_text("raise ValueError('a hidden value')")
    reason = reason_not_graded(run_autograder(root, hand_in(lab, "sample-a")))
    assert "Tell your instructor" in reason
    assert "hidden value" not in reason


def test_there_is_a_results_file_even_without_python(root):
    shutil.rmtree(root / "venv")
    assert "Tell your instructor" in reason_not_graded(run_autograder(root))


def test_it_falls_back_to_an_unprivileged_user_and_no_further(root, monkeypatch):
    tried, working = [], {"user"}

    def judge_all(lab, students):
        tried.append(lab.course.settings.confinement)
        if tried[-1] not in working:
            raise UserError("Confinement failed its test.")
        return [Result(students[0], "", "", notes=["Judged."])]

    monkeypatch.setattr(autograder, "judge_all", judge_all)
    autograder.main(root, "visible")
    assert "Judged." in (root / "results" / "results.json").read_text()
    working.clear()
    with pytest.raises(UserError):
        autograder.main(root, "visible")
    assert tried == ["kernel", "user"] * 2


def test_an_unbuilt_lab_is_refused(lab):
    shutil.rmtree(lab.release)
    with pytest.raises(UserError, match="lofkit build lab1"):
        write_bundle(lab)
