"""Where `nbgrader autograde` hands a lab's submissions to lofkit.

nbgrader's own loop scores a renamed notebook 0, copies a student's files around, keeps stale
scores and commits cell by cell. No setting changes that, but the loop makes its exporter first
and passes itself as the parent. So our exporter takes the labs out of the loop's hands, and
leaves it any other assignments of the course.
"""

import fnmatch
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from lofkit.course import Course, Lab
from lofkit.errors import UserError


class Grader(NotebookExporter):
    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        stock_loop = parent.convert_notebooks

        def convert_notebooks() -> None:
            try:
                course = Course.open(Path(parent.coursedir.root))
                # What is left of a dropped lab is refused, never run by nbgrader's own loop.
                built = {path.parent.name for path in course.root.glob("source/*/lofcheck.json")}
                handed_in = {Path(path).name for path in parent.assignments}
                known = sorted({*course.lab_names(), *(built & handed_in)})
                labs = fnmatch.filter(known, parent.coursedir.assignment_id)
                faults = [autograde(course.lab(name), parent) for name in labs]
            except (UserError, OSError) as error:
                parent.log.error("%s", error)
                raise NbGraderException(str(error)) from None
            others = parent.assignments.items()
            parent.assignments = {
                path: found for path, found in others if Path(path).name not in labs
            }
            stock_loop()
            if any(faults):
                raise NbGraderException("Some submissions were left ungraded by a fault of ours.")

        parent.convert_notebooks = convert_notebooks


def autograde(lab: Lab, converter: Any) -> bool:
    """Grade the students that nbgrader was asked for, and say whether there were faults."""
    from lofkit.grade import grade

    folders = converter.coursedir
    if (
        Path(folders.format_path(folders.submitted_directory, "x", lab.name)).resolve()
        != lab.submitted("x").resolve()
    ):
        raise UserError("lofkit needs nbgrader's default folders. Remove the directory settings.")
    excluded = folders.student_id_exclude.split(",")
    asked = [
        s
        for s in lab.students()
        if s == folders.student_id or fnmatch.fnmatchcase(s, folders.student_id)
    ]
    students = [student for student in asked if student not in excluded]
    run = grade(lab, students, force=converter.force, overrides=converter.config)
    converter.log.info("%s", run.summary())
    return run.has_faults
