"""The files of a submission, from its folder and from the zips inside. Links are not followed."""

import hashlib
import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from lofkit.read.work import Unreadable
from lofkit.timestamps import EXCHANGE_FILES

MB = 1 << 20
MAX_ENTRIES = 2000
MAX_ZIP_DEPTH = 3
MAX_HASHED_BYTES = 256 * MB
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "venv", *EXCHANGE_FILES}
MAY_HOLD_CODE = re.compile(r"\.ipynb(?!.*\.(pdf|html?)$)|\.(json|i?py[w3]?|txt|zip)$|^[^.]*$", re.I)
HOLDS_NO_WORK = re.compile(r"\.(csv|pyc|png|svg|toml|ini|cfg|lock|db|log|ya?ml)$", re.I)


@dataclass(frozen=True)
class File:
    """`content` is None for what we do not open, such as a PDF or a link: `problem` says why."""

    path: PurePosixPath
    content: bytes | None
    problem: str = ""


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def clean(text: str) -> str:
    """Text that can be compiled and stored: Unix line ends, no NULs and no lone surrogates."""
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text.replace("\0", "").encode(errors="replace").decode()


def walk(folder: Path) -> Iterator[Path]:
    """Everything below `folder` but folders that we can list, in a fixed order."""
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        try:
            if stat.S_ISDIR(path.lstat().st_mode):
                inside = (entry for entry in path.iterdir() if not is_clutter(entry.name))
                waiting += sorted(inside, reverse=True)
                continue
        except OSError:
            pass
        yield path


def open_regular(path: Path) -> IO[bytes]:
    if not stat.S_ISREG(path.lstat().st_mode):
        raise OSError("it is a link or a special file")
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def digest(folder: Path) -> str:
    """A hash of the names and contents of what was handed in."""
    total = hashlib.sha256()
    for path in walk(folder):
        try:
            with open_regular(path) as stream:
                status = os.fstat(stream.fileno())
                if status.st_size > MAX_HASHED_BYTES:
                    mark = f"{status.st_size} bytes at {status.st_mtime_ns}"
                else:
                    mark = hashlib.sha256(stream.read(status.st_size)).hexdigest()
        except OSError:
            mark = "not readable"
        total.update(os.fsencode(f"{path.relative_to(folder)}\0{mark}\0"))
    return total.hexdigest()


@dataclass
class Gatherer:
    """Collects files within one allowance, so that nested zips cannot multiply it."""

    limit_mb: float
    unwanted: Container[str]
    files: list[File] = field(default_factory=list)
    entries: int = 0
    size: int = 0

    def add(self, path: PurePosixPath, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        self.entries += 1
        if self.entries > MAX_ENTRIES:
            raise Unreadable(f"There are over {MAX_ENTRIES} files. Hand in the notebook alone.")
        if path.name in self.unwanted or HOLDS_NO_WORK.search(path.name):
            return
        if not MAY_HOLD_CODE.search(path.name):
            self.files.append(File(path, None, "is not a notebook or a Python file"))
            return
        try:
            with opener() as stream:
                content = self.read(stream)
            if content.startswith(b"PK\3\4") or path.suffix.lower() == ".zip":
                self.expand(path, content, depth + 1)
            else:
                self.files.append(File(path, content))
        except Unreadable:
            raise
        except Exception as error:  # A damaged zip raises errors of a dozen kinds.
            reason = getattr(error, "strerror", None) or str(error)[:100]
            self.files.append(File(path, None, f"cannot be opened ({clean(reason)})"))

    def read(self, stream: IO[bytes]) -> bytes:
        chunks = []
        while chunk := stream.read(MB // 4):
            self.size += len(chunk)
            if self.size > self.limit_mb * MB:
                raise Unreadable(
                    f"The submission is larger than {self.limit_mb:g} MB (submission_mb). "
                    "Clear the notebook's outputs and hand it in alone."
                )
            chunks.append(chunk)
        return b"".join(chunks)

    def expand(self, path: PurePosixPath, content: bytes, depth: int) -> None:
        if depth > MAX_ZIP_DEPTH:
            raise ValueError(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                parts = [part for part in re.split(r"[/\\]", member.filename) if part.strip(".")]
                is_folder = member.filename.endswith(("/", "\\"))
                if parts and not is_folder and not any(map(is_clutter, parts)):
                    self.add(path.joinpath(*parts), partial(open_member, archive, member), depth)


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise OSError("it is a link")
    # zipfile unpacks the other methods without a bound on the size of one read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError("it is not compressed in the standard way")
    if member.flag_bits & 1:
        raise OSError("it has a password")
    return archive.open(member)


def gather(folder: Path, limit_mb: float, unwanted: Container[str]) -> list[File]:
    gatherer = Gatherer(limit_mb, unwanted)
    for path in walk(folder):
        name = clean(path.relative_to(folder).as_posix()) if path != folder else folder.name
        gatherer.add(PurePosixPath(name), partial(open_regular, path))
    return gatherer.files
