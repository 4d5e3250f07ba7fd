"""The files of a submission, from its folder and the archives inside. Links are not followed."""

import bz2
import contextlib
import gzip
import hashlib
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lofkit.read.work import Unreadable
from lofkit.timestamps import EXCHANGE_FILES

MB = 1 << 20
MAX_ENTRIES = 2000
MAX_ARCHIVE_DEPTH = 3
MAX_HASHED_BYTES = 256 * MB
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "venv", *EXCHANGE_FILES}
MAY_HOLD_CODE = re.compile(r"\.ipynb(?!.*\.(pdf|html?)$)|\.(json|i?py[w3]?|txt)$|^[^.]*$", re.I)
ARCHIVE = re.compile(r"\.(zip|tar|t[gbx]z2?)$|\.(tar|ipynb|py)(-\d+)?\.(gz|bz2|xz)$", re.I)
DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
HOLDS_NO_WORK = re.compile(r"\.(csv|tsv|np[yz]|pyc|png|svg|toml|ini|cfg|lock|db|log|ya?ml)$", re.I)
Members = Iterator[tuple[str, Callable[[], IO[bytes]]]]


@dataclass(frozen=True)
class File:
    """`content` is None for what cannot be the lab. Unless it is plain data, `problem` says why."""

    path: PurePosixPath
    content: bytes | None
    problem: str = ""
    opener: Callable[[], IO[bytes]] | None = None

    def read(self, room: int) -> bytes | None:
        """For the student's code. None if it is larger than `room`, or cannot be opened."""
        content = self.content
        if self.opener:
            with contextlib.suppress(Exception), self.opener() as stream:
                content = stream.read(room + 1)
        return content if content is not None and len(content) <= room else None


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
    """Collects files within one allowance, so that nested archives cannot multiply it."""

    limit_mb: float
    unwanted: Container[str]
    files: list[File] = field(default_factory=list)
    entries: int = 0
    size: int = 0

    def add(self, path: PurePosixPath, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        self.entries += 1
        if self.entries > MAX_ENTRIES:
            raise Unreadable(f"There are over {MAX_ENTRIES} files. Hand in the notebook alone.")
        if path.name in self.unwanted:
            return
        is_data = HOLDS_NO_WORK.search(path.name)
        if is_data or not (MAY_HOLD_CODE.search(path.name) or ARCHIVE.search(path.name)):
            problem = "" if is_data else "is not a notebook, a Python file, a zip or a tar archive"
            self.files.append(File(path, None, problem, opener))
            return
        try:
            with opener() as stream:
                content = self.read(stream)
            for magic, decompress in DECOMPRESSORS.items():
                if content.startswith(magic):
                    content = self.read(decompress(io.BytesIO(content)))
            if content.startswith(b"PK\3\4") or path.suffix.lower() == ".zip":
                self.expand(path, zip_members(content), depth + 1)
                self.files.append(File(path, None, "", opener))
            elif content.startswith(b"ustar", 257):
                self.expand(path, tar_members(content), depth + 1)
            else:
                self.files.append(File(path, content))
        except Unreadable:
            raise
        except Exception as error:  # A damaged archive raises errors of a dozen kinds.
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

    def expand(self, path: PurePosixPath, members: Members, depth: int) -> None:
        if depth > MAX_ARCHIVE_DEPTH:
            raise ValueError(f"archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        for name, opener in sorted(members, key=lambda member: member[0]):
            parts = [part for part in re.split(r"[/\\]", clean(name)) if part.strip(".")]
            if parts and not name.endswith(("/", "\\")) and not any(map(is_clutter, parts)):
                self.add(path.joinpath(*parts), opener, depth)


def tar_members(content: bytes) -> Members:
    archive = tarfile.TarFile(fileobj=io.BytesIO(content), encoding="utf-8")
    for member in archive:
        if member.isreg():
            yield member.name, partial(archive.extractfile, member)  # type: ignore[misc]


def zip_members(content: bytes) -> Members:
    archive = zipfile.ZipFile(io.BytesIO(content))
    for member in archive.infolist():
        name = member.filename
        with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
        yield name, partial(open_member, archive, member)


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
