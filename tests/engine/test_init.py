"""`lofkit init`, from the kit and from last year's course."""

import os
import signal

import pytest

from lofkit.author import build, kit
from lofkit.author.init import init
from lofkit.errors import UserError
from lofkit.nbgrader_settings import database_url, nbgrader_config
from lofkit.record.database import open_gradebook

from ..upgrade.tiny_kit import FIRST


@pytest.fixture
def tiny_kit(monkeypatch):
    monkeypatch.setattr(kit, "installed_material", lambda: FIRST)


def test_a_course_has_the_scripts_that_draw_its_figures_and_no_others(built_course):
    scripts = [path.name for path in built_course.solutions.glob("figures/draw_*.py")]
    assert scripts == ["draw_lab1.py"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_init_can_be_stopped_and_run_again(tiny_kit, tmp_path, monkeypatch, stop):
    (tmp_path / ".DS_Store").touch()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            monkeypatch.setattr(build, "build", lambda lab: signal.raise_signal(stop))
            init(tmp_path)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert list(tmp_path.glob("[!.]*")) == []
    monkeypatch.setattr(build, "build", lambda lab: None)
    assert init(tmp_path).lab_names() == ["sums"]
    assert [path.name for path in tmp_path.glob(".*")] == [".DS_Store"]
    with pytest.raises(UserError, match="not empty"):
        init(tmp_path)


def test_next_year_has_the_edits_and_policies_but_no_students(course, lab, hand_in, tmp_path):
    settings = course.root / "lofkit.toml"
    settings.write_text(settings.read_text().replace("[late]\n", "[late]\npercent_per_day = 7\n"))
    lab.master.write_text(lab.master.read_text() + "\n# %% [markdown]\n# See you on Tuesday.\n")
    (lab.source / "reading.txt").write_text("Chapter 4")
    hand_in(lab, "sample")
    with open_gradebook(course) as gradebook:
        gradebook.add_student("sample")

    new = init(tmp_path / "next", old=course.root)
    assert new.settings.late.percent_per_day == 7
    assert new.settings.seed != course.settings.seed
    assert "See you on Tuesday." in (new.root / "release/lab1/lab1.ipynb").read_text()
    assert (new.root / "release/lab1/reading.txt").read_text() == "Chapter 4"
    for name in (kit.BASE, "nbgrader_config.py"):
        assert (new.root / name).read_bytes() == (course.root / name).read_bytes()
    for name in ("personal/lab1.json", "release/lab1/lofcheck.json"):
        assert (new.root / name).read_bytes() != (course.root / name).read_bytes()
    assert new.lab("lab1").students() == []
    with open_gradebook(new) as gradebook:
        assert gradebook.students == []


def test_next_year_shares_no_fixed_place_with_last_year(tiny_kit, tmp_path):
    old = init(tmp_path / "old")
    with (old.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.CourseDirectory.root = {str(old.root)!r}\n")
        config.write(f"c.CourseDirectory.db_url = 'sqlite:///{old.root}/gradebook.db'\n")
        config.write(f"c.Exchange.root = {str(tmp_path / 'hub')!r}\n")
    before = kit.read_files(tmp_path, "old")
    new = init(tmp_path / "fall 28", old=old.root)
    config = nbgrader_config(new)
    assert config.CourseDirectory.root == str(new.root)
    assert database_url(new, config) == f"sqlite:///{new.root}/gradebook.db"
    assert config.CourseDirectory.course_id == "lof-fall-28"
    assert kit.read_files(tmp_path, "old") == before


def test_only_a_course_can_be_carried_on(tmp_path):
    with pytest.raises(UserError, match="not in a course"):
        init(tmp_path / "new", old=tmp_path)
    assert not (tmp_path / "new").exists()
