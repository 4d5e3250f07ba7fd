"""nbgrader's settings from all their places, and a course at any path."""

import json
import shutil

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.apps.baseapp import NbGrader

import lofkit.nbgrader_plugin  # noqa: F401
from lofkit.course import Course
from lofkit.nbgrader_settings import nbgrader_config

from .tiny_course import lofkit as run_lofkit
from .tiny_course import scores, take


def stock_config():
    app = NbGrader()
    app.load_config_file()
    return app.config


def test_the_users_settings_give_one_gradebook_and_one_exchange(course, lab, tmp_path, monkeypatch):
    hub = tmp_path / "hub"
    hub.mkdir()
    shutil.move(course.root / "gradebook.db", hub / "marks.db")
    (hub / "nbgrader_config.py").write_text(
        f'c.CourseDirectory.db_url = "sqlite:///{hub}/marks.db"\nc.Exchange.root = "{hub}"\n'
    )
    (hub / "nbgrader_config.json").write_text(json.dumps({"CourseDirectory": {"course_id": "c7"}}))
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(hub))
    for config in (nbgrader_config(course), stock_config()):
        assert (config.CourseDirectory.course_id, config.Exchange.root) == ("c7", str(hub))
    take(lab, {"a.ipynb": 5})
    assert NbGraderAPI(config=stock_config()).get_submission("lab1", "a")["score"] == 5
    assert not (course.root / "gradebook.db").exists()
    (hub / "marks.db").unlink()
    assert scores() == {"a": 5}


@pytest.mark.parametrize("name", ["LOF [2027]", "Why LOF?", "100%41 *"])
def test_a_course_at_an_odd_path(course, tmp_path, monkeypatch, name):
    course = Course.open(course.root.rename(tmp_path / name))
    monkeypatch.chdir(course.root)
    run_lofkit("build", "lab1")
    take(course.lab("lab1"), {"a.ipynb": 5})
    assert scores() == {"a": 5}
    formgrader = NbGraderAPI(config=stock_config())
    assert formgrader.release_assignment("lab1")["success"]
    assert formgrader.get_assignment("lab1")["status"] == "released"
    assert [each["score"] for each in formgrader.get_submissions("lab1")] == [5]
    assert {path.name for path in tmp_path.iterdir()} == {name, "download.zip"}
