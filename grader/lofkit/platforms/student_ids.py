"""The folder name under which a platform's student is known to the course."""

import hashlib
import re
from collections import Counter

from lofkit.course import Lab
from lofkit.roster.receipts import Receipt, load_receipts


def student_ids(lab: Lab, arrivals: list[Receipt]) -> dict[str, str]:
    """By platform id. A student keeps the id of an earlier import, and namesakes never share."""
    platform = arrivals[0].platform

    def imported(lab: Lab) -> dict[str, Receipt]:
        return {s: r for s, r in load_receipts(lab).items() if r.platform == platform}

    ids = {receipt.platform_id: student for student, receipt in imported(lab).items()}
    newcomers = [receipt for receipt in arrivals if receipt.platform_id not in ids]
    wanted = Counter(name.casefold() for name in [*ids.values(), *map(short_id, newcomers)])
    # Whoever had a namesake in one lab may be that namesake in the next.
    for other in lab.course.labs():
        wanted.update(short_id(r).casefold() for s, r in imported(other).items() if s == long_id(r))
    for receipt in newcomers:
        is_shared = wanted[short_id(receipt).casefold()] > 1
        ids[receipt.platform_id] = long_id(receipt) if is_shared else short_id(receipt)
    return ids


def short_id(receipt: Receipt) -> str:
    """Moodle's participant ids change with each assignment, so there the name serves."""
    text = receipt.name.lower() if receipt.platform == "Moodle" else receipt.platform_id
    return re.sub(r"[^\w.@-]+", "_", text)[:48].strip("._@-") or "student"


def long_id(receipt: Receipt) -> str:
    digest = hashlib.sha256(receipt.platform_id.encode()).hexdigest()[:6]
    return f"{short_id(receipt)}_{receipt.platform_id if receipt.platform == 'Moodle' else digest}"
