"""What the gradebook holds on each submission, read in a few statements for any class."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api

from lofkit.course import Lab
from lofkit.record.hand_marks import cell_rows


@dataclass
class Entry:
    """`grades` are the gradebook's rows, by cell. `penalty` is what an nbgrader plugin stored."""

    flagged: bool = False
    extension: timedelta | None = None
    penalty: float | None = None
    grades: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


def due_date(gradebook: Any, lab: Lab) -> datetime | None:
    dates = gradebook.db.query(api.Assignment.duedate).filter(api.Assignment.name == lab.name)
    due: datetime | None = dates.scalar()
    return due


def read_entries(gradebook: Any, lab: Lab) -> defaultdict[str, Entry]:
    entries: defaultdict[str, Entry] = defaultdict(Entry)
    work, notebook, grade = api.SubmittedAssignment, api.SubmittedNotebook, api.Grade
    columns = notebook.flagged, work.extension, notebook.late_submission_penalty
    rows = gradebook.db.query(work.student_id, *columns).select_from(work).join(work.notebooks)
    for id, *values in rows.join(work.assignment).filter(api.Assignment.name == lab.name):
        entries[id] = Entry(*values)
    scores = grade.auto_score, grade.manual_score, grade.score, grade.needs_manual_grade
    for row in cell_rows(gradebook, lab, grade, *scores):
        entries[row[0]].grades[row[1]] = row
    text = api.Comment.manual_comment
    for id, name, comment in cell_rows(gradebook, lab, api.Comment, text).filter(text != ""):
        entries[id].comments[name] = comment
    return entries
