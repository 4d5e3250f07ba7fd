"""Proving a lab sound. Each check yields the problems that it finds."""

import builtins
import contextlib
import inspect
import os
import pkgutil
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from lofkit.author.build import build
from lofkit.author.leaks import leaks, secrets_of
from lofkit.author.master import read_master
from lofkit.author.material import Material
from lofkit.author.prose import contradictions, filled_in
from lofkit.author.standalone import standalone_path
from lofkit.course import Lab
from lofkit.judge.grader import SubmissionGrader
from lofkit.judge.personal import PersonalStep
from lofkit.judge.step import Mistake, Step
from lofkit.judge.student import Student
from lofkit.judge.suite import SuiteFault, load_suite
from lofkit.lofcheck.calls import Caller, Calls
from lofkit.lofcheck.exercise import Exercise, answers
from lofkit.lofcheck.known_mistakes import recognize
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.forbidden import compiled_routine
from lofkit.lofcheck.runtime.perform import local_caller
from lofkit.lofcheck.runtime.stand_ins import StandIn
from lofkit.lofcheck.trials import PAPER_SIZE, counterexample, probe
from lofkit.read.work import check_cell
from lofkit.run.canary import prove_confinement
from lofkit.run.forkserver import ForkServer

HINTS = 3
TRIAL_IDS = [f"trial-{number}" for number in range(10)]


def verify(lab: Lab, material: Material) -> tuple[list[str], str]:
    """The problems of a lab in a trial course, and what was checked."""
    course = lab.course
    server = ForkServer(course.settings.confinement, course.root, course.settings.limits)
    with contextlib.closing(server), ThreadPoolExecutor() as threads:
        build(lab, gradebook=False)
        kernels = [threads.submit(run_notebook, lab, solved) for solved in (True, False)]
        prove_confinement(server, course.root)
        try:
            with load_suite(lab.suite) as suite:
                grader = SubmissionGrader(lab, suite, server)
                problems = [*suite_problems(grader), *release_problems(grader, material)]
                count = sum(len(step.mistakes) for step in suite.steps.values())
                checked = f"{len(suite.steps)} steps, {count} known mistakes"
        except SuiteFault as fault:  # in a hidden case, which building does not make
            problems, checked = [f"{lab.suite.name}: {fault.for_author}"], "its suite fails"
        return [*problems, *(each for kernel in kernels for each in kernel.result())], checked


def suite_problems(grader: SubmissionGrader) -> Iterator[str]:
    canvas = Canvas()
    try:
        grader.calibrate()
        for name, step in grader.suite.steps.items():
            exercise = grader.exercises[name]
            if len(exercise.hints) != HINTS:
                yield f"{name} has {len(exercise.hints)} hints. Give it {HINTS}."
            yield from memorizing_pays(grader, exercise)
            yield from (f"{name}: {text}" for text in map(forbid_problem, step.forbid) if text)
            for mistake in step.mistakes:
                for number, variant in enumerate(mistake.spellings, start=1):
                    for answer in answers_of(step, variant):
                        caller = unwatched(local_caller({name: answer}, canvas))
                        if not (problem := mistake_problem(grader, exercise, mistake, caller)):
                            break
                    else:
                        yield f"{name}: the mistake {mistake.id} (variant {number}) {problem}."
    except SuiteFault as fault:
        yield f"{grader.lab.suite.name}: {fault.for_author}"
    finally:
        canvas.close()


def unwatched(caller: Caller) -> Caller:
    """The author may write a mistake with the very calls that students may not use."""
    return lambda calls: caller(replace(calls, forbid=()))


def answers_of(step: Step, variant: Callable[..., Any]) -> list[Callable[..., Any]]:
    """A personal step's mistake takes a student's data. On some data it may be like another."""
    if not isinstance(step, PersonalStep):
        return [variant]

    def answer(student_id: str) -> Callable[[], Any]:
        return lambda: {"id": student_id, **variant(step.form.personal.data(student_id))}

    return list(map(answer, TRIAL_IDS))


