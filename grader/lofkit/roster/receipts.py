"""What `lofkit import` remembers of each submission, as receipts/LAB.json holds it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.roster import store

FORMAT = 2


@dataclass(frozen=True)
class Author:
    """What a platform says of one person. `number` is the ID number of Moodle's worksheet.

    `id` serves where no roster has them. `student` is the roster's id that the import found.
    """

    id: str
    platform_id: str = ""
    name: str = ""
    email: str = ""
    number: str = ""
    student: str = ""


@dataclass(frozen=True)
class Receipt:
    """`platform` is Canvas, Moodle, Blackboard or plain. `late` is the platform's own flag.

    `entry` is the download's name for the work, by which the platform knows its feedback: the
    folder for Moodle (without the file, even in a flat download), else the notebook or a file.
    `order` grows from one attempt to the next. `digests` are the imported attempts, latest last.
    Moodle's worksheet gives `group`, `draft`, `seconds_late` and `time`, which names no zone.
    `mailed` work, from `sender`, replaced the platform's. `timed_by_hand` work has its time from
    the lecturer.
    """

    platform: str
    platform_id: str
    entry: str
    name: str = ""
    late: bool = False
    order: int = 0
    digests: list[str] = field(default_factory=list)
    authors: list[Author] = field(default_factory=list)
    group: str = ""
    draft: bool = False
    seconds_late: float | None = None
    time: str = ""
    mailed: bool = False
    timed_by_hand: bool = False
    sender: str = ""

    def authors_of(self, folder: str) -> list[Author]:
        """Format 1 has no `authors`: the work is by the one person that the download names."""
        return self.authors or [Author(folder, self.platform_id, self.name)]


def receipts_path(lab: Lab) -> Path:
    return lab.course.root / "receipts" / f"{lab.name}.json"


def load_receipts(lab: Lab) -> dict[str, Receipt]:
    """By the folder's id. Work that was put into submitted/ by other means has no receipt."""

    def receipt(fields: Any) -> Receipt:
        authors = [Author(**author) for author in fields.get("authors", [])]
        return Receipt(**fields | {"authors": authors})

    def parse(data: Any) -> dict[str, Receipt]:
        return {folder: receipt(fields) for folder, fields in data["students"].items()}

    return store.load(receipts_path(lab), FORMAT, parse, "import the latest download again") or {}


def save_receipts(lab: Lab, receipts: dict[str, Receipt]) -> None:
    store.save(receipts_path(lab), FORMAT, students=dict(sorted(receipts.items())))
