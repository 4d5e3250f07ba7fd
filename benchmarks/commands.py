"""Time the other commands from start to exit, and a student's check, as Markdown tables.

python -m benchmarks.commands
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from lofkit.author.master import read_master
from lofkit.course import Course

from .trials import answers_to, compile_everything, hand_in_class, timed

CLASS = 100
DUE_DATE = "nbgrader db assignment add lab1 --duedate 2027-03-01"
# As in a notebook: the setup cell has run, and each step is checked for the first time.
CHECKS = """
import json, sys, time
cells, seconds = json.load(sys.stdin), []
exec(cells.pop(0)[1])
for step, source in cells:
    exec(source)
    began = time.perf_counter()
    lofcheck.verdict(step).html()
    seconds.append((1000 * (time.perf_counter() - began), step))
print(json.dumps(seconds))
"""


def check_times(lab):
    """Milliseconds for a wrong answer to each step, and then for the solution."""
    master, wrong = read_master(lab.master), answers_to(lab)["WRONG"]
    notebook = json.loads((lab.release / lab.notebook).read_bytes())
    setup = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    cells = [("setup", "".join(setup["source"]))]
    for step, cell in master.marked("step").items():
        cells += [(step, source) for source, _ in wrong.get(step, [])[:1]] + [(step, cell.source)]
    options = {"cwd": lab.release, "capture_output": True, "text": True, "check": True}
    done = subprocess.run([sys.executable, "-c", CHECKS], input=json.dumps(cells), **options)
    return json.loads(done.stdout)


def seconds(folder, command):
    return f"{timed([folder], *command.split())[0]:.2f}"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def time_course(scratch):
    row("Command", "Seconds")
    for command in ("lofkit --help", "lofref --help", "lofkit demo", "lofkit init course"):
        row(f"`{command}`", seconds(scratch, command))
    course = Course.open(scratch / "course")
    hand_in_class(course.lab("lab1"), 300)
    shutil.make_archive(scratch / "download", "zip", course.root / "submitted")
    shutil.rmtree(course.root / "submitted")
    for command in ("import lab1 ../download.zip", "worksheet -n 30", "gradescope lab1"):
        row(f"`lofkit {command}`", seconds(course.root, f"lofkit {command}"))
    shutil.rmtree(course.root / "submitted")
    (scratch / "class.csv").write_text("id\n" + "".join(f"s{n:04}\n" for n in range(300)))
    timed([course.root], *DUE_DATE.split())
    for command in ("init ../next --from .", "roster ../class.csv", "extend lab1 s0001 --days 2"):
        row(f"`lofkit {command}`", seconds(course.root, f"lofkit {command}"))
    row("`lofkit new mine`", seconds(scratch / "next", "lofkit new mine"))
    row("Lab", "`build`", "`verify`", f"`grade`, {CLASS}", "Median check (ms)", "Slowest (ms)")
    for lab in course.labs():
        hand_in_class(lab, CLASS)
        times = [
            seconds(course.root, f"lofkit {c} {lab.name}") for c in ("build", "verify", "grade")
        ]
        checks = check_times(lab)
        median, (slowest, step) = statistics.median(ms for ms, _ in checks), max(checks)
        row(lab.name, *times, f"{median:.0f}", f"{slowest:.0f}, `{step}`")


def time_lofref(scratch):
    commands = ("score", "explain", "plot -o plot.png", "compare")
    row("Points", *(f"`{command.split()[0]}`" for command in commands))
    for rows in (50, 1_000_000):
        points = np.random.default_rng(0).normal(size=(rows, 2))
        np.savetxt(scratch / "points.csv", points, "%.6f", ",", header="x,y", comments="")
        times = [seconds(scratch, f"lofref {c} points.csv -k 20") for c in commands]
        row(f"{rows:,} x 2", *times)


if __name__ == "__main__":
    compile_everything()
    with tempfile.TemporaryDirectory() as folder:
        time_course(Path(folder))
        time_lofref(Path(folder))
