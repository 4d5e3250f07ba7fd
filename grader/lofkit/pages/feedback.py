"""`lofkit feedback`: a page for each student, and a zip that the learning platform takes back."""

import io
import itertools
import json
import re
import zipfile
from pathlib import PurePosixPath
from typing import Any

from markdown_it import MarkdownIt

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.pages.render import page_path, render
from lofkit.platforms.download import FEEDBACK_MARK
from lofkit.read.work import Template, load_template
from lofkit.record.result import Result
from lofkit.term.grades import StudentGrade, student_grades
from lofkit.text import counted
from lofkit.timestamps import copy_exchange_files

# Offline there is no typesetter, and a formula without commands reads well as it is.
PLAIN_FORMULA = re.compile(r"(?<!\S)\$([^$\\]+)\$")
UPLOADS = {
    "Canvas": 'In Canvas, choose "Re-Upload Submissions" on the assignment\'s page.',
    "Moodle": 'In Moodle, choose "Upload multiple feedback files in a zip".',
    "Blackboard": "For Blackboard, attach each page to its attempt.",
}


def write_feedback(lab: Lab) -> str:
    everyone = [each for each in student_grades(lab) if each.status != "missing"]
    judged = [each for each in everyone if each.result]
    if not judged:
        raise UserError(f"Nothing is graded yet. Run `lofkit grade {lab.name}` first.")
    template = load_template(lab.release)
    prompts = question_prompts(template)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = FEEDBACK_MARK
        for standing in everyone:
            if standing.result is None:  # an old page would describe other work
                page_path(lab, standing.id).unlink(missing_ok=True)
                continue
            answers = own_answers(standing.result, template)
            values = {"lab": lab.name, "standing": standing, "prompts": prompts, "answers": answers}
            page = render("feedback.html", **values)
            write_atomically(page_path(lab, standing.id), page)
            copy_exchange_files(lab.submitted(standing.id), lab.feedback(standing.id))
            name = entry_name(lab, standing)
            if name.endswith(".ipynb"):
                page = as_notebook(render("feedback_body.html", **values))
            archive.writestr(name, page.encode(errors="replace"))
    path = lab.course.root / "feedback" / f"{lab.name}.zip"
    write_atomically(path, content.getvalue())

    platforms = {each.receipt.platform for each in judged if each.receipt}
    lines = [
        f"Wrote {counted(len(judged), 'page')}, such as {page_path(lab, judged[0].id)}",
        f"All of them are in {path}",
        *(text for platform, text in UPLOADS.items() if platform in platforms),
    ]
    if odd := sum(not entry_name(lab, each).endswith((".ipynb", ".html")) for each in judged):
        lines.append(
            f"Canvas keeps each student's file name, so {counted(odd, 'student')} without a "
            "notebook must rename what they get to feedback.html."
        )
    if unmarked := sum(bool(each.unmarked) for each in judged):
        lines.append(f'Written answers show as "not marked yet" on {counted(unmarked, "page")}.')
    if waiting := len(everyone) - len(judged):
        lines.append(f"No page for {counted(waiting, 'student')}: run `lofkit grade {lab.name}`.")
    return "\n".join(lines)


def grade_id(cell: dict[str, Any]) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def question_prompts(template: Template) -> dict[str, str]:
    """As HTML: the text that stands before each written answer."""
    markdown = MarkdownIt("js-default").disable("image")
    return {
        grade_id(cell): markdown.render(PLAIN_FORMULA.sub(r"\1", before["source"]))
        for before, cell in itertools.pairwise(template.notebook["cells"])
        if grade_id(cell) in template.questions
    }


def own_answers(result: Result, template: Template) -> dict[str, str]:
    """What the student wrote in each answer cell, by step or question."""
    written = {cell.place: cell.source for cell in result.cells if not cell.added}
    return {
        grade_id(cell): source
        for cell in template.notebook["cells"]
        if (source := written.get(cell["id"], "")).strip() not in ("", cell["source"].strip())
    }


def entry_name(lab: Lab, standing: StudentGrade) -> str:
    """Canvas and Moodle know a student's feedback by the names in their own download."""
    receipt = standing.receipt
    if receipt and receipt.platform == "Canvas":
        return PurePosixPath(receipt.entry).name
    if receipt and receipt.platform == "Moodle":
        return f"{PurePosixPath(receipt.entry).name}/{lab.name}-feedback.html"
    return f"{standing.id}.html"


def as_notebook(body: str) -> str:
    """Canvas hands a file back under the name of the student's own, so it must open as one."""
    output = {"output_type": "display_data", "data": {"text/html": body}, "metadata": {}}
    cell = {"cell_type": "code", "source": "", "execution_count": None, "outputs": [output]}
    cells: list[dict[str, Any]] = [{**cell, "id": "feedback", "metadata": {}}]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})
