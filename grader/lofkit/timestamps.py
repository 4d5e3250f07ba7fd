"""The files that nbgrader's exchange puts beside a submission. They are not the student's work."""

import re
from datetime import datetime
from pathlib import Path

from lofkit.errors import UserError
from lofkit.files import write_atomically

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
EXCHANGE_FILES = (TIMESTAMP, SECRET)
MAX_EXCHANGE_FILE_BYTES = 1000


def is_small_file(path: Path) -> bool:
    is_regular = path.is_file() and not path.is_symlink()
    return is_regular and path.stat().st_size < MAX_EXCHANGE_FILE_BYTES


def read_secret(folder: Path) -> str:
    """Empty unless the work came through the exchange."""
    return (folder / SECRET).read_text("utf-8", "replace") if is_small_file(folder / SECRET) else ""


def copy_exchange_files(submitted: Path, target: Path) -> None:
    """By these, `nbgrader release_feedback` matches a page to its submission."""
    for path in (submitted / name for name in EXCHANGE_FILES):
        if is_small_file(path):
            write_atomically(target / path.name, path.read_bytes())


def write_timestamp(folder: Path, utc: datetime) -> None:
    write_atomically(folder / TIMESTAMP, f"{utc:%Y-%m-%d %H:%M:%S} UTC")


def read_timestamp(folder: Path) -> datetime | None:
    """The time of a submission in UTC, from nbgrader's timestamp file."""
    path = folder / TIMESTAMP
    if not path.is_file():
        return None
    from nbgrader.utils import parse_utc  # slow to load, and most downloads give no times

    try:
        text = path.read_text(encoding="utf-8").strip()
        # Where an offset such as +0100 stands apart, nbgrader takes it for 100 seconds.
        return parse_utc(re.sub(r" (?=[-+]\d)", "", text)) if text else None
    except (ValueError, OverflowError):
        raise UserError(f"{path} holds no time. Write one like 2027-03-01 17:30:00 UTC.") from None
