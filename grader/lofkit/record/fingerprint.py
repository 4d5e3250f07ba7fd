"""Digests of all that marks hang on, so that a changed suite or limit keeps no stale score."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lofkit.course import Lab
from lofkit.read.gather import digest
from lofkit.record.result import Result
from lofkit.roster.submissions import known_ids
from lofkit.run.readable import folder_of
from lofkit.versions import installed_versions


def digest_of(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts))
    return whole.hexdigest()[:32]


def suite_files(lab: Lab) -> list[Path]:
    """All of suites/, but for the files of other labs that none of ours mentions."""
    labs, owned = lab.course.lab_names(), defaultdict(list)
    for path in sorted(lab.course.suites.rglob("*")):
        parts = path.relative_to(lab.course.suites).parts
        if path.is_file() and not any(part[0] == "." or part == "__pycache__" for part in parts):
            owner = parts[0].removeprefix("test_").removesuffix(".py")
            owned[owner if owner in labs else lab.name].append(path)
    files = owned.pop(lab.name, [])
    for path in files:  # which grows as we go
        content = path.read_bytes()
        for other in [name for name in owned if name.encode() in content]:
            files += owned.pop(other)
    return files


def course_digest(lab: Lab) -> str:
    files = suite_files(lab)
    files += [lab.release / lab.notebook, lab.source / lab.notebook, lab.source / "lofcheck.json"]
    settings = lab.course.settings
    limits = [float(limit) for limit in vars(settings.limits).values()]
    return digest_of([repr((settings.seed, limits)).encode(), *map(Path.read_bytes, files)])


def engine_digest(lab: Lab) -> str:
    files = [
        path for name in ("lofkit", "lofref") for path in sorted(folder_of(name).rglob("*.py"))
    ]
    setup = f"{installed_versions()} {lab.course.settings.confinement}"
    return digest_of([setup.encode(), *map(Path.read_bytes, files)])


class Fingerprints:
    """A result's `grader` is the course's digest, the engine's, and that of the student's ids."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.course = lab, course_digest(lab)

    @functools.cached_property
    def engine(self) -> str:
        return engine_digest(self.lab)

    @functools.cached_property
    def known_ids(self) -> dict[str, frozenset[str]]:
        return known_ids(self.lab) or {}

    def own_ids(self, student: str) -> frozenset[str] | None:
        return self.known_ids.get(student)

    def of(self, student: str) -> str:
        ids = digest_of(
            each.encode(errors="replace") for each in sorted(self.own_ids(student) or ())
        )
        return f"{self.course}-{self.engine}-{ids}"

    def sign(self, result: Result) -> Result:
        return replace(result, grader=self.of(result.student))

    def is_valid(self, result: Result) -> bool:
        """Whether its marks count. They outlast an upgrade of lofkit, until the next grading."""
        is_ours = result.grader.startswith(self.course)
        return is_ours and result.work == digest(self.lab.submitted(result.student))

    def is_final(self, result: Result | None) -> bool:
        """Whether grading again would only repeat it."""
        if result is None or result.fault or result.provisional:
            return False
        return result.grader == self.of(result.student) and self.is_valid(result)
