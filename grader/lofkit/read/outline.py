"""A released notebook, indexed so that its parts can be recognized in a submission."""

import functools
import re
from dataclasses import dataclass

from lofkit.read.formats import entry, script_text
from lofkit.read.statements import parse_statements
from lofkit.read.work import Statement, Template

NO_ANSWER = "YOUR ANSWER HERE"
POINTS = re.compile(r"\([\d.]+ points?\)|^\*Rubric:[^*]*\*?", re.M)


@dataclass(frozen=True)
class Outline:
    """Places are the ids of released cells.

    `places` finds one by grade id or cell id, `by_source` by its whole text and `by_line` by one
    line of it. Text that stands in several cells has the place "". `prompts` takes the place of
    a question's prompt, or of its answer cell, to the question.
    """

    steps: tuple[str, ...]
    questions: tuple[str, ...]
    first: str
    places: dict[str, str]
    by_source: dict[str, str]
    by_line: dict[str, str]
    prompts: dict[str, str]
    setup: tuple[Statement, ...]
    demonstrations: frozenset[str]


def bare(line: str) -> str:
    """A line without what exports add or take away, or a change of points alters."""
    return POINTS.sub("", line.strip("# \t"))


def outline_of(template: Template) -> Outline:
    cells = tuple(
        (c["id"], entry(c, "metadata", "nbgrader", "grade_id"), c["cell_type"], c["source"])
        for c in template.notebook["cells"]
    )
    script = template.released_files.get(f"{template.lab}.py", b"")
    return index(cells, template.steps, template.questions, script)


@functools.lru_cache(maxsize=16)
def index(
    cells: tuple[tuple[str, str | None, str, str], ...],
    steps: tuple[str, ...],
    questions: tuple[str, ...],
    script: bytes,
) -> Outline:
    places: dict[str, str] = {}
    by_source: dict[str, str] = {}
    by_line: dict[str, str] = {}
    prompts: dict[str, str] = {}
    code, previous = [], ""
    for place, name, kind, source in cells:
        places[place] = places[name or place] = place
        if name and name in questions:
            prompts.setdefault(previous, name)
            prompts[place] = name
        else:
            by_source[source.strip()] = "" if source.strip() in by_source else place
            for line in set(map(bare, source.split("\n"))):
                by_line[line] = "" if line in by_line else place
        if kind == "code" and name not in steps:
            code.append(parse_statements(source, "<setup>"))
        previous = place
    prompts.pop("", None)
    # The released script words pictures in its own way, and guards its demonstrations.
    text = script_text(script)
    by_line = dict.fromkeys(map(bare, text.split("\n")), "") | by_line
    code.append(
        tuple(p for p in parse_statements(text, "<setup>") if p.text.startswith("if __name__"))
    )
    setup, *others = (tuple(each for each in cell if each.code) for cell in code)
    shown = frozenset(statement.text for statements in others for statement in statements)
    return Outline(steps, questions, cells[0][0], places, by_source, by_line, prompts, setup, shown)
