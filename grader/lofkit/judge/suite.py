"""A hidden suite: collected by pytest once, then run by it for one student after another."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import pytest

import lofkit
from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.judge.step import Step, Wrong
from lofkit.judge.student import Student
from lofkit.run.meter import BudgetExceeded

STUDENT = pytest.StashKey[Student]()
ENGINE = Path(lofkit.__file__).parent
# These only report, or keep state between runs. Those that give a test fixtures stay.
UNUSED_PLUGINS = (
    *("terminal", "faulthandler", "stepwise", "unraisableexception", "threadexception"),
    *("junitxml", "doctest", "pastebin", "setuponly", "setupplan", "cacheprovider"),
)
Failures = dict[str, dict[str, Wrong | None]]


class SuiteFault(Exception):
    """The suite is at fault, so no mark can come from it.

    Students may read the message. `detail` may quote a solution or a case, and is for the author.
    """

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.for_author = f"{message}: {' '.join(detail.split())}" if detail else message

    def note(self, lab: Lab) -> str:
        return (
            f"A fault in suites/{lab.suite.name}, not in the work: {self}. "
            f"`lofkit verify {lab.name}` says more."
        )


def files_of(error: BaseException) -> list[tuple[Path, int]]:
    frames = traceback.walk_tb(error.__traceback__)
    return [(Path(frame.f_code.co_filename), line) for frame, line in frames]


def fault_in(folder: Path, error: BaseException) -> SuiteFault | None:
    """Name the last line in `folder` on the way to an exception, if there is one."""
    for path, line in reversed(files_of(error)):
        if path.is_relative_to(folder):
            place = f"line {line} of {path.relative_to(folder)}"
            return SuiteFault(f"{place} raised {type(error).__name__}", str(error))
    return None


def load_fault(folder: Path, error: BaseException) -> SuiteFault:
    cause = error.__cause__ or error
    place = fault_in(folder, cause) or type(cause).__name__
    return SuiteFault(f"it does not load: {place}", str(cause))


@dataclass(frozen=True)
class GradedItem:
    """One test item: a group of one step."""

    item: pytest.Function
    step: Step
    group: str
    points: float


class Suite:
    """A pytest plugin that turns the outcome of each item into a pass or a failure of its group."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.items: list[GradedItem] = []
        self.error: BaseException | None = None

    @property
    def steps(self) -> dict[str, Step]:
        return {each.step.name: each.step for each in self.items}

    @property
    def handouts(self) -> dict[str, Callable[[], bytes]]:
        return getattr(self.items[0].item.module, "HANDOUTS", {})

    def points(self, step: str) -> dict[str, float]:
        return {each.group: each.points for each in self.items if each.step.name == step}

    def mark(self, student: Student, only: str = "") -> Failures:
        """For each step and group, why it failed, or None if it passed."""
        self.config.stash[STUDENT] = student
        failures: Failures = {}
        chosen = [each for each in self.items if only in ("", each.step.name)]
        try:
            for each in chosen:
                self.error = None
                # With the module as the next item, its fixtures last until we tear them down.
                self.config.hook.pytest_runtest_protocol(item=each.item, nextitem=each.item.parent)
                failure = self.failure(each.item)
                failures.setdefault(each.step.name, {})[each.group] = failure
                if failure:
                    student.lost.add(each.step.name)
        finally:  # Only session fixtures, which cannot use `student`, meet the next student.
            session = self.items[0].item.session
            session._setupstate.teardown_exact(session)  # type: ignore[arg-type]
        return failures

    def failure(self, item: pytest.Function) -> Wrong | None:
        error = self.error
        if error is None or isinstance(error, Wrong):
            return error
        if isinstance(error, BudgetExceeded):
            raise error
        # The engine fails a student by `Wrong`. An assertion under it is about a case, or a bug.
        in_engine = any(path.is_relative_to(ENGINE) for path, _ in files_of(error))
        if isinstance(error, (AssertionError, pytest.fail.Exception)) and not in_engine:
            return Wrong()
        vague = SuiteFault(f"{item.name} raised {type(error).__name__}", str(error))
        raise fault_in(self.config.rootpath, error) or vague

    @pytest.fixture(scope="module")
    def student(self) -> Student:
        return self.config.stash[STUDENT]

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        raise load_fault(self.config.rootpath, call.excinfo.value)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Any:
        if call.excinfo:  # taken away, since pytest would spend milliseconds wording it
            self.error, call.excinfo = self.error or call.excinfo.value, None
        return (yield)


def graded_items(items: list[pytest.Item]) -> Iterator[GradedItem]:
    if not items:
        raise SuiteFault("pytest found no tests in it")
    seen = set()
    for item in items:
        mark = item.get_closest_marker("worth")
        if not (mark and isinstance(item, pytest.Function)):
            raise SuiteFault(f"{item.name} has no points: decorate it with @step.worth(...)")
        graded = GradedItem(item, **mark.kwargs)
        if (key := (graded.step.name, graded.group)) in seen or not 0 <= graded.points < 1e6:
            raise SuiteFault(f"{item.name} repeats a group, or its points are out of range")
        seen.add(key)
        yield graded


@contextlib.contextmanager
def isolated(folder: Path) -> Iterator[None]:
    """Shut out ambient pytest settings, stale bytecode, and another course's suites."""

    def forget() -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == folder.name]:
            del sys.modules[name]

    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    forget()
    with (
        contextlib.chdir(folder.parent),  # as for `pytest suites`, which spares it an odd path
        mock.patch.dict(os.environ, environment, clear=True),
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        try:
            yield
        finally:
            forget()


@contextlib.contextmanager
def load_suite(path: Path) -> Iterator[Suite]:
    """Collect the suite at `path`. Whatever it raises while in use becomes a `SuiteFault`."""
    if not path.is_file():
        raise SuiteFault("the file is missing")
    folder = path.parent
    options = [f"{folder.name}/{path.name}", "-c", os.devnull, "--capture=no", "--assert=plain"]
    options += [f"--rootdir={folder.name}", f"--confcutdir={folder.name}"]
    options += ["--disable-plugin-autoload", *(f"-pno:{name}" for name in UNUSED_PLUGINS)]
    with isolated(folder), contextlib.ExitStack() as stack:
        try:
            config = pytest.Config.fromdictargs({}, options)
        except Exception as error:  # in conftest.py
            raise load_fault(folder, error) from None
        stack.callback(config._ensure_unconfigure)
        config.pluginmanager.register(suite := Suite(config))
        config.addinivalue_line("markers", "worth: a rubric group")
        session = pytest.Session.from_config(config)
        try:
            config._do_configure()
            config.hook.pytest_sessionstart(session=session)
            stack.callback(config.hook.pytest_sessionfinish, session=session, exitstatus=0)
            config.hook.pytest_collection(session=session)
            suite.items = list(graded_items(session.items))
            yield suite
        except (SuiteFault, UserError):
            raise
        except Exception as error:
            raise fault_in(folder, error) or error from None


@contextlib.contextmanager
def load_suite_for_author(path: Path) -> Iterator[Suite]:
    """For commands that only the author runs, who may see a fault's details."""
    try:
        with load_suite(path) as suite:
            yield suite
    except SuiteFault as fault:
        raise UserError(f"suites/{path.name}: {fault.for_author}\nFix it, and try again.") from None
