"""Sample classes, and timing a command from start to exit."""

import compileall
import os
import random
import runpy
import subprocess
import sysconfig
import time
from pathlib import Path

from lofkit.author.filled import notebook_with
from lofkit.files import write_atomically
from lofkit.run.readable import folder_of
from lofkit.suites.extras.samples import personal_answers

ROOT = Path(__file__).resolve().parents[1]
PATH = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


def compile_everything():
    for folder in (sysconfig.get_path("purelib"), folder_of("lofkit"), folder_of("lofref")):
        compileall.compile_dir(folder, quiet=2)


def answers_to(lab):
    return runpy.run_path(ROOT / f"tests/labs/answers_{lab.name}.py")


def hand_in_class(lab, count):
    """Distinct notebooks in mixed styles, every second one with a mistake."""
    answers, rng = answers_to(lab), random.Random(0)
    steps = [step for step in answers["WRONG"] if step not in personal_answers(lab, "s0")]
    for number in range(count):
        cells = {step: rng.choice(sources) for step, sources in answers["RIGHT"].items()}
        if number % 2:
            step = rng.choice(steps)
            cells[step] = rng.choice(answers["WRONG"][step])[0]
        cells |= personal_answers(lab, f"s{number}")
        cells = {step: f"# student {number}\n{source}" for step, source in cells.items()}
        write_atomically(lab.submitted(f"s{number:04}") / lab.notebook, notebook_with(lab, cells))


def timed(folders, *command):
    """Seconds until the command has ended in all folders, and the largest process's MB."""
    began, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | PATH}
    runs = [subprocess.Popen(command, cwd=f, **quiet) for f in folders]
    for run in runs:
        _, status, usage = os.wait4(run.pid, 0)
        assert status == 0, command
        peak = max(peak, usage.ru_maxrss / 1024)
    return time.perf_counter() - began, peak
