"""The tests of this folder run in a copy of the tiny course, on a computer that keeps UTC."""

import shutil
import time

import pytest

from lofkit.course import Course

from .tiny_course import make_course


@pytest.fixture(scope="session")
def tiny_course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def set_zone(monkeypatch):
    def set_zone(name):
        patch.setenv("TZ", name)
        time.tzset()

    with monkeypatch.context() as patch:
        set_zone("UTC")
        yield set_zone
    time.tzset()


@pytest.fixture
def course(tiny_course, tmp_path, monkeypatch, set_zone):
    root = shutil.copytree(tiny_course.root, tmp_path / "course")
    monkeypatch.chdir(root)
    return Course.open(root)
