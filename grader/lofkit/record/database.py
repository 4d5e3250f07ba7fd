"""Opening nbgrader's gradebook."""

import contextlib
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import Config

from lofkit.built import not_built
from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.nbgrader_settings import database_file, database_url, nbgrader_config, plug_in
from lofkit.read.work import Template, cell_points
from lofkit.record.backup import back_up, backup_of, is_backed_up, is_damage, restore_if_lost
from lofkit.record.nbgrader_fixes import apply_fixes

START_AGAIN = (
    "Marks and comments given by hand, and due dates, are lost unless you have a copy to put in "
    "its place. `lofkit build` and then `lofkit grade` bring back all else."
)

apply_fixes()


@contextlib.contextmanager
def open_gradebook(course: Course, config: Config | None = None) -> Iterator[Any]:
    """A lost gradebook is restored first, and what is written to it is backed up afterwards."""
    config = config or nbgrader_config(course)
    url = database_url(course, config)
    file = database_file(url)
    plug_in(course.root)
    if file and is_gone(file) and any(course.root.glob("results/*/*.json")):
        print(f"{file} is gone, and has no backup. {START_AGAIN}", file=sys.stderr)
    # nbgrader runs `alembic` by name to start a gradebook, and our venv may not be activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = path if scripts in path.split(os.pathsep) else scripts + os.pathsep + path
    try:
        with api.Gradebook(
            url, config.CourseDirectory.get("course_id") or "default_course"
        ) as book:
            yield book
    except DatabaseError as error:
        raise UserError(database_problem(error, file)) from None
    finally:
        if file and not is_backed_up(file):
            back_up(file)


def is_gone(file: Path) -> bool:
    return not (backup_of(file).exists() or (file.exists() and file.stat().st_size))


def database_problem(error: DatabaseError, file: Path | None) -> str:
    if not (file and is_damage(error.orig)):
        return (
            f"The gradebook cannot be used: {error.orig}. Close whatever else is writing to it or "
            "free some disk space, then run this again."
        )
    if restore_if_lost(file):
        return "The gradebook was damaged, and is now restored. Run this again."
    return f"{file} is damaged ({error.orig}), and has no backup. Move it away. {START_AGAIN}"


def find_notebook(gradebook: Any, lab: Lab, template: Template) -> Any:
    """The lab's entry in the gradebook, if it has the cells and points of the released lab."""
    try:
        notebook = gradebook.find_notebook(lab.name, lab.name)
    except api.MissingEntry:
        raise not_built(lab, f"{lab.name} is not in the gradebook") from None
    points = {cell.name: cell.max_score for cell in notebook.grade_cells}
    answers = {cell.name for cell in notebook.solution_cells}
    if points != cell_points(template.notebook) or answers != {
        *template.steps,
        *template.questions,
    }:
        raise not_built(lab, f"The gradebook has other cells or points than {lab.name}")
    return notebook


def late_plugin(config: Config) -> Any:
    penalties = AssignLatePenalties(config=config)
    penalties.init_plugin()
    return penalties.plugin_inst
