"""What an import tells the instructor."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lofkit.course import Lab
from lofkit.platforms.attempts import Outcome
from lofkit.platforms.filenames import Skipped
from lofkit.roster.classlist import ClassList
from lofkit.roster.receipts import Receipt
from lofkit.roster.submissions import Submission
from lofkit.text import counted, some


@dataclass(frozen=True)
class Arrival:
    """`lost_time`: it has no time, and replaced an attempt that had one."""

    folder: str
    outcome: Outcome
    receipt: Receipt
    lost_time: bool


def notices(lab: Lab, arrivals: list[Arrival]) -> Iterator[str]:
    give_time = f"`lofkit time {lab.name} ID TIME`"
    kinds: dict[str, Callable[[Arrival], object]] = {
        "Flagged late by Canvas, which gives no time": lambda each: each.receipt.late,
        "Late, by Moodle's worksheet": lambda each: each.receipt.seconds_late,
        "Warning: drafts, never submitted, which will wait for your review": (
            lambda each: each.receipt.draft
        ),
        f"Warning: the new attempt has no time, and no late penalty until {give_time}": (
            lambda each: each.lost_time
        ),
    }
    for message, applies in kinds.items():
        if folders := [each.folder for each in arrivals if applies(each)]:
            yield f"{message}: {some(folders, None)}"


def label(submission: Submission, folder: str) -> str:
    """A folder, with the students whose work it is where their ids are others."""
    ids = [each.id for each in submission.students]
    return folder if ids in ([], [folder]) else f"{folder} ({' and '.join(ids)})"


def import_summary(
    lab: Lab,
    platform: str,
    file_count: int,
    arrivals: list[Arrival],
    skipped: list[Skipped],
    unlisted: list[str] | None,
) -> str:
    """`unlisted` are the names that the worksheet lacks, or None if none was given."""
    outcomes = {arrival.folder: arrival.outcome for arrival in arrivals}
    people = ClassList(lab.course)
    submissions = people.submissions(lab)
    students = {each.id for folder in outcomes for each in submissions[folder].students}
    lines = [
        f"A {platform} download of {counted(file_count, 'file')}: {file_count - len(skipped)} from "
        f"{counted(len(students), 'student')}, {len(skipped)} skipped."
    ]
    for outcome in Outcome:
        if folders := [folder for folder in outcomes if outcomes[folder] is outcome]:
            labels = [label(submissions[folder], folder) for folder in folders]
            names = some(labels, 10 if outcome in (Outcome.NEW, Outcome.UNCHANGED) else None)
            lines.append(f"  {len(folders)} {outcome.value}: {names}")
    if Outcome.REPLACED in outcomes.values():
        lines.append(
            f"Replaced work is kept in earlier/ID/{lab.name}. Marks and comments that you gave "
            "by hand stay, so look at those students again."
        )
    if Outcome.OLDER in outcomes.values():
        lines.append(
            f"To take older work anyway, move submitted/ID/{lab.name} away and import again."
        )
    lines += notices(lab, arrivals)
    if platform == "Blackboard" or unlisted is not None:
        zone = time.strftime("%Z")
        lines.append(f"{platform}'s times name no zone. They were read in this computer's, {zone}.")
    elif platform == "Moodle":
        lines.append("Times, drafts and groups are only in Moodle's worksheet: add --sheet SHEET.")
    if unlisted:
        lines.append(f"Not in the worksheet, so without a time: {some(list(map(repr, unlisted)))}")
    lines += people.unmatched(lab)
    reasons = defaultdict(list)
    for skip in skipped:
        reasons[skip.reason].append(skip.file.name)
    for reason, files in reasons.items():
        # repr keeps a name's control characters off the terminal.
        lines += [f"Skipped ({reason}):", *(f"  {name!r}" for name in files)]
    return "\n".join([*lines, f"Next: lofkit grade {lab.name}"])
