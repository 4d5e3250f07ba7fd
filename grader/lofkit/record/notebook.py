"""The graded notebook: the released one, with the student's cells and the marks put in."""

import html
import json
import re
from typing import Any

from lofkit.read.work import Cell, Template, check_cell
from lofkit.record.result import Result, StepMark

Json = dict[str, Any]
OLDER_COPY = "**As in the student's copy of the lab. It has been changed since.**"


def inert(markdown: str) -> str:
    """nbgrader renders markdown's raw HTML. An invisible joiner keeps a tag from opening."""
    return re.sub(r"<(?=[A-Za-z/!?])", "<\u2060", markdown)


def shown(cell: Cell, kind: str) -> str:
    return cell.source if kind == "code" else inert(cell.source)


def new_cell(kind: str, id: str, source: str) -> Json:
    cell: Json = {"cell_type": kind, "id": id, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def banner(result: Result) -> Json:
    """Markers may pass this on to the student, so it names no classmate and accuses no one."""
    if result.steps:
        out_of = sum(step.points for step in result.steps)
        notes = [f"Automatic marks: {result.score:g} of {out_of:g}.", *result.student_notes]
        notes += ["The grader asked for a look: see `lofkit status`."] if result.reason else []
    else:
        notes = [*result.notes, "The grader gave no marks. A 0 counts only if given by hand."]
    text = html.escape(" ".join(" ".join(notes).split()))
    style = {"graded": "success", "review": "warning", "ungraded": "danger"}[result.status]
    source = f'<div class="alert alert-{style}"><b>Status: {result.status}.</b> {text}</div>'
    return new_cell("markdown", "lofkit-status", source)


def outputs(mark: StepMark | None) -> list[Json]:
    """nbgrader's rule reads the same score from these: a result that is a plain float."""
    if mark is None:
        return [{"output_type": "error", "ename": "Ungraded", "evalue": "", "traceback": []}]
    groups = "Marks: " + ", ".join(
        f"{group.name} {group.points if group.passed else 0:g}/{group.points:g}"
        for group in mark.groups
    )
    data = {
        "text/plain": f"{mark.feedback.text()}\n{groups}",
        "text/html": f"{mark.feedback.html()}<div>{html.escape(groups)}</div>",
    }
    score = {"text/plain": repr(mark.score)}
    return [
        {"output_type": "display_data", "data": data, "metadata": {}},
        {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": None},
    ]


def graded_notebook(template: Template, result: Result) -> str:
    answers = {cell.place: cell for cell in result.cells if not cell.added}
    marks = {check_cell(mark.name): mark for mark in result.steps}
    known = {cell["id"] for cell in template.notebook["cells"]}
    prompts = template.prompt_cells
    as_seen = {
        prompts[name]["id"]: text for name, text in result.old_prompts.items() if name in prompts
    }
    added: dict[str, list[Json]] = {}
    for number, extra in enumerate(cell for cell in result.cells if cell.added):
        kind = "code" if extra.kind == "code" else "markdown"
        place = extra.place if extra.place in known else ""
        added.setdefault(place, []).append(new_cell(kind, f"added-{number}", shown(extra, kind)))
    cells = [banner(result), *added.get("", [])]
    for cell in template.notebook["cells"]:
        role = cell["metadata"].get("nbgrader", {})
        if cell["id"] in answers:
            cell = cell | {"source": shown(answers[cell["id"]], cell["cell_type"])}
        elif cell["id"] in as_seen:
            cell = cell | {"source": f"{OLDER_COPY}\n\n{inert(as_seen[cell['id']])}"}
        elif role.get("grade") and not role.get("solution"):
            cell = cell | {"outputs": outputs(marks.get(cell["id"]))}
        cells += [cell, *added.get(cell["id"], [])]
    return json.dumps(template.notebook | {"cells": cells})
