"""The labs' files, as the kit ships them and as a course holds them."""

import gzip
import io
import json
import tarfile
import zlib
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.run.readable import folder_of
from lofkit.settings import check_format

Files = dict[str, bytes]  # by their path in a course
Changes = Mapping[str, bytes | None]  # None removes a file

FORMAT = 1
MANIFEST = "manifest.json"
MATERIAL = ("solutions", "suites")
BASE = "upgrades/base.tar.gz"  # the kit's files that the course's own were made from


def read_files(root: Path, *entries: str) -> Files:
    """These files and folders of `root`, without hidden files and bytecode."""
    files: Files = {}
    for entry in entries:
        if (path := root / entry).is_dir():
            inside = sorted(each.name for each in path.iterdir())
            shown = (name for name in inside if not name.startswith((".", "__pycache__")))
            files |= read_files(root, *(f"{entry}/{name}" for name in shown))
        elif path.is_file():
            files[entry] = path.read_bytes()
    return files


def write_files(root: Path, changes: Changes) -> None:
    for name, content in changes.items():
        path = root / name
        if content is not None:
            write_atomically(path, content)
            continue
        path.unlink(missing_ok=True)
        for folder in path.parents[: name.count("/")]:
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()


def changes_between(old: Files, new: Files) -> dict[str, bytes | None]:
    return {name: new.get(name) for name in sorted({*old, *new}) if old.get(name) != new.get(name)}


def material_files(solutions: Path, suites: Path) -> Files:
    files = {
        name + inner.removeprefix(folder.name): content
        for name, folder in (("solutions", solutions), ("suites", suites))
        for inner, content in read_files(folder.parent, folder.name).items()
    }
    kit_only = ("solutions/__init__.py", "suites/extras/")
    return {name: content for name, content in files.items() if not name.startswith(kit_only)}


def installed_material() -> Files:
    return material_files(folder_of("lofkit.solutions"), folder_of("lofkit.suites"))


def labs_in(files: Files) -> list[str]:
    masters = (Path(name) for name in files if fnmatchcase(name, "solutions/[!_]*.py"))
    return sorted(path.stem for path in masters if len(path.parts) == 2)


def belongs_to(lab: str, name: str) -> bool:
    """Whether a file is one lab's own, like suites/lab1/cases.py, test_lab1.py or lab1-ties.png."""
    patterns = (lab, f"{lab}.*", f"{lab}-*", f"test_{lab}.py", f"draw_{lab}.py")
    return any(fnmatchcase(part, each) for part in name.split("/")[1:] for each in patterns)


def only_labs(labs: Collection[str], files: Files) -> Files:
    others = [lab for lab in labs_in(files) if lab not in labs]
    return {
        name: content
        for name, content in files.items()
        if any(belongs_to(lab, name) for lab in labs)
        or not any(belongs_to(lab, name) for lab in others)
    }


def pack(changes: Changes) -> bytes:
    """A .tar.gz that hangs on nothing but the contents."""
    removed = sorted(name for name, content in changes.items() if content is None)
    manifest = json.dumps({"format": FORMAT, "removed": removed}).encode()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in [(MANIFEST, manifest), *sorted(changes.items())]:
            if content is not None:
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), 6, mtime=0)


def unpack(path: Path) -> tuple[Files, list[str]]:
    """The files that `pack` was given, and the names of those to remove."""
    try:
        with tarfile.open(fileobj=io.BytesIO(gzip.decompress(path.read_bytes()))) as archive:
            files = {e.name: file.read() for e in archive if (file := archive.extractfile(e))}
        manifest = json.loads(files.pop(MANIFEST))
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, KeyError, ValueError):
        raise UserError(f"{path} is damaged. Restore it from a backup.") from None
    check_format(manifest.get("format"), FORMAT, path)
    return files, manifest["removed"]
