"""What a suite's conftest.py takes, so that plain `pytest` tries it on the lab's own solution."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from lofkit.judge.personal import SOLUTION_IDS
from lofkit.judge.student import Student
from lofkit.judge.suite import STUDENT
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.perform import local_caller
from lofkit.settings import read_settings


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--seed", help="make the hidden cases from this seed, not the course's")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "worth: a rubric group")


@pytest.fixture(scope="module")
def student(request: pytest.FixtureRequest) -> Iterator[Student]:
    """The student who is being graded, or else the solution."""
    if STUDENT in request.config.stash:
        yield request.config.stash[STUDENT]
        return
    import matplotlib

    from lofkit.author.master import read_master  # slow to load, and grading does without

    matplotlib.use("agg")
    lab = request.path.stem.removeprefix("test_")
    root: Path = next(up for up in request.path.parents if (up / "solutions").is_dir())
    settings = root / "lofkit.toml"
    seed = read_settings(settings).seed if settings.exists() else "no course"
    master, canvas = read_master(root / "solutions" / f"{lab}.py"), Canvas()
    caller = local_caller(master.namespace(), canvas)
    seed = request.config.getoption("--seed", None) or seed
    yield Student(caller, seed, frozenset(master.steps), own_ids=SOLUTION_IDS)
    canvas.close()
