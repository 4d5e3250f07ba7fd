"""Filling in a lab's prose from its suite, so that no point or limit is written twice."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import jinja2
from nbformat import NotebookNode

from lofkit.author.master import Master, cell_name
from lofkit.errors import UserError
from lofkit.judge.suite import Suite
from lofkit.settings import Limits
from lofkit.text import number

# With the spaces, these do not occur in LaTeX as people write it.
TEMPLATES = jinja2.Environment(
    *("{% ", " %}", "{{ ", " }}", "{## ", " ##}"),
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: f"{value:g}" if isinstance(value, float) else value,
)
TYPED_TOTAL = re.compile(
    r"(?:automatic checks|functions|written (?:answers|questions))\s+(?:give|carry)\s+([\d.]*\d)"
)
TYPED_POINTS = re.compile(r"\(([\d.]+) points?\)\W*\*\*|^\*([\d.]+) points?\b", re.MULTILINE)


def suite_value(suite: Suite, name: str, default: Any) -> Any:
    return getattr(suite.items[0].item.module, name, default)


def lab_points(master: Master, suite: Suite) -> dict[str, float]:
    """Of each step and question, with their totals."""
    steps = {name: sum(suite.points(name).values()) for name in master.steps}
    questions = {name: master.question_points(name) for name in master.marked("question")}
    totals = {"automatic": sum(steps.values()), "written": sum(questions.values())}
    points = {**totals, "total": sum(totals.values()), **steps, **questions}
    return {name: round(value, 6) for name, value in points.items()}


def filled_in(master: Master, suite: Suite, limits: Limits) -> Master:
    """The lab with each `{{ value }}` of its Markdown cells in place."""
    values = {"points": lab_points(master, suite), "limits": limits, "steps": suite.steps}
    values |= suite_value(suite, "PROSE", {})

    def fill(cell: NotebookNode) -> NotebookNode:
        if cell.cell_type != "markdown" or not re.search(r"\{[{%] ", cell.source):
            return cell
        try:
            return NotebookNode(
                cell | {"source": TEMPLATES.from_string(cell.source).render(values)}
            )
        except jinja2.TemplateError as error:
            raise UserError(
                f"{master.path}: {cell_name(cell)} cannot be filled in: {error}. The values are "
                f"{', '.join(values)}. To print two braces, leave no space after them."
            ) from None

    return replace(master, cells=list(map(fill, master.cells)))


def contradictions(master: Master, suite: Suite) -> Iterator[str]:
    """Where prose that is filled in still says other than the suite."""
    points, text = lab_points(master, suite), "\n".join(cell.source for cell in master.cells)
    for typed in TYPED_TOTAL.finditer(text):
        total = "written" if typed[0].startswith("written") else "automatic"
        if float(typed[1]) != points[total]:
            said, right = " ".join(typed[0].split()), number(points[total])
            yield f'The lab says "{said}", but it is {right}. Write {{{{ points.{total} }}}}.'
    for name, prompt in master.prompts().items():
        for typed in TYPED_POINTS.finditer(prompt.source):
            if float(said := typed[1] or typed[2]) != points[name]:
                yield f"{name} is worth {number(points[name])}, and its prompt says {said} points."
    for word in suite_value(suite, "WRONG_WORDS", ()):
        if re.search(rf"\b{re.escape(word)}\b", text, re.IGNORECASE):
            yield f'The lab says "{word}", which is among its suite\'s WRONG_WORDS.'
