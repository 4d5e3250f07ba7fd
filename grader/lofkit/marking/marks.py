"""marks/LAB.json: which rubric items each student earned, and who said so.

The gradebook holds the scores. A record here explains one only while the two agree, so a mark
that is changed in Formgrader simply takes over.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.marking.rubric import Rubric
from lofkit.roster import store

FORMAT = 1
ITEMS = ("earned", "missed")

Place = tuple[str, str]  # a student and a question


@dataclass(frozen=True)
class Mark:
    """A marker's judgment. `earned` and `missed` are ids of rubric items.

    Without a rubric, `points_added` is the whole mark. An answer that is `passed` to the lecturer
    gets no score, and its comment is for the lecturer.
    """

    earned: frozenset[str] = frozenset()
    missed: frozenset[str] = frozenset()
    points_added: float = 0.0
    comment: str = ""
    passed: bool = False

    @property
    def is_itemized(self) -> bool:
        return bool(self.earned or self.missed)

    def score(self, rubric: Rubric) -> float:
        return round(rubric.score(self.earned) + self.points_added, 6)

    def unjudged(self, rubric: Rubric) -> list[str]:
        """The items that joined the rubric after this was marked."""
        judged = self.earned | self.missed
        return [item.id for item in rubric.items if judged and item.id not in judged]


@dataclass(frozen=True)
class Record:
    """`answer` is a digest of the text, and `score` what the gradebook was given.

    `changed` is the marker's clock, which only tells their later marks from their earlier ones.
    """

    mark: Mark
    marker: str
    changed: int
    answer: str
    score: float | None


def marks_path(lab: Lab) -> Path:
    return lab.course.root / "marks" / f"{lab.name}.json"


def save_records(lab: Lab, records: dict[Place, Record]) -> None:
    rows = []
    for (student, question), record in sorted(records.items()):
        mark = vars(record.mark) | {name: sorted(getattr(record.mark, name)) for name in ITEMS}
        rows.append({"student": student, "question": question, **vars(record), "mark": mark})
    store.save(marks_path(lab), FORMAT, marks=rows)


def load_records(lab: Lab) -> dict[Place, Record]:
    remedy = f"give the markers' files to `lofkit mark {lab.name} --take` again"
    return (
        store.load(
            marks_path(lab), FORMAT, lambda data: dict(map(placed_record, data["marks"])), remedy
        )
        or {}
    )


def placed_record(row: dict[str, Any]) -> tuple[Place, Record]:
    place, mark = (row.pop("student"), row.pop("question")), row.pop("mark")
    items = {name: frozenset(mark[name]) for name in ITEMS}
    return place, Record(Mark(**mark | items), **row)
