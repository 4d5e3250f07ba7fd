"""Keeping scores in step with the rubric when `lofkit build` finds it changed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.marking.marks import Place, Record, load_records, save_records
from lofkit.marking.rubric import Rubric, notebook_rubrics
from lofkit.record.hand_marks import HandMark, read_hand_marks, write_hand_marks
from lofkit.text import counted


def source_rubrics(lab: Lab) -> dict[str, Rubric]:
    return notebook_rubrics(json.loads((lab.source / lab.notebook).read_bytes()))


def rescored(
    lab: Lab, records: dict[Place, Record], rubrics: dict[str, Rubric]
) -> Iterator[tuple[Place, Record]]:
    """The records whose score follows a rubric, each with the score that it comes to now."""
    scores = {place: score for place, (score, _) in read_hand_marks(lab).items()}
    for place, record in records.items():
        question = place[1]
        if record.mark.passed or not record.mark.is_itemized or question not in rubrics:
            continue
        rubric = rubrics[question]
        score = min(max(record.mark.score(rubric), 0.0), rubric.points)
        # The gradebook has the new score already if an earlier build was cut short.
        if scores.get(place) not in (record.score, score):
            continue
        if gone := record.mark.earned - {item.id for item in rubric.items}:
            raise UserError(
                f"Markers have ticked `{min(gone)}` in the rubric of {question}, so it cannot be "
                "removed or given another id. Put it back. To drop it, make it worth 0."
            )
        yield place, replace(record, score=score)


def require_rubrics_fit(lab: Lab, notebook: dict[str, Any]) -> set[Place]:
    """Refuse rubrics that would lose ticks. Return the marks that `rescore` will look after."""
    records = load_records(lab)
    return set(dict(rescored(lab, records, notebook_rubrics(notebook)))) if records else set()


def rescore(lab: Lab) -> str:
    """Bring the gradebook into line with the rubrics in source/, and say what moved."""
    if not (records := load_records(lab)):
        return ""
    rubrics = source_rubrics(lab)
    current = dict(rescored(lab, records, rubrics))
    lines = []
    if moved := {place: new for place, new in current.items() if new != records[place]}:
        write_hand_marks(lab, [HandMark(*place, new.score, None) for place, new in moved.items()])
        save_records(lab, records | moved)
        lines.append(f"The changed rubric rescored {counted(len(moved), 'written answer')}.")
    if partial := sum(bool(new.mark.unjudged(rubrics[q])) for (_, q), new in current.items()):
        lines.append(
            f"A new rubric item is still to be judged for {counted(partial, 'written answer')}: "
            f"run `lofkit grade {lab.name}`, then `lofkit mark {lab.name}`."
        )
    return " ".join(lines)
