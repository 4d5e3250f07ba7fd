"""A copy of the gradebook, since marks and comments given by hand cannot be computed again."""

import contextlib
import itertools
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def backup_of(gradebook: Path) -> Path:
    return gradebook.with_suffix(".backup")


def is_backed_up(gradebook: Path) -> bool:
    """A backup is given the date of the file that it copies."""
    try:
        live, copy = gradebook.stat(), backup_of(gradebook).stat()
    except FileNotFoundError:
        return False
    return (live.st_mtime_ns, live.st_size) == (copy.st_mtime_ns, copy.st_size)


def connect(path: Path) -> contextlib.closing[sqlite3.Connection]:
    """Never creates the file."""
    return contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True))


def is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(DAMAGE)


def assignment_ids(path: Path) -> set[str] | None:
    """None if the file is damaged or gone."""
    if not path.is_file():
        return None
    with connect(path) as database:
        try:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return None
            if not database.execute("PRAGMA table_info(assignment)").fetchall():
                return set()
            return {id for (id,) in database.execute("SELECT id FROM assignment")}
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                return None
            raise


def find_loss(gradebook: Path) -> str:
    """What happened to the gradebook, if anything. nbgrader puts an empty one where it was."""
    if (present := assignment_ids(gradebook)) is None:
        return "damaged" if gradebook.exists() else "deleted"
    with contextlib.suppress(sqlite3.Error), connect(backup_of(gradebook)) as copy:
        earlier = {id for (id,) in copy.execute("SELECT id FROM assignment")}
        if earlier and not earlier & present:
            return "emptied"
    return ""


def back_up(gradebook: Path) -> None:
    """A gradebook that was lost never replaces the copy. A failure only delays the next one."""
    try:
        if not find_loss(gradebook):
            copy_database(gradebook)
    except (OSError, sqlite3.Error) as error:
        print(f"{gradebook} could not be backed up this time: {error}.", file=sys.stderr)


def copy_database(gradebook: Path) -> None:
    status = gradebook.stat()
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=gradebook.parent) as folder:
        draft = Path(folder, "draft")
        with connect(gradebook) as source, contextlib.closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        shutil.copymode(gradebook, draft)
        os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        draft.replace(backup_of(gradebook))


def restore_if_lost(gradebook: Path) -> bool:
    """Say so on standard error, and keep what is left of the lost file."""
    backup = backup_of(gradebook)
    if not backup.exists() or not (loss := find_loss(gradebook)) or not assignment_ids(backup):
        return False
    saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(backup.stat().st_mtime))
    kept = ""
    if gradebook.exists():
        names = (gradebook.with_suffix(f".damaged-{number}") for number in itertools.count(1))
        aside = shutil.copy(gradebook, next(name for name in names if not name.exists()))
        kept = f" What was left of it is in {Path(aside).name}."
    shutil.copy2(backup, gradebook)  # in place, for a Formgrader that has the file open
    print(
        f"{gradebook} was {loss}. It is restored from {backup.name}, with the marks and comments "
        f"given by hand until {saved}. Any that were entered later are lost.{kept} "
        "Restart Formgrader if it is running.",
        file=sys.stderr,
    )
    return True