def forbid_problem(name: str) -> str:
    """A name that is mistyped, or that cannot be watched, would forbid nothing."""
    try:
        found = pkgutil.resolve_name(f"builtins.{name}" if name in vars(builtins) else name)
    except (ImportError, AttributeError, ValueError):
        return f"there is no {name} to forbid. Write its full name, such as numpy.linalg.norm."
    inner = inspect.unwrap(found)
    if inspect.ismodule(found):
        return "" if found.__name__ == name else f"forbid {name} as {found.__name__}."
    runs_python = inspect.isfunction(inner.__init__ if inspect.isclass(inner) else inner)
    if not (runs_python or compiled_routine(name)):
        return f"{name} is compiled code whose calls cannot be seen, so it cannot be forbidden."
    if runs_python and inner.__name__ != name.rpartition(".")[2]:
        return f"{name} is another name for {inner.__name__}. Forbid it by that name."
    return ""


def marks(grader: SubmissionGrader, name: str, caller: Caller) -> dict[str, Any]:
    student = Student(caller, grader.lab.course.settings.seed, frozenset([name]))
    return grader.suite.mark(student, only=name)[name]


def mistake_problem(
    grader: SubmissionGrader, exercise: Exercise, mistake: Mistake, caller: Caller
) -> str:
    wrongs = [wrong for wrong in marks(grader, exercise.name, caller).values() if wrong]
    if not wrongs:
        return "earns full marks"
    if exercise.form_only:
        return "" if mistake.id in {wrong.mistake for wrong in wrongs} else "is not named"
    trials = probe(caller, exercise)
    named = recognize(exercise, trials)
    if not named or named.id != mistake.id:
        return "is not named: no public case tells it from right code or from another mistake"
    if len(counterexample(trials).case.names) > PAPER_SIZE:
        return f"has no counterexample of at most {PAPER_SIZE} rows"
    return ""


def memorizing_pays(grader: SubmissionGrader, exercise: Exercise) -> Iterator[str]:
    """Code that knows only the public answers must fail every group."""
    remembered = StandIn(lambda *arguments: None, answers(exercise.probes))

    def recall(calls: Calls) -> list[Any]:
        return [remembered(*arguments) for arguments in calls.arguments]

    for group, wrong in marks(grader, exercise.name, recall).items():
        if wrong is None:
            yield f"{exercise.name}: the group {group} passes on the public answers alone."


def release_problems(grader: SubmissionGrader, material: Material) -> Iterator[str]:
    lab, released = grader.lab, material.released / grader.lab.name
    settings = lab.course.settings
    master = filled_in(read_master(lab.master), grader.suite, settings.limits)
    yield from contradictions(master, grader.suite)
    secrets = list(secrets_of(master, material.solutions, grader.suite, settings.seed))
    files = [*sorted(lab.release.rglob("*")), *sorted(released.rglob("*"))]
    files += [standalone_path(lab), material.standalone / lab.notebook]
    yield from dict.fromkeys(leaks(files, secrets))
    if stale := [
        path.name for path in sorted(lab.release.iterdir()) if differs(path, released / path.name)
    ]:
        yield f"{released} is out of date ({', '.join(stale)}). Run `lofkit build`."


def differs(fresh: Path, kept: Path) -> bool:
    return not kept.is_file() or fresh.read_bytes() != kept.read_bytes()


def run_notebook(lab: Lab, solved: bool) -> list[str]:
    """Both notebooks must run in a real kernel, and the solution must pass its own checks."""
    notebook = nbformat.read((lab.source if solved else lab.release) / lab.notebook, as_version=4)
    which = "the solution" if solved else "the blank notebook"
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": lab.source}})
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    environment |= {
        "NBGRADER_EXECUTION": "validate" if solved else "",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    client.extra_arguments = ["--HistoryManager.enabled=False"]
    try:
        # Cells report through the client. The kernel's own log is noise, as when it shuts down.
        client.execute(env=environment, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        return [f"In a kernel, {which} raises {error.ename}: {error.evalue}"]
    except (CellTimeoutError, DeadKernelError):
        return [f"In a kernel, {which} hangs or crashes."]
    return [
        f"In a kernel, {which} fails a check: {output.text.splitlines()[0]}"
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if cell.id.startswith(check_cell("")) and output.get("name") == "stderr"
    ]
