"""A hidden suite: collected by pytest once, then run for one student after another."""

import contextlib
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

import pytest

from lofkit.errors import UserError
from lofkit.judge.step import Step, Wrong
from lofkit.judge.student import Student
from lofkit.run.meter import BudgetExceeded

Outcome = TypeVar("Outcome")
UNUSED_PLUGINS = (
    *("terminal", "capture", "logging", "warnings", "cacheprovider", "faulthandler", "stepwise"),
    *("unraisableexception", "threadexception", "junitxml", "doctest", "pastebin", "unittest"),
)


class SuiteFault(Exception):
    """The suite is at fault, so no mark can come from it.

    Students may read the message. `detail` may quote a solution or a case, and is for the author.
    """

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.for_author = f"{message}: {' '.join(detail.split())}" if detail else message


def fault_in(folder: Path, error: BaseException) -> SuiteFault | None:
    """Name the last line in `folder` on the way to an exception, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if (path := Path(frame.filename)).is_relative_to(folder):
            place = f"line {frame.lineno} of {path.relative_to(folder)}"
            return SuiteFault(f"{place} raised {type(error).__name__}", str(error))
    return None


@dataclass(frozen=True)
class Rubric:
    """One test item: a group of one step."""

    item: pytest.Function
    step: Step
    group: str
    points: float


class Suite:
    """A pytest plugin that puts `use(suite)` in the place of pytest's own run loop."""

    def __init__(self, use: Callable[["Suite"], None]) -> None:
        self.use = use
        self.rubrics: list[Rubric] = []
        self.escaped: BaseException | None = SuiteFault("pytest found no tests in it")
        self.error: BaseException | None = None
        self.current: Student | None = None

    @property
    def steps(self) -> dict[str, Step]:
        return {rubric.step.name: rubric.step for rubric in self.rubrics}

    @property
    def handouts(self) -> dict[str, Callable[[], bytes]]:
        return getattr(self.rubrics[0].item.module, "HANDOUTS", {})

    def points(self, step: str) -> dict[str, float]:
        return {each.group: each.points for each in self.rubrics if each.step.name == step}

    def mark(self, student: Student, only: str = "") -> dict[str, dict[str, Wrong | None]]:
        """For each step and group, why it failed, or None if it passed."""
        verdicts: dict[str, dict[str, Wrong | None]] = {}
        self.current = student
        for rubric in self.rubrics:
            if only in ("", rubric.step.name):
                verdict = self.run(rubric.item)
                verdicts.setdefault(rubric.step.name, {})[rubric.group] = verdict
                if verdict:
                    student.lost.add(rubric.step.name)
        return verdicts

    def run(self, item: pytest.Function) -> Wrong | None:
        self.error = None
        if arguments := self.plain_arguments(item):
            try:
                item.obj(**arguments)
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
                self.error = error
        else:  # With the module as the next item, its fixtures last for the whole class.
            item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)
        return self.verdict(item)

    def plain_arguments(self, item: pytest.Function) -> dict[str, Any]:
        """A test without other fixtures or marks needs no setup, which would cost more than it."""
        has_marks = {mark.name for mark in item.iter_markers()} != {"parametrize", "worth"}
        if has_marks or set(item.fixturenames) != {"student", "group"}:
            return {}
        return {"student": self.current, "group": item.callspec.params["group"]}

    def verdict(self, item: pytest.Function) -> Wrong | None:
        error = self.error
        if error is None or isinstance(error, Wrong):
            return error
        if isinstance(error, BudgetExceeded):
            raise error
        *_, last = pytest.ExceptionInfo.from_exception(error).traceback
        in_test = last.name == item.originalname
        if isinstance(error, pytest.fail.Exception) or (type(error) is AssertionError and in_test):
            return Wrong()
        vague = SuiteFault(f"{item.name} raised {type(error).__name__}", str(error))
        raise fault_in(item.config.rootpath, error) or vague

    @pytest.fixture
    def student(self) -> Student | None:
        return self.current

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "worth: a rubric group")

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        assert call.excinfo
        error = call.excinfo.value.__cause__ or call.excinfo.value
        place = fault_in(node.config.rootpath, error) or type(error).__name__
        self.escaped = SuiteFault(f"it does not load: {place}", str(error))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:  # taken away, since pytest would spend milliseconds wording it
            self.error, call.excinfo = self.error or call.excinfo.value, None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.items and not session.testsfailed:
            try:
                self.rubrics = list(rubrics_of(session.items))
                self.use(self)
                self.escaped = None
            except BaseException as error:  # pytest would print it and carry on
                self.escaped = error
        return True


def rubrics_of(items: list[pytest.Item]) -> Iterator[Rubric]:
    seen = set()
    for item in items:
        mark = item.get_closest_marker("worth")
        if not (mark and isinstance(item, pytest.Function)):
            raise SuiteFault(f"{item.name} has no points: decorate it with @step.worth(...)")
        rubric = Rubric(item, **mark.kwargs)
        if (key := (rubric.step.name, rubric.group)) in seen or not 0 <= rubric.points < 1e6:
            raise SuiteFault(f"{item.name} repeats a group, or its points are out of range")
        seen.add(key)
        yield rubric


@contextlib.contextmanager
def isolated(package: str) -> Iterator[None]:
    """Shut out ambient pytest settings, stale bytecode, and another course's suites."""

    def forget() -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]

    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    forget()
    with (
        mock.patch.dict(os.environ, environment, clear=True),
        mock.patch.object(sys, "path", list(sys.path)),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        try:
            yield
        finally:
            forget()


def with_suite(path: Path, use: Callable[[Suite], Outcome]) -> Outcome:
    """Collect the suite at `path`, and return what `use` makes of it."""
    outcomes = []
    suite = Suite(lambda suite: outcomes.append(use(suite)))
    if not path.is_file():
        raise SuiteFault("the file is missing")
    options = ["-c", os.devnull, f"--rootdir={path.parent}", f"--confcutdir={path.parent}"]
    options += ["--noconftest", "--disable-plugin-autoload", "--assert=plain"]
    with isolated(path.parent.name):
        pytest.main([str(path), *options, *(f"-pno:{name}" for name in UNUSED_PLUGINS)], [suite])
    if error := suite.escaped:
        is_unworded = isinstance(error, Exception) and not isinstance(
            error, (SuiteFault, UserError)
        )
        raise (fault_in(path.parent, error) if is_unworded else None) or error
    return outcomes[0]


def with_suite_for_author(path: Path, use: Callable[[Suite], Outcome]) -> Outcome:
    """For commands that only the author runs, who may see a fault's details."""
    try:
        return with_suite(path, use)
    except SuiteFault as fault:
        raise UserError(f"suites/{path.name}: {fault.for_author}\nFix it, and try again.") from None
