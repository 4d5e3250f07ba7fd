"""From a lab's solution and suite to source/, release/ and the gradebook."""

import logging

import matplotlib
import nbformat
from nbformat import NotebookNode
from nbgrader import api
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from lofkit.author.checker import checker_data, checker_module
from lofkit.author.master import Master, read_master
from lofkit.author.script import stub_script, visible_tests
from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.judge.suite import Suite, load_suite_for_author
from lofkit.read.work import cell_points
from lofkit.record.gradebook import nbgrader_config, open_gradebook


def source_files(master: Master, suite: Suite) -> dict[str, str | bytes]:
    """nbgrader releases every file of source/ but the notebook as it is."""
    lab = master.path.stem
    if odd := set(master.steps) ^ set(suite.steps):
        raise UserError(
            f"The step {min(odd)} is in only one of solutions/{lab}.py and suites/test_{lab}.py. "
            "Add it to the other, or remove it."
        )
    notebook = master.notebook({s: round(sum(suite.points(s).values()), 6) for s in master.steps})
    return {
        f"{lab}.ipynb": nbformat.writes(notebook) + "\n",
        f"{lab}.py": stub_script(notebook, master.steps),
        "test_steps.py": visible_tests(lab, master.steps),
        "lofcheck.py": checker_module(),
        "lofcheck.json": checker_data(master, suite),
        **{name: make() for name, make in suite.handouts.items()},
    }


def require_marks_fit(lab: Lab, notebook: NotebookNode) -> None:
    """Once a lab is graded, nbgrader cannot add or remove a cell, and manual marks must stand."""
    points = cell_points(notebook)
    with open_gradebook(lab.course) as gradebook:
        try:
            stored = gradebook.find_notebook(lab.name, lab.name)
        except api.MissingEntry:
            return
        if stored.submissions and (odd := {cell.name for cell in stored.grade_cells} ^ {*points}):
            raise UserError(
                f"{lab.name} has graded submissions, so {min(odd).removeprefix('check_')} cannot "
                "be added or removed. Undo that edit (to drop a step, make it worth 0), or save "
                "it as a new lab."
            )
        for cell in (cell for cell in stored.grade_cells if cell.name in points):
            too_high = api.Grade.cell_id == cell.id, api.Grade.manual_score > points[cell.name]
            over = gradebook.db.query(api.Grade).filter(*too_high).all()
            if over and points[cell.name] < cell.max_score:
                raise UserError(
                    f"{cell.name} would be worth {points[cell.name]:g}, and you gave more by hand "
                    f"to {', '.join(grade.student.id for grade in over)}. Lower those marks in "
                    "formgrader first, or undo that edit."
                )


def build(lab: Lab, *, gradebook: bool = True) -> None:
    matplotlib.use("agg")
    master = read_master(lab.master)
    with load_suite_for_author(lab.suite) as suite:
        files = source_files(master, suite)
    if gradebook:
        require_marks_fit(lab, nbformat.reads(files[lab.notebook], as_version=4))
    for name, content in files.items():
        write_atomically(lab.source / name, content)
    config = nbgrader_config(lab.course) if gradebook else Config(SaveCells={"enabled": False})
    folders = CourseDirectory(config=config, root=str(lab.course.root), assignment_id=lab.name)
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    options = {"force": True, "no_database": not gradebook}
    try:
        GenerateAssignment(coursedir=folders, config=config, log=log, **options).start()
    except NbGraderException as error:
        raise UserError(f"nbgrader could not release {lab.name}: {error}") from None
