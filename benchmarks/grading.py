"""Grade a class of lab 1 with lofkit and with plain nbgrader, side by side.

    python -m benchmarks.grading [--students 300] [--peer-students 12] [--large 3000]

Each time is a whole process with nothing cached but bytecode. The peer runs the same notebook
in a kernel, with the same cases as hidden asserts, in one nbgrader process for each core.
"""

import argparse
import json
import os
import pickle
import shutil
import tempfile
from pathlib import Path

from lofkit.author.init import init
from lofkit.files import write_atomically
from lofkit.judge.student import cases_of
from lofkit.judge.suite import load_suite
from lofkit.lofcheck.expect import Colored, Columns
from lofkit.record.result import load_result

from .trials import compile_everything, hand_in_class, timed

CORES = len(os.sched_getaffinity(0))
PEER_HELPERS = """
import __main__, copy, pickle
import matplotlib.pyplot as plt
import numpy as np

CASES = pickle.load(open("cases.pickle", "rb"))
ready = lambda *functions: True
hint = summary = my_data = lambda *arguments: None

def check(function):
    name = next(name for name in CASES if vars(__main__).get(name) is function)
    for arguments, expected in CASES[name]:
        arguments = copy.deepcopy(arguments)
        if expected is None:
            ax = plt.figure().add_subplot()
            function(ax, *arguments[1:])
            plt.close(ax.figure)
            assert ax.collections or ax.lines
        elif isinstance(expected, dict):
            result = function(*arguments)
            for name, column in expected.items():
                np.testing.assert_allclose(result[name], column, rtol=1e-9)
        else:
            np.testing.assert_allclose(function(*arguments), expected, rtol=1e-9)
"""


def peer_cases(suite, seed):
    def portable(case):
        if isinstance(case.expect, Colored):
            return [None, *case.arguments[1:]], None
        if isinstance(case.expect, Columns):
            return case.arguments, {k: each.value for k, each in case.expect.columns.items()}
        return case.arguments, case.expect.value

    return {
        name: [portable(c) for g in suite.points(name) for c in cases_of(step, g, seed)]
        if not step.form_only
        else []
        for name, step in suite.steps.items()
    }


def peer_course(root, lab, students):
    source = root / "source" / lab.name
    seed = lab.course.settings.seed
    with load_suite(lab.suite) as suite:
        cases = peer_cases(suite, seed)
    write_atomically(source / "cases.pickle", pickle.dumps(cases))
    write_atomically(source / "lofcheck.py", PEER_HELPERS)
    shutil.copy(lab.source / lab.notebook, source)
    timed([root], "nbgrader", "generate_assignment", lab.name)
    for student in students:
        shutil.copytree(lab.submitted(student), root / "submitted" / student / lab.name)
    return root


def peer_seconds(scratch, lab, sample, count, cores):
    """Time `sample` students, and extend to `count`, charging the start-up only once."""
    students = lab.students()[:sample]
    roots = [
        peer_course(scratch / f"peer{cores}-{n}", lab, students[n::cores]) for n in range(cores)
    ]
    seconds, _ = timed(roots, "nbgrader", "autograde", lab.name)
    start_up, _ = timed(roots, "nbgrader", "autograde", lab.name)
    graded = json.loads(
        (roots[0] / "autograded" / students[0] / lab.name / lab.notebook).read_text()
    )
    checks = [cell for cell in graded["cells"] if cell["id"].startswith("check_")]
    # The last step may fail here, since plain nbgrader cannot hand it right results.
    assert all(cell["execution_count"] and not cell["outputs"] for cell in checks[:-1])
    return start_up + (seconds - start_up) * count / sample


def fresh_class(template, root, count):
    lab = template.open(shutil.copytree(template.root, root)).lab("lab1")
    hand_in_class(lab, count)
    return lab


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--peer-students", type=int, default=12)
    parser.add_argument("--large", type=int, default=3000)
    options = parser.parse_args()
    compile_everything()
    with tempfile.TemporaryDirectory() as folder:
        scratch, count = Path(folder), options.students
        template = init(scratch / "template", ["lab1"])
        ours, stock = (fresh_class(template, scratch / name, count) for name in ("ours", "stock"))
        grade, peak = timed([ours.course.root], "lofkit", "grade", "lab1")
        results = [load_result(ours.result(student)) for student in ours.students()]
        full = [result.score == sum(step.points for step in result.steps) for result in results]
        assert full == [number % 2 == 0 for number in range(count)]
        autograde, _ = timed([stock.course.root], "nbgrader", "autograde", "lab1")
        print(f"{count} students, {CORES} cores")
        print(f"lofkit grade: {grade:.1f} s ({grade / count * 1000:.0f} ms each, {peak:.0f} MB)")
        print(f"nbgrader autograde with lofkit: {autograde:.1f} s")
        for cores in sorted({1, CORES}) if options.peer_students else []:
            peer = peer_seconds(scratch, ours, options.peer_students, count, cores)
            ratios = f"{peer / grade:.0f}x lofkit grade, {peer / autograde:.0f}x autograde"
            print(f"plain nbgrader, {cores} at a time, extended: {peer:.0f} s ({ratios})")
        labs = [ours]
        if options.large:
            labs.append(fresh_class(template, scratch / "large", options.large))
            seconds, peak = timed([labs[1].course.root], "lofkit", "grade", "lab1")
            each = seconds / options.large * 1000
            print(f"{options.large} students: {seconds:.1f} s ({each:.0f} ms each, {peak:.0f} MB)")
        for lab in labs:
            for command in ("grade", "report", "export", "feedback"):
                seconds, _ = timed([lab.course.root], "lofkit", command, "lab1")
                print(f"then lofkit {command}, {len(lab.students())}: {seconds:.1f} s")


if __name__ == "__main__":
    main()
