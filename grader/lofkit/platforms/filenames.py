"""Whose work each file of a download is, by the names that learning platforms give."""

import itertools
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePosixPath

from lofkit.errors import UserError
from lofkit.platforms.download import File
from lofkit.roster.receipts import Receipt

MOODLE = re.compile(
    r"(?P<entry>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+(?:_(?=/))?)"
    r"[_/](?P<file>.+)"
)
BLACKBOARD = re.compile(  # the word before the time is "attempt", in the course's language
    r"(?P<head>[^/]+?_[^/]+?)_[^\d_/]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
CANVAS_TAIL = r"_(?:(?P<attachment>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
CANVAS_ANONYMOUS = re.compile(r"(?P<name>)(?P<late>LATE_)?anon_(?P<id>[^\W_]+)" + CANVAS_TAIL)
CANVAS_NAMED = r"(?P<name>[^/]{%d,}?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)" + CANVAS_TAIL
CANVAS = re.compile(CANVAS_NAMED % 0)
WORK = {".ipynb", ".py", ".zip"}

Paths = dict[File, str]


@dataclass(frozen=True)
class Upload:
    """A student's file, and its `place` in their folder."""

    file: File
    place: str
    receipt: Receipt
    time: datetime | None = None


@dataclass(frozen=True)
class Skipped:
    file: File
    reason: str


Sorted = Iterator[Upload | Skipped]


def recognize(files: list[File], lab: str) -> Sorted:
    """One verdict for every file."""
    readers = (
        (read_moodle, [MOODLE]),
        (read_blackboard, [BLACKBOARD]),
        (read_canvas, [CANVAS, CANVAS_ANONYMOUS]),
    )
    levels = list(unwrapped({file: file.path for file in files}))
    for reader, patterns in readers:
        for paths in levels:
            known = {f: p for f, p in paths.items() if any(x.fullmatch(p) for x in patterns)}
            if reader is read_canvas:
                known = without_lookalikes(known)
            if known and 2 * len(top_names(known)) >= len(top_names(paths)):
                yield from (
                    Skipped(f, "its name tells no student") for f in paths if f not in known
                )
                yield from reader(known, lab)
                return
    paths = next((paths for paths in levels if is_one_student(paths, lab)), levels[-1])
    yield from read_plain(paths, lab)


def top_names(paths: Paths) -> set[str]:
    return {path.split("/")[0] for path in paths.values()}


def unwrapped(paths: Paths) -> Iterator[Paths]:
    """The paths, and then the paths without each folder that wraps them all."""
    yield paths
    while len(top_names(paths)) == 1 and all("/" in path for path in paths.values()):
        paths = {file: path.partition("/")[2] for file, path in paths.items()}
        yield paths


def read_moodle(paths: Paths, lab: str) -> Sorted:
    for file, path in paths.items():
        if found := MOODLE.fullmatch(path):
            name, id = found["name"], found["id"] or ""  # the default group has no number
            receipt = Receipt("Moodle", id, found["entry"], name, order=file.modified)
            yield Upload(file, found["file"], receipt)


def best_readings(paths: Paths) -> dict[File, re.Match[str]]:
    readings = {file: list(canvas_readings(path)) for file, path in paths.items()}
    usual = {
        part: statistics.median([len(first[part] or "") for first, *_ in readings.values()] or [0])
        for part in ("id", "attachment")
    }

    def oddness(found: re.Match[str]) -> float:
        return sum(abs(len(found[part] or "") - digits) for part, digits in usual.items())

    return {file: min(choices, key=oddness) for file, choices in readings.items()}


def without_lookalikes(paths: Paths) -> Paths:
    """In Canvas an id has one name. So smith_2027_11_x and jones_2027_12_x are not Canvas's."""
    readings, names = best_readings(paths), defaultdict(set)
    for found in readings.values():
        names[found["id"]].add(found["name"])
    return {file: path for file, path in paths.items() if len(names[readings[file]["id"]]) == 1}


def read_canvas(paths: Paths, lab: str) -> Sorted:
    students = defaultdict(list)
    for file, found in best_readings(paths).items():
        late, order = bool(found["late"]), int(found["attachment"] or 0)
        receipt = Receipt("Canvas", found["id"], found[0], found["name"], late, order)
        students[found["id"]].append(Upload(file, found["file"], receipt))
    for uploads in students.values():
        yield from latest_versions(uploads, lab)


def canvas_readings(path: str) -> Iterator[re.Match[str]]:
    """In team_2_101_5001_lab1.ipynb, the user is 2 or 101. The classmates' ids tell which."""
    found = CANVAS_ANONYMOUS.fullmatch(path) or CANVAS.fullmatch(path)
    while found:
        yield found
        if found["late"] or not found["name"]:
            return
        found = re.fullmatch(CANVAS_NAMED % found.end("id"), path)


def latest_versions(uploads: list[Upload], lab: str) -> Sorted:
    """Canvas renames a second lab1.ipynb to lab1-1.ipynb."""
    originals = {upload.place for upload in uploads} | {lab + suffix for suffix in WORK}
    taken = set()
    for upload in sorted(uploads, key=lambda upload: -upload.receipt.order):
        original = re.sub(r"(-\d+)+(?=\.\w+$)", "", upload.place)
        place = original if original in originals else upload.place
        if place in taken:
            yield Skipped(upload.file, "an earlier attempt")
        else:
            yield replace(upload, place=place)
        taken.add(place)


def read_blackboard(paths: Paths, lab: str) -> Sorted:
    matches = {file: m for file, path in paths.items() if (m := BLACKBOARD.fullmatch(path))}
    people = {m["head"]: named_in(file) for file, m in matches.items() if not m["file"]}
    # Both the title and a username may hold underscores. A receipt shows where one ends.
    titles = [h.removesuffix(user) for h, (_, user) in people.items() if h.endswith(f"_{user}")]
    title = titles[0] if titles else shared_start([found["head"] for found in matches.values()])
    latest = dict(sorted((m["head"], m["time"]) for m in matches.values() if m["file"]))
    for file, found in matches.items():
        head = found["head"]
        if head not in latest:
            yield Skipped(file, "a receipt from a student who attached no file")
        elif not found["file"]:
            yield Skipped(file, "a receipt")
        elif found["time"] != latest[head]:
            yield Skipped(file, "an earlier attempt")
        else:
            name, order = people.get(head, ("", ""))[0], int(found["time"].replace("-", ""))
            receipt = Receipt("Blackboard", head.removeprefix(title), found[0], name, order=order)
            yield Upload(file, found["file"], receipt, local_time(found["time"]))


def shared_start(heads: list[str]) -> str:
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    shared = itertools.takewhile(lambda words: len(set(words)) == 1, columns)
    return "".join(f"{words[0]}_" for words in shared)


def named_in(receipt: File) -> tuple[str, str]:
    """A Blackboard receipt begins `Name: Full Name (username)`."""
    with receipt.open() as stream:
        line = stream.readline(1000).decode(errors="replace")
    found = re.fullmatch(r"[^:]*:\s*(.*) \((.+)\)\s*", line)
    return (found[1], found[2]) if found else ("", "")


def local_time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").astimezone(UTC)
    except ValueError:
        return None


def is_one_student(paths: Paths, lab: str) -> bool:
    """A lone folder is a student's, and no wrapper, if it holds one file or the lab itself."""
    inside = [path.partition("/")[2] for path in paths.values()]
    lone_file = len(inside) == 1 and "/" not in inside[0]
    return lone_file or any(PurePosixPath(path.split("/")[0]).stem == lab for path in inside)


def read_plain(paths: Paths, lab: str) -> Sorted:
    """ID/files, or nbgrader's ID/LAB/files, or ID.ipynb."""
    if f"{lab}.ipynb" in paths.values() and any(p.startswith("lofcheck") for p in paths.values()):
        raise UserError(
            "This is one student's work. Put it in a folder named by their id, inside "
            "the folder that you import."
        )
    inside = [path.split("/")[1] for path in paths.values() if path.count("/") > 1]
    other_lab = re.compile(re.sub(r"\d+", r"\\d+", re.escape(lab)) + "/")
    for file, path in paths.items():
        entry, _, place = path.partition("/")
        student = entry if place else PurePosixPath(path).stem
        if not place and (student == lab or PurePosixPath(path).suffix.lower() not in WORK):
            yield Skipped(file, "its name tells no student")
        elif lab in inside and other_lab.match(place) and not place.startswith(f"{lab}/"):
            yield Skipped(file, "it belongs to another lab")
        else:
            place = place.removeprefix(f"{lab}/") or lab + PurePosixPath(path).suffix.lower()
            yield Upload(file, place, Receipt("plain", student, entry, order=file.modified))
