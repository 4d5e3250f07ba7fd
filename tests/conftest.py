"""Real courses for the tests, made once and copied."""

import shutil
import subprocess
import sys

import pytest

from lofkit.author.filled import notebook_with
from lofkit.author.init import init, use_confinement
from lofkit.files import write_atomically
from lofkit.run.support import best_confinement
from lofkit.suites.extras.samples import personal_answers


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    """A course with lab 1. Leave it unchanged: `course` is a copy of it."""
    return use_confinement(init(tmp_path_factory.mktemp("built"), ["lab1"]), best_confinement())


@pytest.fixture(scope="session")
def copy_course(built_course):
    return lambda folder: built_course.open(shutil.copytree(built_course.root, folder))


@pytest.fixture
def course(copy_course, tmp_path):
    return copy_course(tmp_path / "course")


@pytest.fixture
def lab(course):
    return course.lab("lab1")


@pytest.fixture(scope="session")
def hand_in():
    """Submit the solution with some cells replaced."""

    def hand_in(lab, student, solved=True, **answers):
        own = personal_answers(lab, student) if solved else {}
        path = lab.submitted(student) / lab.notebook
        write_atomically(path, notebook_with(lab, own | answers, solved=solved))
        return path

    return hand_in


@pytest.fixture(scope="session")
def run():
    """Run `lofkit` or `nbgrader` in a folder, and expect an exit code and no traceback."""

    def run(folder, program, *arguments, code=0, quiet=True, **options):
        command = [sys.executable, "-m", program, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
        assert done.returncode == code, done.stdout + done.stderr
        assert not (quiet and "Traceback" in done.stderr), done.stderr
        return done

    return run
