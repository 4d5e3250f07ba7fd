"""What an import tells the instructor."""

import enum
import time
from collections import defaultdict

from lofkit.course import Lab
from lofkit.platforms.filenames import Skipped
from lofkit.roster.receipts import Receipt
from lofkit.text import counted, some


class Outcome(enum.Enum):
    NEW = "new"
    UNCHANGED = "unchanged"
    REPLACED = "replaced"
    OLDER = "older than the work already here, and not taken"


def import_summary(
    lab: Lab,
    platform: str,
    file_count: int,
    outcomes: dict[str, Outcome],
    receipts: dict[str, Receipt],
    skipped: list[Skipped],
) -> str:
    lines = [
        f"A {platform} download of {counted(file_count, 'file')}: {file_count - len(skipped)} from "
        f"{counted(len(outcomes), 'student')}, {len(skipped)} skipped."
    ]
    for outcome in Outcome:
        if students := [student for student in outcomes if outcomes[student] is outcome]:
            names = some(students, 10 if outcome in (Outcome.NEW, Outcome.UNCHANGED) else None)
            lines.append(f"  {len(students)} {outcome.value}: {names}")
    if Outcome.REPLACED in outcomes.values():
        lines.append(
            f"Replaced work is kept in earlier/ID/{lab.name}. Marks and comments that you gave "
            "by hand stay, so look at those students again."
        )
    if Outcome.OLDER in outcomes.values():
        lines.append(
            f"To take older work anyway, move submitted/ID/{lab.name} away and import again."
        )
    if late := [student for student in outcomes if student in receipts and receipts[student].late]:
        lines.append(f"Flagged late by Canvas, which gives no time: {some(late, None)}")
    if platform == "Blackboard":
        zone = time.strftime("%Z")
        lines.append(f"Blackboard's times name no zone. They were read in this computer's, {zone}.")
    reasons = defaultdict(list)
    for skip in skipped:
        reasons[skip.reason].append(skip.file.name)
    for reason, files in reasons.items():
        # repr keeps a name's control characters off the terminal.
        lines += [f"Skipped ({reason}):", *(f"  {name!r}" for name in files)]
    return "\n".join([*lines, f"Next: lofkit grade {lab.name}"])
