"""`lofkit feedback`: a page for each student, and a zip that the learning platform takes back."""

import io
import json
import re
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.marking.answers import written_answers
from lofkit.marking.progress import Progress
from lofkit.pages.render import page_path, render
from lofkit.platforms.download import FEEDBACK_MARK
from lofkit.roster.students import name_key
from lofkit.term.grades import StudentGrade
from lofkit.term.returned import note_feedback
from lofkit.text import counted, some
from lofkit.timestamps import copy_exchange_files

TITLE = re.compile(r"^[*#]+ *(Question \d\w*)", re.MULTILINE)  # as the notebook calls it
UPLOADS = {
    "Canvas": 'In Canvas, choose "Re-Upload Submissions" on the assignment\'s page.',
    "Moodle": 'In Moodle, choose "Upload multiple feedback files in a zip".',
    "Blackboard": "For Blackboard, attach each page to its attempt.",
}


def write_feedback(lab: Lab, students: Collection[str] | None = None) -> str:
    """For some `students` there is no zip, since the platform takes the whole class at once."""
    progress = Progress(lab)
    chosen = [each for each in progress.everyone if students is None or each.id in students]
    judged = [each for each in chosen if each.result]
    waiting = [each for each in chosen if each.status != "missing" and not each.result]
    for grade in chosen:
        if not grade.result:  # an old page would describe other work
            page_path(lab, grade.id).unlink(missing_ok=True)
    entries = {}  # a group's members share one
    for grade in judged:
        values = page_values(grade, progress)
        page = render("feedback.html", **values)
        write_atomically(page_path(lab, grade.id), page)
        copy_exchange_files(lab.submitted(grade.submission), lab.feedback(grade.id))
        name = entry_name(lab, grade)
        entries[name] = as_notebook(values) if name.endswith(".ipynb") else page
    example = f", such as {page_path(lab, judged[0].id)}" if judged else "."
    lines = [f"Wrote {counted(len(judged), 'page')}{example}"]
    if students is None:
        lines += [f"All of them are in {write_zip(lab, entries)}", *upload_advice(lab, judged)]
    note_feedback(lab, judged)
    if unmarked := sum(bool(each.unmarked) for each in judged):
        lines.append(f'Written answers show as "not marked yet" on {counted(unmarked, "page")}.')
    if waiting:
        lines.append(
            f"No page for {counted(len(waiting), 'student')}: run `lofkit grade {lab.name}`."
        )
    return "\n".join(lines)


def write_zip(lab: Lab, entries: dict[str, str]) -> Path:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = FEEDBACK_MARK
        for name, page in entries.items():
            archive.writestr(name, page.encode(errors="replace"))
    path = lab.course.root / "feedback" / f"{lab.name}.zip"
    write_atomically(path, content.getvalue())
    return path


def upload_advice(lab: Lab, judged: list[StudentGrade]) -> Iterator[str]:
    platforms = {each.receipt.platform for each in judged if each.receipt}
    yield from (text for platform, text in UPLOADS.items() if platform in platforms)
    if platforms & UPLOADS.keys() and (others := [g.id for g in judged if not is_in_download(g)]):
        yield (
            "The upload will NOT reach those who are not in the platform's download: "
            f"{some(others, None)}. Send each their page, which is ID.html in the zip."
        )
    if odd := sum(not entry_name(lab, each).endswith((".ipynb", ".html")) for each in judged):
        yield (
            f"Canvas keeps each student's file name, so {counted(odd, 'student')} without a "
            "notebook must rename what they get to feedback.html."
        )


def page_values(grade: StudentGrade, progress: Progress) -> dict[str, Any]:
    """What feedback.html shows of a student who has a result."""
    assert grade.result
    template = progress.template
    places = {question: (grade.submission, question) for question in template.questions}
    prompts = dict.fromkeys(places, "") | template.prompts | grade.result.old_prompts
    return {
        "lab": progress.lab.name,
        "grade": grade,
        "addressee": grade.group or grade.name or grade.id,
        "late": progress.lab.course.settings.late,
        "prompts": prompts,
        "titles": {name: found[1] for name in places if (found := TITLE.search(prompts[name]))},
        "code": template.answers(grade.result.cells),
        "answers": dict(written_answers(grade.result, template)),
        "rubrics": progress.rubrics,
        "judgments": {question: progress.judgment(place) for question, place in places.items()},
    }


def is_in_download(grade: StudentGrade) -> bool:
    """Not so for mailed work, nor for a partner whom only the roster puts in the group."""
    receipt = grade.receipt
    if not receipt or receipt.platform not in UPLOADS:
        return False
    is_groups = receipt.group or (grade.group and name_key(receipt.name) == name_key(grade.group))
    authors = {grade.submission, *(author.student for author in receipt.authors)}
    return bool(is_groups) or len(grade.members) < 2 or grade.id in authors


def entry_name(lab: Lab, grade: StudentGrade) -> str:
    """Canvas and Moodle know a student's feedback by the names in their own download."""
    receipt = grade.receipt if is_in_download(grade) else None
    if receipt and receipt.platform == "Canvas":
        return PurePosixPath(receipt.entry).name
    if receipt and receipt.platform == "Moodle":
        return f"{PurePosixPath(receipt.entry).name}/{lab.name}-feedback.html"
    return f"{grade.id}.html"


def as_notebook(values: dict[str, Any]) -> str:
    """Canvas hands a file back under the name of the student's own, so it must open as one."""
    body = render("feedback_body.html", in_notebook=True, **values)
    output = {"output_type": "display_data", "data": {"text/html": body}, "metadata": {}}
    cell = {"cell_type": "code", "source": "", "execution_count": None, "outputs": [output]}
    cells: list[dict[str, Any]] = [{**cell, "id": "feedback", "metadata": {}}]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})
