"""`lofkit import`: from a platform's download to submitted/ID/LAB."""

import re
import shutil
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.platforms.attempts import Outcome, compare, digest, follow, shelve
from lofkit.platforms.detect import read_sheet
from lofkit.platforms.download import File, open_download, unfit
from lofkit.platforms.filenames import Skipped, Sorted, Upload, recognize
from lofkit.platforms.moodle import Worksheet
from lofkit.platforms.student_ids import Folders, source, with_author_ids
from lofkit.platforms.summary import Arrival, import_summary
from lofkit.platforms.times import to_utc
from lofkit.roster.classlist import ClassList
from lofkit.roster.receipts import Receipt, load_receipts, save_receipts
from lofkit.timestamps import TIMESTAMP, read_timestamp, write_timestamp


def import_download(lab: Lab, path: Path, sheet: Path | None = None) -> str:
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
        by_source = defaultdict(list)
        for upload in uploads:
            by_source[source(upload.receipt)].append(upload)
        described, unlisted = with_authors(lab, list(map(receipt_for, by_source.values())), sheet)
        assigned = Folders(lab, ClassList(lab.course)).assign(described)
        for (folder, _), own in zip(assigned, by_source.values(), strict=True):
            skipped += unpack(own, Path(staging, folder))

        receipts, arrivals = load_receipts(lab), []
        try:
            for folder, receipt in sorted(assigned, key=lambda pair: pair[0]):
                arrival = take_in(lab, Path(staging, folder), receipt, receipts.get(folder))
                arrivals.append(arrival)
                if folder in receipts or arrival.outcome is not Outcome.OLDER:
                    receipts[folder] = arrival.receipt
        finally:
            save_receipts(lab, receipts)
    return import_summary(lab, uploads[0].receipt.platform, len(files), arrivals, skipped, unlisted)


def with_authors(
    lab: Lab, receipts: list[Receipt], sheet: Path | None
) -> tuple[list[Receipt], list[str] | None]:
    """Also the names that the worksheet lacks, if there is one. An earlier one's word stands."""
    earlier = {source(receipt): receipt for receipt in load_receipts(lab).values()}
    olds = [earlier.get(source(receipt), receipt) for receipt in receipts]
    known = [
        replace(new, authors=old.authors, group=old.group)
        for new, old in zip(receipts, olds, strict=True)
    ]
    if sheet is None:
        return with_author_ids(lab, known, []), None
    table = read_sheet(sheet)
    if {table.platform, receipts[0].platform} != {"Moodle"}:
        raise UserError(
            "--sheet takes Moodle's grading worksheet, with a Moodle download. Leave it out. To "
            f"load the sheet's students, run `lofkit roster {sheet}`."
        )
    worksheet = Worksheet(table, [(each.platform_id, each.name) for each in receipts])
    explained = list(map(worksheet.explain, receipts))
    if not any(explained):
        raise UserError(
            f"No submission of the download is in {sheet}. Nothing was imported. Download both "
            "from the same assignment."
        )
    unlisted = [each.name for each, found in zip(receipts, explained, strict=True) if not found]
    described = [found or each for each, found in zip(known, explained, strict=True)]
    return with_author_ids(lab, described, [line.author for line in table.lines]), unlisted


def take_in(lab: Lab, arrived: Path, new: Receipt, old: Receipt | None) -> Arrival:
    present = lab.submitted(arrived.name)
    new = replace(new, digests=[digest(arrived)])
    outcome = compare(arrived, new, present, old)
    was_timed = (present / TIMESTAMP).exists() or bool(old and (old.late or old.seconds_late))
    if outcome in (Outcome.NEW, Outcome.REPLACED):
        move_in(arrived, lab, arrived.name)
    receipt = follow(old, new, outcome)
    if outcome is not Outcome.OLDER and receipt.time and not receipt.timed_by_hand:
        write_timestamp(present, to_utc(datetime.fromisoformat(receipt.time)))
    is_timed = (present / TIMESTAMP).exists() or (receipt.platform == new.platform == "Canvas")
    lost_time = outcome is Outcome.REPLACED and was_timed and not is_timed
    return Arrival(arrived.name, outcome, receipt, lost_time)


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
        write_timestamp(folder, time)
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


def receipt_for(uploads: list[Upload]) -> Receipt:
    latest = max((upload.receipt for upload in uploads), key=lambda receipt: receipt.order)
    main = min(uploads, key=lambda upload: not upload.place.endswith(".ipynb"))
    return replace(latest, entry=main.receipt.entry)


def move_in(folder: Path, lab: Lab, student: str) -> None:
    present = lab.submitted(student)
    if present.exists():
        shelve(lab, student)
    present.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, present)
