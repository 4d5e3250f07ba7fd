"""Keeping a lab as it was, while the suites around it are upgraded.

Its suite, with all that it imports, is copied to suites/kept/LAB/, and suites/test_LAB.py takes
some or all of its tests from there. `merge_course` undoes that, for a later upgrade to try again.
"""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from lofkit.author.kit import Files, belongs_to, labs_in
from lofkit.upgrade.merge import Merge, as_text, merge_files

KEPT = "suites/kept/"
MARK = "  # kept by lofkit upgrade"


@dataclass(frozen=True)
class Version:
    """A course's solutions/ and suites/, and the kit's files that they were made from."""

    files: Files
    base: Files


def master_of(lab: str) -> str:
    return f"solutions/{lab}.py"


def tests_of(lab: str) -> str:
    return f"suites/test_{lab}.py"


def folder_for(lab: str) -> str:
    return f"{KEPT}{lab}/"


def named_in(source: bytes) -> Iterator[str]:
    """The words of a module's imports, and of its strings that could be paths."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from re.findall(r"\w+", ast.unparse(node))
        elif isinstance(node, ast.Constant) and re.fullmatch(r"[\w ./-]+\.\w+", str(node.value)):
            yield from str(node.value).split("/")


def suite_of(lab: str, files: Files) -> set[str]:
    """The files in suites/ that a lab's tests use."""
    names = {name for name in files if name.startswith("suites/") and name != "suites/conftest.py"}
    needed: set[str] = set()
    words = {"__init__", f"test_{lab}"}
    while found := {name for name in names - needed if is_named(name, words, lab)}:
        needed |= found
        for name in found:
            with contextlib.suppress(SyntaxError, ValueError):  # building it will say so
                words |= {*named_in(files[name])} if name.endswith(".py") else set()
    return needed


def is_named(name: str, words: set[str], lab: str) -> bool:
    path = PurePosixPath(name)
    if name.startswith(KEPT):
        return name.startswith(folder_for(lab))
    if path.suffix != ".py":
        return path.name in words or belongs_to(lab, name)
    return words.issuperset(path.with_suffix("").parts[1:])


def text_of(lab: str, files: Files) -> set[str]:
    """The lab's file in solutions/, with its pictures and notes."""
    master = as_text(files[master_of(lab)])
    inner = {
        name: name.removeprefix("solutions/") for name in files if name.startswith("solutions/")
    }
    return {name for name in inner if belongs_to(lab, name) or f"({inner[name]})" in master}


def moved_in(lab: str, files: Files) -> Files:
    """Under a name that `pytest suites` does not collect a second time."""
    return {
        folder_for(lab) + name.removeprefix("suites/").replace(f"test_{lab}.py", "tests.py"): (
            content.replace(b"from suites.", f"from suites.kept.{lab}.".encode())
        )
        for name, content in files.items()
    }


def moved_out(lab: str, files: Files) -> Files:
    inner = {n.removeprefix(folder_for(lab)): n for n in files if n.startswith(folder_for(lab))}
    return {
        tests_of(lab) if name == "tests.py" else f"suites/{name}": (
            files[old].replace(f"from suites.kept.{lab}.".encode(), b"from suites.")
        )
        for name, old in inner.items()
    }


def picked(files: Files, names: Iterable[str]) -> Files:
    return {name: files[name] for name in names if name in files}


def without(files: Files, names: Iterable[str]) -> Files:
    return picked(files, files.keys() - {*names})


def with_own_text(lab: str, new: Version, old: Version) -> Version:
    names = text_of(lab, old.files)
    base = without(new.base, names) | picked(old.base, names)
    return Version(new.files | picked(old.files, names), base)


def with_kept_copy(lab: str, new: Version, old: Version, *, is_merged: bool) -> Version:
    """If the lecturer's edits are merged into `new` already, they count as the copy's base."""
    names = suite_of(lab, old.files)
    if kept := [name for name in (*old.files, *old.base) if name.startswith(folder_for(lab))]:
        files, base = picked(old.files, kept), picked(old.base, kept)
    else:
        files = moved_in(lab, picked(old.files, names))
        base = files if is_merged else moved_in(lab, picked(old.base, names))
    return Version(new.files | files | {f"{KEPT}__init__.py": b""}, new.base | base)


def marked(*lines: str) -> str:
    return "".join(f"{line}{MARK}\n" for line in lines)


def with_kept_tests(
    lab: str, new: Version, old: Version, dropped: Iterable[str], kept: Iterable[str]
) -> Version:
    """The new suite without the tests in `dropped`, and with the old ones in `kept`."""
    head = marked(f"# The last lines take some tests, points and all, from kept/{lab}/tests.py.")
    tail = marked(
        *(f"del {name}" for name in sorted(dropped)),
        *(f"from .kept.{lab}.tests import {name}" for name in sorted(kept)),
    )
    text = head + as_text(new.files[tests_of(lab)]) + tail
    version = with_kept_copy(lab, new, old, is_merged=True)
    return Version(version.files | {tests_of(lab): text.encode()}, version.base)


def with_kept_suite(lab: str, new: Version, old: Version) -> Version:
    """The whole old suite. The lab's files that nothing uses any more are left out."""
    used = {
        name for other in labs_in(new.files) if other != lab for name in suite_of(other, new.files)
    }
    own = {name for name in (*new.files, *new.base) if belongs_to(lab, name)}
    unused = {name for name in own - used if name.startswith("suites/")}
    rest = Version(without(new.files, unused), without(new.base, unused))
    version = with_kept_copy(lab, rest, old, is_merged=False)
    text = marked(
        f"# This lab's tests and points are in kept/{lab}/tests.py.",
        f"from .kept.{lab}.tests import *",
    )
    return Version(version.files | {tests_of(lab): text.encode()}, version.base)


def unkept(files: Files) -> Files:
    rest = {name: content for name, content in files.items() if not name.startswith(KEPT)}
    for name in [name for name in rest if MARK.encode() in rest[name]]:
        lines = as_text(rest.pop(name)).splitlines(keepends=True)
        if text := "".join(line for line in lines if MARK not in line):
            rest[name] = text.encode(errors="surrogateescape")
    return rest


def merge_course(old: Version, kit: Files) -> tuple[Merge, dict[str, dict[str, str]]]:
    """The course's edits on top of the kit, and each lab's edits that could not be merged."""
    merge = merge_files(unkept(old.base), unkept(old.files), kit)
    conflicts = {}
    for lab in labs_in(old.files):
        used = {master_of(lab), *suite_of(lab, old.files)}
        kept = merge_files(moved_out(lab, old.base), moved_out(lab, old.files), merge.files)
        conflicts[lab] = {name: edit for name, edit in merge.conflicts.items() if name in used}
        conflicts[lab] |= {
            folder_for(lab) + name.removeprefix("suites/"): edit
            for name, edit in kept.conflicts.items()
        }
        merge.files = kept.files
        merge.edited += kept.edited
    # No lab can hold these, such as a picture or conftest.py, so ours stay in place.
    for name in merge.conflicts.keys() - {name for each in conflicts.values() for name in each}:
        merge.files = without(merge.files, [name]) | picked(old.files, [name])
        merge.unmerged.append(name)
    return merge, conflicts
