"""`lofkit import`: from a platform's download to submitted/ID/LAB."""

import hashlib
import itertools
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.platforms.download import File, open_download, unfit
from lofkit.platforms.filenames import Skipped, Sorted, Upload, recognize
from lofkit.platforms.student_ids import student_ids
from lofkit.platforms.summary import Outcome, import_summary
from lofkit.roster.receipts import Receipt, load_receipts, save_receipts
from lofkit.timestamps import TIMESTAMP, read_timestamp


def import_download(lab: Lab, path: Path) -> str:
    """Returns an account of every file. All is unpacked before anything in submitted/ moves."""
    if lab.course.root.is_relative_to(path.resolve()):
        raise UserError(f"{path} holds the course itself. Give the download's zip or folder.")
    with (
        lab.course.lock(),
        open_download(path) as files,
        tempfile.TemporaryDirectory(prefix=".import-", dir=lab.course.root) as staging,
    ):
        verdicts = list(sort_out(files, lab.name))
        uploads = [verdict for verdict in verdicts if isinstance(verdict, Upload)]
        skipped = [verdict for verdict in verdicts if isinstance(verdict, Skipped)]
        check_is_for(lab, uploads, path)
        ids = student_ids(lab, list({u.receipt.platform_id: u.receipt for u in uploads}.values()))
        by_student = defaultdict(list)
        for upload in uploads:
            by_student[ids[upload.receipt.platform_id]].append(upload)
        for student, own in by_student.items():
            skipped += unpack(own, Path(staging, student))

        receipts, outcomes = load_receipts(lab), {}
        try:
            for student, own in sorted(by_student.items()):
                folder, old = Path(staging, student), receipts.get(student)
                new = receipt_for(own, folder)
                outcomes[student] = compare(folder, new, lab.submitted(student), old)
                if outcomes[student] in (Outcome.NEW, Outcome.REPLACED):
                    move_in(folder, lab, student)
                if outcomes[student] is not Outcome.OLDER:
                    receipts[student] = follow(old, new)
        finally:
            save_receipts(lab, receipts)
    platform = uploads[0].receipt.platform
    return import_summary(lab, platform, len(files), outcomes, receipts, skipped)


def sort_out(files: list[File], lab: str) -> Sorted:
    reasons = {file: unfit(file.path) if file.regular else "a link" for file in files}
    yield from (Skipped(file, reason) for file, reason in reasons.items() if reason)
    for verdict in recognize([file for file in files if not reasons[file]], lab):
        if isinstance(verdict, Skipped):
            yield verdict
        elif verdict.place.lower() == TIMESTAMP and verdict.receipt.platform != "plain":
            yield Skipped(verdict.file, "students do not set their own time of submission")
        else:
            reason = unfit(verdict.place)
            yield Skipped(verdict.file, reason) if reason else verdict


def check_is_for(lab: Lab, uploads: list[Upload], path: Path) -> None:
    if not uploads:
        raise UserError(
            f"{path} holds no student's work. Give the download of all submissions from Canvas, "
            "Moodle or Blackboard, or a folder with one folder or notebook for each student."
        )
    owners = {(re.split(r"[\W_]", u.place)[0], u.receipt.platform_id) for u in uploads}
    named, students = Counter(name for name, _ in owners), len({owner for _, owner in owners})
    for other in lab.course.lab_names():
        if named[other] > max(1, students / 2, named[lab.name]):
            raise UserError(
                f"Most of the work in {path} is named {other}, not {lab.name}. Import it as "
                f"{other}, or give the download for {lab.name}."
            )


def unpack(uploads: list[Upload], folder: Path) -> list[Skipped]:
    skipped = []
    folder.mkdir()
    if time := uploads[0].time:
        (folder / TIMESTAMP).write_text(f"{time:%Y-%m-%d %H:%M:%S} UTC")
    for upload in uploads:
        target = folder / upload.place
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with upload.file.open() as source, target.open("xb") as copy:
                shutil.copyfileobj(source, copy)
        except (FileExistsError, NotADirectoryError):
            skipped.append(Skipped(upload.file, "another file of the student's has its name"))
        except OSError as error:
            raise UserError(
                f"{upload.file.name!r} could not be copied: {error.strerror}. Nothing was "
                "imported. Fix that, and import again."
            ) from None
    try:
        read_timestamp(folder)
    except UserError:  # It would stop nbgrader for the whole class.
        (folder / TIMESTAMP).unlink()
        skipped += [Skipped(u.file, "it holds no time") for u in uploads if u.place == TIMESTAMP]
    return skipped


def receipt_for(uploads: list[Upload], folder: Path) -> Receipt:
    latest = max((upload.receipt for upload in uploads), key=lambda receipt: receipt.order)
    main = min(uploads, key=lambda upload: not upload.place.endswith(".ipynb"))
    return replace(latest, entry=main.receipt.entry, digests=[digest(folder)])


def digest(folder: Path) -> str:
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
    elif (time := read_timestamp(arrived)) and (present_time := read_timestamp(present)):
        is_older = time < present_time
    else:
        is_older = gain < 0 or new.digests[0] in seen
    if is_older:
        return Outcome.OLDER
    is_same = new.digests == seen[-1:] or new.digests == [digest(present)]
    return Outcome.UNCHANGED if is_same else Outcome.REPLACED


def follow(old: Receipt | None, new: Receipt) -> Receipt:
    """Work that came by another way, such as mail, keeps the student's row on the platform."""
    if old is None:
        return new
    digests = [*(digest for digest in old.digests if digest not in new.digests), *new.digests]
    if new.platform == "plain" != old.platform:
        return replace(old, digests=digests)
    if new.digests == old.digests[-1:] and new.platform in ("Moodle", "plain"):
        new = replace(new, order=min(old.order, new.order))  # a copy's later date proves nothing
    return replace(new, digests=digests)


def move_in(folder: Path, lab: Lab, student: str) -> None:
    present = lab.submitted(student)
    if present.exists():
        shelf = lab.course.root / "earlier" / student / lab.name
        shelf.mkdir(parents=True, exist_ok=True)
        places = (shelf / str(number) for number in itertools.count(1))
        shutil.move(present, next(place for place in places if not place.exists()))
    present.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, present)
