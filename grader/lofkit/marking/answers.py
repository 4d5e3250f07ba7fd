"""The distinct written answers of a class, and the keys by which markers' files name them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lofkit.marking.rubric import SUMMARY
from lofkit.read.work import Template
from lofkit.record.result import Result

# The letter keeps a spreadsheet from reading a key as a number.
KEY = re.compile(r"k(?P<text>[0-9a-f]{12})(?P<prompt>[0-9a-f]{4})(?P<check>[0-9a-f]{4})")


def digest(*parts: str, length: int = 12) -> str:
    words = "\0".join(" ".join(part.split()) for part in parts)
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:length]


@dataclass(frozen=True)
class Answer:
    """`prompt` is the question as these `students` saw it."""

    question: str
    prompt: str
    text: str
    students: tuple[str, ...]

    @property
    def digest(self) -> str:
        return digest(self.question, self.text)

    @property
    def key(self) -> str:
        name = self.digest + digest(self.prompt, length=4)
        return f"k{name}{digest(self.question, name, length=4)}"


def is_key(key: str, question: str) -> bool:
    """Check digits tell a damaged key from that of an answer that has changed."""
    parts = KEY.fullmatch(key)
    return bool(parts and parts["check"] == digest(question, key[1:-4], length=4))


def written_answers(result: Result, template: Template) -> Iterator[tuple[str, str]]:
    """Each question's answer, with text that the student added in or below its cells."""
    own = template.answers(result.cells)
    for question in template.questions:
        given = set(template.prompts.get(question, "").splitlines()) - {""}
        added = [c for c in result.cells if c.added and c.place == question and c.kind != "code"]
        lines = SUMMARY.sub("", "\n\n".join(cell.source for cell in added)).splitlines()
        more = "\n".join(line for line in lines if line not in given).strip()
        if text := f"{own.get(question, '')}\n\n{more}".strip():
            yield question, text


def distinct_answers(results: Iterable[tuple[str, Result]], template: Template) -> list[Answer]:
    """Answers that differ only in their spacing count as one."""
    alike: defaultdict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    prompts = template.prompts
    for student, result in results:
        for question, text in written_answers(result, template):
            prompt = result.old_prompts.get(question, prompts.get(question, ""))
            alike[question, prompt, digest(text)][student] = text
    return [
        Answer(question, prompt, next(iter(texts.values())), tuple(texts))
        for (question, prompt, _), texts in alike.items()
    ]


class AnswerIndex:
    """Finds an answer by its key, even if the question was reworded since the key was made."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        self.by_text: defaultdict[str, list[Answer]] = defaultdict(list)
        for answer in answers:
            self.by_text[answer.digest].append(answer)

    def find(self, key: str) -> Answer | None:
        alike = self.by_text.get(key[1:-8], [])
        return next((answer for answer in alike if answer.key == key or len(alike) == 1), None)
