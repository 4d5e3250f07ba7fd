"""Which of two attempts counts, and what is known of its time."""

import enum
import hashlib
import itertools
import shutil
from dataclasses import replace
from pathlib import Path

from lofkit.course import Lab
from lofkit.roster.receipts import Receipt
from lofkit.timestamps import read_timestamp


class Outcome(enum.Enum):
    NEW = "new"
    UNCHANGED = "unchanged"
    REPLACED = "replaced"
    OLDER = "older than the work already here, and not taken"


def shelf(lab: Lab, folder: str) -> Path:
    return lab.course.root / "earlier" / folder / lab.name


def earlier_attempts(lab: Lab, folder: str) -> list[Path]:
    return list(shelf(lab, folder).glob("*"))


def shelve(lab: Lab, folder: str) -> Path:
    """Move the present attempt out of submitted/."""
    shelf(lab, folder).mkdir(parents=True, exist_ok=True)
    places = (shelf(lab, folder) / str(number) for number in itertools.count(1))
    return Path(shutil.move(lab.submitted(folder), next(p for p in places if not p.exists())))


def digest(folder: Path) -> str:
    """Stored receipts hold these, so the way of hashing must stay."""
    whole = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").digest()
        whole.update(bytes(path.relative_to(folder)) + b"\0" + content)
    return whole.hexdigest()


def compare(arrived: Path, new: Receipt, present: Path, old: Receipt | None) -> Outcome:
    """By the last import where there was one, so that an instructor's repairs to a file stay."""
    if not present.exists():
        return Outcome.NEW
    seen = old.digests if old else [digest(present)]
    gain = new.order - old.order if old and old.platform == new.platform else 0
    # These two number their attempts. Elsewhere the order is a file's date, which copying resets.
    if gain and new.platform in ("Canvas", "Blackboard"):
        is_older = gain < 0
    elif new.digests == seen[-1:]:
        is_older = False
    elif old and old.time and new.time and old.time != new.time:
        is_older = new.time < old.time or (new.digests[0] in seen and gain <= 0)
    elif (time := read_timestamp(arrived)) and (present_time := read_timestamp(present)):
        is_older = time < present_time
    else:
        is_older = gain < 0 or new.digests[0] in seen
    if is_older:
        return Outcome.OLDER
    is_same = new.digests == seen[-1:] or new.digests == [digest(present)]
    return Outcome.UNCHANGED if is_same else Outcome.REPLACED


def timed_as(receipt: Receipt, other: Receipt) -> Receipt:
    fields = "draft", "seconds_late", "time", "timed_by_hand"
    return replace(receipt, **{name: getattr(other, name) for name in fields})


def follow(old: Receipt | None, new: Receipt, outcome: Outcome) -> Receipt:
    """The receipt after an import. A time belongs to one attempt, and never passes to the next."""
    if old is None:
        return new
    if outcome is Outcome.OLDER:
        is_same = (old.platform, old.platform_id) == (new.platform, new.platform_id)
        return replace(old, authors=new.authors, group=new.group) if is_same else old
    digests = [*(digest for digest in old.digests if digest not in new.digests), *new.digests]
    is_unchanged = outcome is Outcome.UNCHANGED
    if new.platform == "plain" != old.platform:  # mail keeps the student's row on the platform
        mailed = replace(timed_as(old, new), late=False, mailed=True, sender=new.platform_id)
        mailed = old if is_unchanged else mailed
        return replace(mailed, digests=digests)
    if new.digests == old.digests[-1:] and new.platform in ("Moodle", "plain"):
        new = replace(new, order=min(old.order, new.order))  # a copy's later date proves nothing
    if is_unchanged and (new.time < old.time or not (new.time or new.seconds_late or new.draft)):
        new = timed_as(new, old)
    elif is_unchanged and old.timed_by_hand:
        new = replace(timed_as(new, old), draft=new.draft)
    elif outcome is Outcome.REPLACED and new.time and new.time == old.time:
        new = replace(new, time="", seconds_late=None)  # the worksheet is older than the download
    return replace(new, digests=digests)
