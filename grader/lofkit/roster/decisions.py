"""Extensions and reviews, as decisions/LAB.json holds them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.roster import store

FORMAT = 1


@dataclass(frozen=True)
class Extension:
    """Either `until` a time in UTC, or by a number of `days`."""

    until: str = ""
    days: float = 0


@dataclass(frozen=True)
class Review:
    """The work, and the reason, that a submission's flag in the gradebook stands for."""

    work: str
    reason: str
    note: str = field(default="", compare=False)


@dataclass(frozen=True)
class Decisions:
    """`extensions` are by `ClassList.extension_key`, and `reviews` by the submission's folder."""

    extensions: dict[str, Extension] = field(default_factory=dict)
    reviews: dict[str, Review] = field(default_factory=dict)


def decisions_path(lab: Lab) -> Path:
    return lab.course.root / "decisions" / f"{lab.name}.json"


def load_decisions(lab: Lab) -> Decisions:
    def parse(data: Any) -> Decisions:
        return Decisions(
            {student: Extension(**fields) for student, fields in data["extensions"].items()},
            {folder: Review(**fields) for folder, fields in data["reviews"].items()},
        )

    remedy = "run `lofkit extend` and `lofkit resolve` again"
    return store.load(decisions_path(lab), FORMAT, parse, remedy) or Decisions()


def save_decisions(lab: Lab, decisions: Decisions) -> None:
    store.save(decisions_path(lab), FORMAT, **vars(decisions))
