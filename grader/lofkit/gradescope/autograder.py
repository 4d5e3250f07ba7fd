"""What runs on Gradescope: `python -m lofkit.gradescope.autograder ROOT VISIBILITY`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.judge.pool import judge_all
from lofkit.pages.render import render
from lofkit.record.result import Result, StepMark
from lofkit.text import number

STUDENT = "submission"
OUR_FAULT = "The grader failed or ran out of time. Tell your instructor."


def not_graded(reason: str) -> dict[str, Any]:
    """Gradescope's format demands a score, so the words must say that it is none."""
    text = f"NOT GRADED. The score of 0 is a placeholder, not a mark.\n{reason}"
    test = {"name": "Not graded", "status": "failed", "output": text, "visibility": "visible"}
    return {"score": 0, "tests": [test], "extra_data": {"status": "ungraded"}}


def step_test(step: StepMark, visibility: str) -> dict[str, Any]:
    return {
        "name": step.name,
        "score": step.score,
        "max_score": step.points,
        "status": "passed" if all(group.passed for group in step.groups) else "failed",
        "output": render("gradescope_step.html", step=step),
        "output_format": "html",
        "visibility": visibility,
    }


def results(result: Result, visibility: str) -> dict[str, Any]:
    if result.fault or not result.steps:
        return not_graded(OUR_FAULT if result.fault else "\n".join(result.notes))
    points = number(sum(step.points for step in result.steps))
    text = f"Your work was read and graded, for {points} automatic points."
    receipt = {
        "name": "Received, with notes" if result.student_notes else "Received",
        "status": "passed",
        "output": "\n".join([text, *result.student_notes]),
        "visibility": "visible",
    }
    return {
        "score": result.score,
        "tests": [receipt, *(step_test(step, visibility) for step in result.steps)],
        "extra_data": {"status": result.status, "mistakes": result.mistakes},
    }


def judge(lab: Lab, confinement: str) -> Result:
    (result,) = judge_all(lab.course.confined_by(confinement).lab(lab.name), [STUDENT])
    print(f"Confinement: {confinement}. Status: {result.status}. {result.reason}")
    return result


def main(root: Path, visibility: str) -> None:
    """What this prints or raises is for the instructor: students do not see the log."""
    (lab,) = Course.open(root / "source" / "course").labs()
    shutil.rmtree(lab.submitted(STUDENT), ignore_errors=True)
    shutil.copytree(root / "submission", lab.submitted(STUDENT), symlinks=True)
    try:
        result = judge(lab, "kernel")
    except UserError as error:
        print(f"{error}\nTrying as an unprivileged user.")
        result = judge(lab, "user")
    write_atomically(root / "results" / "results.json", json.dumps(results(result, visibility)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
