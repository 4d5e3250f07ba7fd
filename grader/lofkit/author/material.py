"""Where labs are written: a course folder, or a checkout of lofkit itself."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lofkit.author.init import lay_out
from lofkit.author.personal_data import NO_SEED, data_file, data_text, kept_data
from lofkit.course import Course
from lofkit.files import write_atomically
from lofkit.run.support import best_confinement
from lofkit.settings import Settings

LITTER = shutil.ignore_patterns("__pycache__", ".*")


@dataclass(frozen=True)
class Material:
    """`released` holds a folder for each lab, as students get it."""

    solutions: Path
    suites: Path
    released: Path
    course: Course | None = None

    @classmethod
    def find(cls, folder: Path) -> "Material":
        if (folder / "grader" / "suites").is_dir() and (folder / "solutions").is_dir():
            return cls(folder / "solutions", folder / "grader" / "suites", folder / "assignments")
        course = Course.open(folder)
        return cls(course.solutions, course.suites, course.root / "release", course)

    @property
    def standalone(self) -> Path:
        return self.released.with_name("standalone")

    @contextlib.contextmanager
    def trial_course(self, labs: Sequence[str]) -> Iterator[Course]:
        """A copy to build and try, so that the real course is left as it is."""
        with tempfile.TemporaryDirectory() as folder:
            trial = lay_out(Path(folder), self.solutions, self.suites, labs)
            # A suite may import another lab's.
            shutil.copytree(self.suites, trial.suites, dirs_exist_ok=True, ignore=LITTER)
            if self.course:
                for lab in trial.labs():
                    write_atomically(
                        data_file(lab), data_text(kept_data(self.course.lab(lab.name)))
                    )
            settings = self.course.settings if self.course else Settings(seed=NO_SEED)
            yield replace(trial, settings=settings).confined_by(best_confinement())
