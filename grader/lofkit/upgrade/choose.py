"""Choosing for each lab the newest version that is sound and fair to its students."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lofkit.errors import UserError
from lofkit.upgrade import keep
from lofkit.upgrade.keep import Version
from lofkit.upgrade.trial import Terms, Trial, read_terms


class Unfit(Exception):
    """Why a version of a lab cannot be taken."""


@dataclass
class LabUpgrade:
    """`new` has the kit's version of this lab, with the lecturer's edits but for `conflicts`."""

    name: str
    old: Version
    new: Version
    conflicts: dict[str, str]
    is_running: bool
    trial: Trial

    @cached_property
    def old_terms(self) -> Terms:
        return read_terms(self.trial.real.lab(self.name))

    @cached_property
    def old_problems(self) -> list[str]:
        self.trial.put(self.old.files)
        return self.trial.problems(self.name)

    def choose(self) -> tuple[Version, str]:
        """Leaves the lab built in the trial course, and says what became of it."""
        try:
            version, outcome = self.for_running_lab() if self.is_running else self.newest()
            return version, outcome + self.check(version)
        except Unfit as unfit:
            reason = str(unfit)
        version = keep.with_own_text(self.name, self.new, self.old)
        if not self.has_same_suite(version):
            version = keep.with_kept_suite(self.name, version, self.old)
        try:
            self.require_same_terms(version)
            return version, f"keeps its text and its suite. {reason}{self.check(version)}"
        except Unfit as unfit:
            raise UserError(
                f"Nothing was changed, as {self.name} can be neither upgraded nor kept. {unfit}\n"
                f"Fix what `lofkit verify {self.name}` finds, then run this again."
            ) from None

    def newest(self) -> tuple[Version, str]:
        self.require_merged(self.conflicts)
        is_same = self.is_unchanged(self.new)
        return self.new, "has the kit's text and suite" + (" already." if is_same else " now.")

    def for_running_lab(self) -> tuple[Version, str]:
        """Students have its text, so only the cases and known mistakes may change."""
        master = keep.master_of(self.name)
        self.require_merged({n: edit for n, edit in self.conflicts.items() if n != master})
        version = keep.with_own_text(self.name, self.new, self.old)
        outcome = "is running, so it keeps its text, steps, points and personal data."
        if self.has_same_suite(version):
            return version, outcome
        old, new = self.old_terms, self.terms(version)
        renewed = [
            name
            for name, terms in old.steps.items()
            if terms == new.steps.get(name) and not terms.is_typed_answer
        ]
        mixed = self.with_new_tests(version, renewed, new)
        with self.trying(mixed):
            stricter = self.trial.stricter_steps(self.name)
        if stricter := stricter & {*renewed}:
            renewed = [name for name in renewed if name not in stricter]
            mixed = self.with_new_tests(version, renewed, new)
        return mixed, f"{outcome} It takes the kit's suite for {', '.join(renewed)}."

    def with_new_tests(self, version: Version, renewed: list[str], new: Terms) -> Version:
        """The kit's tests for the `renewed` steps, and the old ones for the others."""
        if not renewed:
            raise Unfit("It is running, and the kit's tests have other rules or would lower marks.")
        old = self.old_terms
        dropped, kept = (
            {test for name, tests in terms.tests.items() if name not in renewed for test in tests}
            for terms in (new, old)
        )
        if dropped or kept or old.handouts != new.handouts:
            dropped, kept = dropped | new.constants, kept | old.constants
            version = keep.with_kept_tests(self.name, version, self.old, dropped - kept, kept)
        self.require_same_terms(version)
        return version

    def require_merged(self, conflicts: dict[str, str]) -> None:
        if conflicts:
            places = (f"{name} ({edit})" if edit else name for name, edit in conflicts.items())
            raise Unfit(
                f"You and the kit have both changed {', '.join(places)}. To get the kit's "
                "version, take your edit out, upgrade, and make it again."
            )

    def has_same_suite(self, version: Version) -> bool:
        old, new = (
            keep.picked(each.files, keep.suite_of(self.name, each.files))
            for each in (self.old, version)
        )
        return old == new

    def is_unchanged(self, version: Version) -> bool:
        names = {*keep.text_of(self.name, version.files), "suites/conftest.py"}
        has_same_text = keep.picked(self.old.files, names) == keep.picked(version.files, names)
        return has_same_text and self.has_same_suite(version)

    @contextlib.contextmanager
    def trying(self, version: Version) -> Iterator[None]:
        """A lecturer's code meets the kit's here, and may fail in any way."""
        self.trial.put(version.files)
        try:
            yield
        except OSError:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0].replace(f"{self.trial.course.root}/", "")
            raise Unfit(f"With the kit's new files it does not build: {cause}") from None

    def terms(self, version: Version) -> Terms:
        with self.trying(version):
            return read_terms(self.trial.course.lab(self.name))

    def require_same_terms(self, version: Version) -> None:
        old, new = self.old_terms, self.terms(version)
        if (old.steps, old.handouts) != (new.steps, new.handouts):
            raise Unfit("Its steps, points or data files would change.")

    def check(self, version: Version) -> str:
        """A version may have no problem that the lab does not have today."""
        with self.trying(version):
            if self.is_unchanged(version):
                self.trial.build(self.name)
                return ""
            if not (problems := self.trial.problems(self.name)):
                return ""
            try:
                added = [each for each in problems if each not in self.old_problems]
            except UserError:
                added = problems
        if added:
            raise Unfit(f"With the kit's new files it would not be sound: {added[0]}")
        with self.trying(version):
            self.trial.build(self.name)
        return f" As before, `lofkit verify {self.name}` objects: {problems[0]}"
