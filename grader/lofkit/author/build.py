"""From a lab's solution and suite to source/, release/ and the gradebook."""

import contextlib
import logging
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import matplotlib
import nbformat
from nbformat import NotebookNode
from nbgrader import api
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from lofkit.author.checker import checker_data, checker_module
from lofkit.author.master import Master, read_master
from lofkit.author.personal_data import (
    NO_SEED,
    data_file,
    data_text,
    kept_data,
    outdated,
    personal_data,
)
from lofkit.author.prose import filled_in, lab_points
from lofkit.author.script import stub_script, visible_tests
from lofkit.author.standalone import write_standalone
from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.judge.personal import use_data
from lofkit.judge.step import Step
from lofkit.judge.suite import Suite, load_suite_for_author
from lofkit.lofcheck.wording import listing
from lofkit.marking.rescore import require_rubrics_fit, rescore
from lofkit.nbgrader_settings import database_url, nbgrader_config
from lofkit.read.work import cell_points, check_cell
from lofkit.record.database import open_gradebook
from lofkit.versions import versions_text

Files = Mapping[str, str | bytes]


def forbid_rule(step: Step) -> str:
    names = listing(f"`{name}`" for name in step.forbid)
    return f"**Write this one yourself.** This step may not call {names}, under any name."


def source_files(lab: Lab, master: Master, suite: Suite) -> Files:
    """nbgrader releases every file of source/ but the notebook as it is."""
    if odd := set(master.steps) ^ set(suite.steps):
        raise UserError(
            f"The step {min(odd)} is in only one of solutions/{lab.name}.py and "
            f"suites/test_{lab.name}.py. Add it to the other, or remove it."
        )
    limits = lab.course.settings.limits
    master = filled_in(master, suite, limits)
    rules = {name: forbid_rule(step) for name, step in suite.steps.items() if step.forbid}
    notebook = master.notebook(lab_points(master, suite), rules)
    # A checkout's files must be the same on every machine.
    is_course = lab.course.settings.seed != NO_SEED
    return {
        **({"requirements.txt": versions_text()} if is_course else {}),
        lab.notebook: nbformat.writes(notebook) + "\n",
        f"{lab.name}.py": stub_script(notebook, master.steps),
        "test_steps.py": visible_tests(lab.name, master.steps),
        "lofcheck.py": checker_module(),
        "lofcheck.json": checker_data(master, suite, limits.call_cpu_seconds),
        **{name: make() for name, make in suite.handouts.items()},
    }


def require_marks_fit(lab: Lab, notebook: NotebookNode) -> None:
    """Once a lab is graded, nbgrader cannot add or remove a cell, and manual marks must stand."""
    points, rescored = cell_points(notebook), require_rubrics_fit(lab, notebook)
    with open_gradebook(lab.course) as gradebook:
        try:
            stored = gradebook.find_notebook(lab.name, lab.name)
        except api.MissingEntry:
            return
        if stored.submissions and (odd := {cell.name for cell in stored.grade_cells} ^ {*points}):
            name = min(odd).removeprefix(check_cell(""))
            raise UserError(
                f"{lab.name} has graded submissions, so {name} cannot be added or removed. Undo "
                "that edit (to drop a step, make it worth 0), or save it as a new lab."
            )
        for cell in (cell for cell in stored.grade_cells if cell.name in points):
            too_high = api.Grade.cell_id == cell.id, api.Grade.manual_score > points[cell.name]
            grades = gradebook.db.query(api.Grade).filter(*too_high)
            over = [each for each in grades if (each.student.id, cell.name) not in rescored]
            if over and points[cell.name] < cell.max_score:
                raise UserError(
                    f"{cell.name} would be worth {points[cell.name]:g}, and you gave more by hand "
                    f"to {', '.join(grade.student.id for grade in over)}. Lower those marks in "
                    "formgrader first, or undo that edit."
                )


def generate(lab: Lab, files: Files, stage: Path, gradebook: bool) -> Path:
    """Have nbgrader make the released folder in `stage`, and fill in the course's gradebook.

    nbgrader reads a path as a pattern, so it never sees the course's own.
    """
    config = nbgrader_config(lab.course) if gradebook else Config(SaveCells={"enabled": False})
    config.CourseDirectory.db_url = database_url(lab.course, config)
    config.CourseDirectory.root = str(stage)
    source = stage / "source" / lab.name
    if lab.source.is_dir():  # the lecturer may have put files there
        shutil.copytree(lab.source, source, ignore=shutil.ignore_patterns(".*.part"))
    for name, content in files.items():
        write_atomically(source / name, content)
    folders = CourseDirectory(config=config, assignment_id=lab.name)
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    options = {"force": True, "no_database": not gradebook}
    try:
        GenerateAssignment(coursedir=folders, config=config, log=log, **options).start()
    except NbGraderException as error:
        raise UserError(f"nbgrader could not release {lab.name}: {error}") from None
    return stage / "release" / lab.name


def build(
    lab: Lab,
    *,
    gradebook: bool = True,
    new_data: bool = False,
    say: Callable[[str], None] | None = None,
) -> None:
    """With `new_data`, the personal data is made anew. `say` takes what the author should know."""
    matplotlib.use("agg")
    if new_data and lab.students():
        raise UserError(
            f"Students have handed in {lab.name}, and new personal data would void their answers. "
            "Build it without --new-data, or save it as a new lab."
        )
    master = read_master(lab.master)
    with load_suite_for_author(lab.suite) as suite:
        data = personal_data(lab, suite.steps, {} if new_data else kept_data(lab))
        use_data(suite.steps, {name: each for name, each in data.items() if each})
        files = source_files(lab, master, suite)
        if say and (stale := list(outdated(suite.steps, data))):
            say(
                f"The personal data of {listing(stale)} stays as it was first built, since "
                f"students may have begun. If none has, run `lofkit build {lab.name} --new-data`."
            )
    if gradebook:
        require_marks_fit(lab, nbformat.reads(files[lab.notebook], as_version=4))
    write_atomically(data_file(lab), data_text(data))
    # Without this file a lab counts as not built. It goes first and comes back last, so whoever
    # meets a build that was cut short is told to build again.
    last = lab.source / "lofcheck.json"
    last.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as stage:
        released = generate(lab, files, Path(stage), gradebook)
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(lab.release)
        shutil.copytree(released, lab.release)
    write_standalone(lab)
    for name in files.keys() - {last.name}:
        write_atomically(lab.source / name, files[name])
    if gradebook and (moved := rescore(lab)) and say:
        say(moved)
    write_atomically(last, files[last.name])
