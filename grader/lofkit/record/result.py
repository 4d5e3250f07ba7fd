"""The record of one graded submission, as results/LAB/STUDENT.json holds it."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.lofcheck.feedback import Feedback
from lofkit.read.gather import digest
from lofkit.read.work import Cell
from lofkit.settings import check_format

FORMAT = 2


@dataclass(frozen=True)
class GroupMark:
    name: str
    points: float
    passed: bool


@dataclass(frozen=True)
class StepMark:
    name: str
    groups: list[GroupMark]
    feedback: Feedback

    @property
    def score(self) -> float:
        return round(float(sum(group.points for group in self.groups if group.passed)), 6)

    @property
    def points(self) -> float:
        return round(float(sum(group.points for group in self.groups)), 6)


@dataclass(frozen=True)
class Result:
    """Without `steps` it is ungraded, and with `notes` it is worth a look.

    `work` is a digest of what was handed in, and `grader` one of all else that marks hang on.
    `notes` are for the instructor, and `student_notes` say the same in words for the student.
    `fault` marks a failure of ours, and `provisional` a result that grading again may improve.
    `claims` hold what the work says of its author, such as the student id, and `duplicate_ids`
    are classmates whose work says the same. `copied` is evidence that the work carries
    the lab's solution, or None if it was first graded before lofkit looked for any.
    """

    student: str
    work: str
    grader: str
    steps: list[StepMark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    fault: bool = False
    claims: dict[str, str] = field(default_factory=dict)
    duplicate_ids: list[str] = field(default_factory=list)
    student_notes: list[str] = field(default_factory=list)
    old_prompts: dict[str, str] = field(default_factory=dict)
    provisional: bool = False
    copied: str | None = ""

    @property
    def status(self) -> str:
        if not self.steps:
            return "ungraded"
        return "review" if self.reason else "graded"

    @property
    def reason(self) -> str:
        """Why the status is what it is. It may name classmates, so it is for the instructor."""
        notes = list(self.notes)
        if self.duplicate_ids:
            others = ", ".join(self.duplicate_ids[:10])
            notes.append(f"The same {' or '.join(self.claims)} as {others}.")
        if self.copied:
            notes.append(f"The work has text from the lab's own solution: {self.copied}.")
        return " ".join(notes)

    @property
    def score(self) -> float | None:
        """The automatic marks."""
        return round(sum(step.score for step in self.steps), 6) if self.steps else None

    @property
    def mistakes(self) -> list[str]:
        return [f"{s.name}:{s.feedback.mistake}" for s in self.steps if s.feedback.mistake]


def faulted(lab: Lab, student: str, note: str) -> Result:
    return Result(student, digest(lab.submitted(student)), "", notes=[note], fault=True)


def save_result(path: Path, result: Result) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, **vars(result)}, default=vars))


def load_result(path: Path) -> Result | None:
    """None if the file is missing or damaged, since grading again replaces it."""
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
        check_format(version := data.pop("format"), FORMAT, path)
        if version == 1:
            data |= {"duplicate_ids": data.pop("twins"), "copied": None}
        steps = [
            StepMark(s["name"], [GroupMark(**g) for g in s["groups"]], Feedback(**s["feedback"]))
            for s in data["steps"]
        ]
        cells = [Cell(**cell) for cell in data["cells"]]
        return dataclasses.replace(Result(**data), steps=steps, cells=cells)
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None
