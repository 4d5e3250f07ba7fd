"""What was last returned to each student, so that `lofkit status` knows what is left."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from lofkit.course import Lab
from lofkit.roster import store
from lofkit.term.grades import StudentGrade

FORMAT = 1
FEEDBACK, SHEET, EXCHANGE = "feedback", "sheet", "exchange"


def fingerprint(grade: StudentGrade, way: str) -> str:
    page = grade.result and grade.result.work, grade.marks, sorted(grade.comments.items())
    return hashlib.sha256(repr((grade.score, way != SHEET and page)).encode()).hexdigest()[:12]


def returned_path(lab: Lab) -> Path:
    return lab.course.root / "returned" / f"{lab.name}.json"


def load_returned(lab: Lab) -> dict[str, dict[str, str]]:
    """Fingerprints by student, for each way of returning."""
    ways = FEEDBACK, SHEET, EXCHANGE
    stored = store.load(
        returned_path(lab), FORMAT, lambda data: {w: dict(data[w]) for w in ways}, "run this again"
    )
    return stored or {way: {} for way in ways}


def note_returned(lab: Lab, grades: Iterable[StudentGrade], way: str) -> None:
    returned = load_returned(lab)
    returned[way] |= {grade.id: fingerprint(grade, way) for grade in grades}
    store.save(returned_path(lab), FORMAT, **returned)


def note_feedback(lab: Lab, grades: Iterable[StudentGrade]) -> None:
    note_returned(lab, grades, FEEDBACK)


def not_returned(lab: Lab, grades: Iterable[StudentGrade], way: str) -> list[StudentGrade]:
    returned = load_returned(lab)[way]
    return [grade for grade in grades if returned.get(grade.id) != fingerprint(grade, way)]
