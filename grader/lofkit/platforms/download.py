"""The files of a download, be it a zip, a folder or one mailed file."""

import contextlib
import functools
import io
import itertools
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from lofkit.errors import UserError

MAX_ENTRIES = 100_000
MAX_UNPACKED_GB = 5
CLUTTER = {"__MACOSX", ".ipynb_checkpoints", "__pycache__", ".git", ".DS_Store", "Thumbs.db"}
FEEDBACK_MARK = b"lofkit feedback"
UNPACK_IT = "Unpack it yourself and import the folder."


@dataclass(frozen=True, eq=False)
class File:
    """`modified` is a local time as the number YYYYMMDDhhmmss, since a zip knows no zone."""

    name: str
    size: int
    modified: int
    open: Callable[[], IO[bytes]]
    regular: bool = True

    @property
    def path(self) -> str:
        return unicodedata.normalize("NFC", self.name).replace("\\", "/").removeprefix("./")


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[list[File]]:
    """Refuses a download past the limits before any of it is unpacked."""
    if not path.exists():
        raise UserError(f"There is no {path}. Give the zip that you downloaded, or a folder.")
    if path.is_dir():
        yield within_limits(files_below(path, path.rglob("*")), path)
        return
    if path.suffix.lower() == ".ipynb":
        yield within_limits(files_below(path.parent, [path]), path)
        return
    try:
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
            if archive.comment == FEEDBACK_MARK:
                raise UserError(
                    f"{path} is feedback that lofkit wrote. Give the platform's download."
                )
            yield within_limits(zip_files(archive), path)
    except UnicodeDecodeError:
        raise UserError(f"The names in {path} are not UTF-8. {UNPACK_IT}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(
            f"{path} is not a zip, or is damaged ({error}). Nothing was imported. "
            "Download it again. For mailed work, give a folder with files such as ID.py."
        ) from None


def zip_files(archive: zipfile.ZipFile) -> Iterator[File]:
    for info in archive.infolist():
        # zipfile bounds its memory for these two methods alone.
        if info.flag_bits & 1 or info.compress_type not in (0, zipfile.ZIP_DEFLATED):
            cause = "has a password or an unusual compression"
            raise UserError(f"{archive.filename} {cause}. {UNPACK_IT}")
        if not info.filename.endswith(("/", "\\")):
            modified = int("".join(f"{number:02}" for number in info.date_time))
            regular = not stat.S_ISLNK(info.external_attr >> 16)
            opener = functools.partial(archive.open, info)
            yield File(info.filename, info.file_size, modified, opener, regular)


def files_below(folder: Path, paths: Iterable[Path]) -> Iterator[File]:
    for path in paths:
        info = path.lstat()
        if not stat.S_ISDIR(info.st_mode):
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            modified = int(f"{datetime.fromtimestamp(info.st_mtime):%Y%m%d%H%M%S}")
            opener = functools.partial(io.FileIO, path)
            yield File(name, info.st_size, modified, opener, stat.S_ISREG(info.st_mode))


def within_limits(files: Iterator[File], path: Path) -> list[File]:
    found = list(itertools.islice(files, MAX_ENTRIES + 1))
    if len(found) > MAX_ENTRIES or sum(file.size for file in found) > MAX_UNPACKED_GB * 1e9:
        raise UserError(
            f"{path} is past the limit of {MAX_ENTRIES:,} files or {MAX_UNPACKED_GB} GB unpacked. "
            "Import it in parts, or take out the oversized submission."
        )
    return sorted(found, key=lambda file: file.path)


def unfit(path: str) -> str:
    """Why nothing is written at this relative path, or the empty string."""
    parts = path.split("/")
    if {"", ".", ".."} & set(parts):
        return "its path leads out of the student's folder"
    if CLUTTER & set(parts) or parts[-1].startswith("._"):
        return "left behind by an editor or an operating system"
    if len(path.encode()) > 1000 or any(len(part.encode()) > 255 for part in parts):
        return "its name is too long"
    return ""
