"""What works under `pytest suites` works in grading."""

import json
import subprocess
import sys

import pytest

from lofkit.errors import UserError
from lofkit.grade import current_results, grade

from ..odd_class import WRONG
from .test_nbgrader import append

CONFTEST = """
import numpy as np
import pytest

@pytest.fixture(scope="session")
def mask():
    return ~np.eye(3, dtype=bool)

@pytest.fixture(scope="module")
def counts(student, mask):
    return student.call("cardinals", mask)
"""
CHECK = "    student.check(cardinals, group)\n"
WITH_FIXTURES = """    import numpy as np
    (tmp_path / "note").write_text(group)
    np.testing.assert_allclose(counts, [2, 2, 2])
"""


def use_fixtures(lab):
    append(lab.course.suites / "conftest.py", CONFTEST)
    head = "def test_cardinals(student: Student, group: str"
    text = lab.suite.read_text().replace(head, f"{head}, counts, tmp_path, capsys, caplog")
    lab.suite.write_text(text.replace(CHECK, WITH_FIXTURES))


def test_fixtures_and_numpys_assertions(course, lab, hand_in):
    use_fixtures(lab)
    command = [sys.executable, "-m", "pytest", "-q", "suites", "-k", "test_cardinals"]
    assert "3 passed" in subprocess.check_output(command, cwd=course.root, text=True)
    hand_in(lab, "a"), hand_in(lab, "b", cardinals=WRONG), hand_in(lab, "c")
    results = grade(lab).results
    scores = {
        s: {step.name: step.score for step in r.steps}["cardinals"] for s, r in results.items()
    }
    assert scores == {"a": 2, "b": 0, "c": 2}


def test_an_assertion_about_a_case_is_the_suites_fault(lab, hand_in):
    hand_in(lab, "a"), hand_in(lab, "b", cardinals=WRONG)
    faulty = """    if student.call("cardinals", __import__("numpy").eye(1)) < 0:
        import dataclasses
        def case(scene):
            assert not scene
        student.check(dataclasses.replace(cardinals, case=case), group)
"""
    lab.suite.write_text(lab.suite.read_text().replace(CHECK, faulty + CHECK))
    results = grade(lab).results
    assert (results["a"].status, results["b"].status) == ("graded", "ungraded")
    assert "raised AssertionError" in results["b"].reason


def test_a_broken_conftest_is_never_a_mark(course, lab, hand_in):
    hand_in(lab, "a")
    append(course.suites / "conftest.py", "1 / 0\n")
    assert "conftest.py raised ZeroDivisionError" in grade(lab).results["a"].reason


@pytest.mark.parametrize("name", ["LOF [2027]", "Why LOF? 100%25 a::b"])
def test_a_course_with_an_odd_path(copy_course, tmp_path, hand_in, name):
    lab = copy_course(tmp_path / name).lab("lab1")
    hand_in(lab, "a")
    assert grade(lab).results["a"].score == 32
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("folders", [["source"], ["release"], ["source", "release"]])
def test_points_that_disagree_give_no_marks_until_a_build(course, lab, hand_in, run, folders):
    hand_in(lab, "a")
    for path in (course.root / folder / "lab1" / lab.notebook for folder in folders):
        notebook = json.loads(path.read_bytes())
        (cell,) = (each for each in notebook["cells"] if each["id"] == "check_neighborhoods")
        cell["metadata"]["nbgrader"]["points"] = 3
        path.write_text(json.dumps(notebook))
    for use in (grade, current_results):
        with pytest.raises(UserError, match=r"check_neighborhoods differ.*`lofkit build lab1`"):
            use(lab)
    if len(folders) == 2:
        run(course.root, "lofkit", "build", "lab1")
        assert grade(lab).results["a"].score == 32
