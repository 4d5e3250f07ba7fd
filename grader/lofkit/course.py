"""A course folder: where everything lives."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import filelock

from lofkit.errors import UserError
from lofkit.settings import Settings, read_settings


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path) -> "Course":
        """The course that holds `folder`."""
        folder = folder.resolve()
        for root in (folder, *folder.parents):
            if (root / "lofkit.toml").is_file():
                return cls(root, read_settings(root / "lofkit.toml"))
        raise UserError(
            f"{folder} is not in a course: there is no lofkit.toml. Change to the course's "
            "folder, or make one with `lofkit init DIR`."
        )

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def suites(self) -> Path:
        return self.root / "suites"

    def lab_names(self) -> list[str]:
        return sorted(path.stem for path in self.solutions.glob("[!_.]*.py"))

    def lab(self, name: str) -> "Lab":
        name = Path(name).name
        if name not in self.lab_names():
            raise UserError(
                f"There is no lab {name!r}. The labs are {', '.join(self.lab_names())}."
            )
        return Lab(self, name)

    def confined_by(self, confinement: str) -> "Course":
        return replace(self, settings=replace(self.settings, confinement=confinement))

    def labs(self) -> list["Lab"]:
        return [Lab(self, name) for name in self.lab_names()]

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other lofkit runs from writing. The system frees the lock if we are killed."""
        lock = filelock.FileLock(self.root / ".lofkit.lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            message = "Another run is writing to this course. Let it finish, then run this again."
            raise UserError(message) from None
        try:
            yield
        finally:
            lock.release()


@dataclass(frozen=True)
class Lab:
    course: Course
    name: str

    @property
    def master(self) -> Path:
        return self.course.solutions / f"{self.name}.py"

    @property
    def suite(self) -> Path:
        return self.course.suites / f"test_{self.name}.py"

    @property
    def source(self) -> Path:
        return self.course.root / "source" / self.name

    @property
    def release(self) -> Path:
        return self.course.root / "release" / self.name

    @property
    def notebook(self) -> str:
        return f"{self.name}.ipynb"

    def submitted(self, student: str) -> Path:
        return self.course.root / "submitted" / student / self.name

    def autograded(self, student: str) -> Path:
        return self.course.root / "autograded" / student / self.name / self.notebook

    def feedback(self, student: str) -> Path:
        return self.course.root / "feedback" / student / self.name

    def result(self, student: str) -> Path:
        return self.course.root / "results" / self.name / f"{student}.json"

    def students(self) -> list[str]:
        """Those who handed something in."""
        folders = self.course.root.glob(f"submitted/[!.]*/{self.name}")
        return sorted(folder.parent.name for folder in folders if folder.is_dir())
