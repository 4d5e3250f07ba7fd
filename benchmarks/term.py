"""Time `lofkit status` and the term's sheet, from start to exit, for five labs.

python -m benchmarks.term [STUDENTS...]

One real notebook per lab is graded, and its work and result are stored for every student, with a
roster, a time, and a mark and a comment on each written answer. 3,000 students take some minutes
to lay out.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from lofkit.author.filled import notebook_with
from lofkit.author.init import init, use_confinement
from lofkit.files import write_atomically
from lofkit.grade import grade
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.read.work import load_template
from lofkit.record.database import open_gradebook
from lofkit.record.gradebook import Recorder, ResultChange
from lofkit.record.hand_marks import HandMark, write_hand_marks
from lofkit.record.result import save_result
from lofkit.run.support import best_confinement
from lofkit.term.enrollment import load_class


def graded_sample(lab):
    write_atomically(lab.submitted("s0") / lab.notebook, notebook_with(lab, {}))
    write_atomically(lab.submitted("s0") / "timestamp.txt", "2027-03-02 09:00:00 UTC")
    return grade(lab).results["s0"]


def grow(course, samples, students):
    for lab in course.labs():
        template, config = load_template(lab.release), nbgrader_config(course)
        results = [replace(samples[lab.name], student=student) for student in students]
        for result in results:
            if result.student != "s0":
                lab.submitted(result.student).mkdir(parents=True)
                for path in lab.submitted("s0").iterdir():
                    os.link(path, lab.submitted(result.student) / path.name)
            save_result(lab.result(result.student), result)
        with open_gradebook(course) as gradebook:
            gradebook.update_or_create_assignment(lab.name, duedate="2027-03-01 17:00:00 UTC")
            recorder = Recorder(gradebook, config, lab, template)
            recorder.record([ResultChange(result, None) for result in results])
        questions = template.questions
        write_hand_marks(lab, [HandMark(s, q, 1, "Say why.") for s in students for q in questions])


def timed(course, command):
    """Wall-clock and CPU seconds."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    arguments = [sys.executable, "-m", "lofkit", command]
    subprocess.run(arguments, cwd=course.root, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{time.perf_counter() - began:.1f} ({sum(after[:2]) - sum(before[:2]):.1f})"


def main(folder, sizes):
    course = use_confinement(init(folder / "course"), best_confinement())
    samples = {lab.name: graded_sample(lab) for lab in course.labs()}
    print("| Students | `status`, s (CPU) | `export`, s (CPU) |\n|--:|--:|--:|")
    for before, size in zip([0, *sizes], sizes, strict=False):
        grow(course, samples, [f"s{n}" for n in range(before, size)])
        lines = [f"s{n},Sample {n},s{n}@example.edu\n" for n in range(size)]
        write_atomically(folder / "roster.csv", "".join(["id,name,email\n", *lines]))
        load_class(course, folder / "roster.csv")
        print(f"| {size} | {timed(course, 'status')} | {timed(course, 'export')} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sorted(map(int, sys.argv[1:])) or [300])
