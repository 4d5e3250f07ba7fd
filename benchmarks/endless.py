"""What a step that never ends costs in grading. Run as `python -m benchmarks.endless`.

Each row is a whole submission, feedback included, in which the other steps are right.
"""

import contextlib
import json
import sys
import time
from pathlib import Path
from unittest import mock

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.author.master import read_master
from lofkit.author.material import Material
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.suite import load_suite
from lofkit.read.submission import read_notebook
from lofkit.run.forkserver import ForkServer

LIMIT_SECONDS = 15
# The steps that the most others call, and the rows from which each never ends.
ENDLESS = {
    "lab1": [("distance_matrix", 0)],
    "lab5": [("tree_radii", 0), ("tree_radii", 1000), ("lof_at_scale", 1000)],
}


def endless(solution, rows):
    loop = f"while len(points) >= {rows}: pass"
    return solution.replace("### BEGIN SOLUTION", loop).replace("### END SOLUTION", "")


def cost(grader, cells):
    """The marks, the seconds on the clock, and the workers' processor seconds."""
    work = read_notebook(json.loads(notebook_with(grader.lab, cells)), grader.template)
    used, end_worker, began = [], grader.server.end_worker, time.perf_counter()
    with mock.patch.object(
        grader.server, "end_worker", lambda: used.append(end_worker()) or used[-1]
    ):
        steps = grader.judge(work).steps
    lost = sum(step.points - step.score for step in steps if step.name != "by_hand")
    return lost, time.perf_counter() - began, sum(used)


def costs(lab, server):
    build(lab, gradebook=False)
    solutions = read_master(lab.master).marked("step")
    with load_suite(lab.suite) as suite:
        grader = SubmissionGrader(lab, suite, server)
        grader.calibrate()
        for step, rows in ENDLESS[lab.name]:
            lost, seconds, cpu = cost(grader, {step: endless(solutions[step].source, rows)})
            print(f"{lab.name}  {step:15}  {rows:7} rows  {lost:10g}  {seconds:7.1f}  {cpu:11.1f}")
            yield cpu


def main():
    print("lab   step             endless from  marks lost  seconds  CPU seconds")
    with Material.find(Path(__file__).parents[1]).trial_course(list(ENDLESS)) as course:
        server = ForkServer(course.settings.confinement, course.root, course.settings.limits)
        with contextlib.closing(server):
            return max(cpu for lab in course.labs() for cpu in costs(lab, server)) >= LIMIT_SECONDS


if __name__ == "__main__":
    sys.exit(main())
