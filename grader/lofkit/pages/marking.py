"""`lofkit mark`: one self-contained page for each marker."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.marking import saved
from lofkit.marking.anonymous import anonymizer
from lofkit.marking.answers import Answer, digest
from lofkit.marking.progress import Progress, places
from lofkit.marking.shares import LECTURER, PASSED, split
from lofkit.marking.similarity import Likeness, likenesses, similar_order, without_pictures
from lofkit.marking.take import summary, take
from lofkit.pages.render import render
from lofkit.text import counted, number, some


@dataclass(frozen=True)
class Card:
    """An answer as its marker sees it. `notes` and `start` say how it was marked before."""

    key: str
    question: str
    prompt: str
    text: str
    students: int
    like_model: bool
    like_classmate: str
    notes: list[str]
    start: dict[str, Any] | None


def write_pages(lab: Lab, markers: Sequence[str] = (), *, everything: bool = False) -> str:
    progress = Progress(lab)
    chosen = progress.answers if everything else progress.waiting()
    passed = set(progress.passed())
    # Keys shuffle a question's answers, so that no marker gets only the good ones.
    order = progress.template.questions.index
    ordered = sorted(set(chosen) - passed, key=lambda answer: (order(answer.question), answer.key))
    names = markers or [LECTURER]
    shares = dict(zip(names, split(ordered, len(names)), strict=True))
    writer = PageWriter(progress)
    lines = [writer.write(name, name, share) for name, share in shares.items() if share]
    lines += writer.write_passed()
    if not lines:
        lines.append("No written answer is left to mark. To go through them again, add --all.")
    else:
        if idle := [name for name, share in shares.items() if not share]:
            lines.append(f"Nothing is left for {some(idle)}.")
        lines.append(
            "A page opens in any browser, and its Save button downloads a CSV. "
            f"Then run `lofkit mark {lab.name} --take FILE...`."
        )
    return "\n".join([*lines, *left_out(progress)])


def take_marks(lab: Lab, files: Sequence[Path], *, overwrite: bool = False) -> str:
    lines = list(summary(take(lab, files, overwrite=overwrite)))
    progress = Progress(lab)
    lines += PageWriter(progress).write_passed()
    if waiting := progress.waiting():
        lines.append(f"Still to mark: {counted(len(waiting), 'answer')}.")
    elif not (progress.not_found() or progress.not_graded()):
        lines.append(f"All is marked. Next: `lofkit feedback {lab.name}`.")
    return "\n".join([*lines, *left_out(progress)])


def left_out(progress: Progress) -> Iterator[str]:
    if students := progress.not_graded():
        yield f"Left out until you run `lofkit grade {progress.lab.name}`: {some(students)}."
    if students := progress.not_found():
        yield f"An answer was not found. Look for it, and mark it in Formgrader: {some(students)}."


def in_order(progress: Progress, answers: Sequence[Answer]) -> list[Answer]:
    """By question, then by its wording, and like after like."""
    ordered: list[Answer] = []
    for question in progress.template.questions:
        own = sorted((a for a in answers if a.question == question), key=lambda a: a.key)
        alike = [own[index] for index in similar_order([answer.text for answer in own])]
        ordered += sorted(alike, key=lambda answer: answer.prompt)
    return ordered


class PageWriter:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        prose = [cell["source"] for cell in progress.template.notebook["cells"]]
        prose += [rubric.model_answer for rubric in progress.rubrics.values()]
        self.anonymous = anonymizer(progress.everyone, " ".join(prose))
        self.likenesses = likenesses(progress.answers, progress.rubrics)

    def path(self, name: str) -> Path:
        lab = self.progress.lab
        return lab.course.root / "marking" / lab.name / f"{name}.html"

    def write_passed(self) -> list[str]:
        if answers := self.progress.passed():
            return ["Passed on to you: " + self.write(PASSED, LECTURER, answers)]
        self.path(PASSED).unlink(missing_ok=True)
        return []

    def write(self, name: str, marker: str, answers: Sequence[Answer]) -> str:
        progress, lab = self.progress, self.progress.lab
        cards = list(map(self.card, in_order(progress, answers)))
        prompts = list(dict.fromkeys((card.question, card.prompt) for card in cards))
        script = resources.files(__package__).joinpath("templates/marking.js").read_text("utf-8")
        # Browsers keep one store for all local files, where courses must not meet.
        course = digest("marking", lab.course.settings.seed, length=6)
        data = {
            "format": saved.FORMAT,
            "columns": saved.COLUMNS,
            "lab": lab.name,
            "marker": marker,
            "download": f"{lab.name}-{name}.csv",
            "store": f"lofkit/{course}/{lab.name}/{name}/",
            "questions": {
                question: {
                    "points": progress.points[question],
                    "items": [
                        {"id": i.id, "points": i.points} for i in progress.rubrics[question].items
                    ],
                }
                for question, _ in prompts
            },
            "answers": [
                {
                    "key": card.key,
                    "question": card.question,
                    "prompt": prompts.index((card.question, card.prompt)),
                    "start": card.start,
                }
                for card in cards
            ],
        }
        page = render(
            "marking.html",
            data=data,
            cards=cards,
            prompts=prompts,
            current_prompts=progress.template.prompts,
            rubrics=progress.rubrics,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        write_atomically(self.path(name), page)
        questions = ", ".join(dict.fromkeys(question for question, _ in prompts))
        return f"{self.path(name)} has {counted(len(answers), 'answer')} to {questions}."

    def card(self, answer: Answer) -> Card:
        progress, likeness = self.progress, self.likenesses.get(answer, Likeness())
        records = list(filter(None, map(progress.record, places(answer))))
        scores = {progress.score(place) for place in places(answer) if progress.is_marked(place)}
        notes, start = [], None
        if records:
            record = max(records, key=lambda each: each.changed)
            mark = record.mark
            start = {
                "earned": sorted(mark.earned),
                "added": mark.points_added,
                "comment": "" if mark.passed else mark.comment,
                "confirm": not mark.passed,
            }
            if mark.passed:
                notes.append(f"Passed on by {record.marker}. {mark.comment}")
            else:
                notes.append(f"As marked by {record.marker}. Enter confirms it.")
            if new := mark.unjudged(progress.rubrics[answer.question]):
                notes.append(f"New in the rubric since then: {', '.join(new)}.")
        elif scores:
            given = " or ".join(number(score or 0) for score in sorted(scores, key=str))
            notes.append(f"Formgrader has the mark {given} for this.")
        classmate = likeness.classmates[0].text if likeness.classmates else ""
        return Card(
            answer.key,
            answer.question,
            answer.prompt,
            self.anonymous(answer.text),
            len(answer.students),
            likeness.model,
            self.anonymous(without_pictures(classmate)),
            notes,
            start,
        )
