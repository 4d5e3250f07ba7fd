"""Changing many files, all or none: the changes are written to one file first, and then made.

Every `lofkit` command starts with `finish_upgrade`, so this module is quick to import.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lofkit.author.kit import Changes
    from lofkit.course import Course, Lab

JOURNAL = "upgrades/unfinished.tar.gz"


def commit(course: "Course", changes: "Changes") -> None:
    """The caller holds the course's lock."""
    from lofkit.author.kit import pack
    from lofkit.files import write_atomically

    write_atomically(course.root / JOURNAL, pack(changes))
    replay(course)


def finish_upgrade(folder: Path) -> None:
    """Complete an upgrade of the course around `folder`, if one was cut short."""
    for root in (folder, *folder.parents):
        if (root / JOURNAL).is_file():
            from lofkit.course import Course

            with (course := Course.open(root)).lock():
                replay(course)


def replay(course: "Course") -> None:
    from lofkit.author.kit import unpack, write_files

    files, removed = unpack(course.root / JOURNAL)
    write_files(course.root, dict.fromkeys(removed) | files)
    for lab in course.labs():
        if f"release/{lab.name}/{lab.notebook}" in files:
            save_cells(lab)
    (course.root / JOURNAL).unlink()


def save_cells(lab: "Lab") -> None:
    """Tell the gradebook a lab's cells and points. It is never replaced, so no mark is lost."""
    import nbformat
    from nbgrader.preprocessors import SaveCells

    from lofkit.nbgrader_settings import database_url, nbgrader_config
    from lofkit.record.database import open_gradebook

    notebook = nbformat.read(lab.release / lab.notebook, as_version=4)
    url = database_url(lab.course, nbgrader_config(lab.course))
    with open_gradebook(lab.course) as gradebook:
        gradebook.update_or_create_assignment(lab.name)
        place = {"notebook": lab.name, "assignment": lab.name, "db_url": url}
        SaveCells().preprocess(notebook, {"nbgrader": place})
