"""A real grader for lab 1 in this process, so that each submission costs only its workers."""

import contextlib
import dataclasses
import itertools

import pytest

from lofkit.files import write_atomically
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.suite import load_suite
from lofkit.run.forkserver import ForkServer

from ..odd_class import Author
from ..read.tiny_lab import as_bytes


@pytest.fixture(scope="module")
def grader(copy_course, tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("marks") / "course")
    limits = dataclasses.replace(course.settings.limits, call_cpu_seconds=1)
    server = ForkServer(course.settings.confinement, course.root, limits)
    with contextlib.closing(server), load_suite(course.lab("lab1").suite) as suite:
        yield SubmissionGrader(course.lab("lab1"), suite, server)


@pytest.fixture(scope="module")
def author(grader):
    return Author(grader.lab, "s1")


@pytest.fixture(scope="module")
def graded(grader):
    """The result for some files."""
    numbers = itertools.count()

    def graded(files):
        student = f"attempt{next(numbers)}"
        for name, content in files.items():
            write_atomically(grader.lab.submitted(student) / name, as_bytes(content))
        return grader.grade(student, None)

    return graded
