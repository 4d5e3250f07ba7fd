"""A sample class, graded by the real `nbgrader autograde`."""

import subprocess
import sys
from pathlib import Path

from lofkit.author.filled import notebook_with
from lofkit.author.init import init, use_confinement
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.grade import current_results, score_text
from lofkit.pages.feedback import write_feedback
from lofkit.pages.marking import write_pages
from lofkit.pages.report import write_report
from lofkit.run.support import best_confinement

from .samples import sample_class


def demo(root: Path) -> str:
    lab = use_confinement(init(root), best_confinement()).labs()[0]
    notebooks = {
        student: notebook_with(lab, answers) for student, answers in sample_class(lab).items()
    }
    notebooks["sample-blank"] = notebook_with(lab, {}, solved=False)
    for student, notebook in notebooks.items():
        write_atomically(lab.submitted(student) / lab.notebook, notebook)
    command = [sys.executable, "-m", "nbgrader", "autograde", lab.name]
    if subprocess.run(command, cwd=root, check=False).returncode:
        raise UserError("`nbgrader autograde` failed. Its message is above.")
    results = [result for result in current_results(lab).values() if result]
    width = max(len(result.student) for result in results)
    out_of = max(sum(step.points for step in result.steps) for result in results)
    rows = [f"{'student':{width}}  status  {f'of {out_of:g}':>6}  mistakes"]
    for result in sorted(results, key=lambda result: -(result.score or 0)):
        mistakes = " ".join(result.mistakes)
        rows.append(
            f"{result.student:{width}}  {result.status:6}  {score_text(result):>6}  {mistakes}"
        )
    places = [
        write_feedback(lab),
        write_report(lab),
        f"What students get: {lab.release}",
        "",
        f"Now try marking the written answers, with {lab.course.root} as the current folder.",
        write_pages(lab),
    ]
    return "\n".join(["", *map(str.rstrip, rows), "", *places])
