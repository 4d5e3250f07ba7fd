"""What `lofkit import` remembers of each submission, as receipts/LAB.json holds it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.settings import check_format

FORMAT = 1


@dataclass(frozen=True)
class Receipt:
    """`platform` is Canvas, Moodle, Blackboard or plain. `late` is the platform's own flag.

    `entry` is the download's name for the work, by which the platform knows its feedback: the
    folder for Moodle (without the file, even in a flat download), else the notebook or a file.
    `order` grows from one attempt to the next. `digests` are the imported attempts, latest last.
    """

    platform: str
    platform_id: str
    entry: str
    name: str = ""
    late: bool = False
    order: int = 0
    digests: list[str] = field(default_factory=list)


def receipts_path(lab: Lab) -> Path:
    return lab.course.root / "receipts" / f"{lab.name}.json"


def load_receipts(lab: Lab) -> dict[str, Receipt]:
    """By student id. Work that was put into submitted/ by other means has no receipt."""
    path = receipts_path(lab)
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_bytes())
        check_format(data["format"], FORMAT, path)
        return {student: Receipt(**fields) for student, fields in data["students"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(
            f"{path} is damaged. Restore it from a backup, or delete it and import the latest "
            "download again."
        ) from None


def save_receipts(lab: Lab, receipts: dict[str, Receipt]) -> None:
    data = {"format": FORMAT, "students": dict(sorted(receipts.items()))}
    write_atomically(receipts_path(lab), json.dumps(data, default=vars, indent=1))
