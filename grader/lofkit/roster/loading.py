"""A course's roster: roster.json, and nbgrader's own table of students."""

import contextlib
import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import Any

from lofkit.course import Course
from lofkit.nbgrader_settings import database_file, database_url, nbgrader_config
from lofkit.roster import store
from lofkit.roster.students import Roster, Student, fold

FORMAT = 1
QUERY = "SELECT id, first_name, last_name, email, lms_user_id FROM student ORDER BY id"


def roster_path(course: Course) -> Path:
    return course.root / "roster.json"


def load_stored(course: Course) -> tuple[Roster, list[str]]:
    """The roster, and the ids in nbgrader's table that it took the place of."""

    def parse(data: Any) -> tuple[Roster, list[str]]:
        students = [Student(**fields) for fields in data["students"]]
        return Roster(students, data["aliases"], data["past_groups"]), data["superseded"]

    stored = store.load(roster_path(course), FORMAT, parse, "run `lofkit roster FILE` again")
    return stored or (Roster(), [])


def save_roster(course: Course, roster: Roster, superseded: list[str]) -> None:
    fields = {name: getattr(roster, name) for name in ("students", "aliases", "past_groups")}
    store.save(roster_path(course), FORMAT, **fields, superseded=superseded)


def load_roster(course: Course) -> Roster:
    """Grading adds bare ids to nbgrader's table, so only rows that say more make it a roster."""
    roster, superseded = load_stored(course)
    known = {*map(fold, superseded), *roster.by_id, *roster.aliases}
    rows = [row for row in gradebook_students(course) if fold(row.id) not in known]
    added = [row for row in rows if row != Student(row.id)]
    if added and not roster.students:
        added += without_work(course, [row for row in rows if row == Student(row.id)])
    return replace(roster, students=[*roster.students, *added])


def without_work(course: Course, students: list[Student]) -> list[Student]:
    return [each for each in students if not (course.root / "submitted" / each.id).exists()]


def gradebook_students(course: Course) -> list[Student]:
    url = database_url(course, nbgrader_config(course))
    path = database_file(url)
    return [
        Student(id, " ".join(filter(None, (first, last))), email or "", lms_user_id or "")
        for id, first, last, email, lms_user_id in (file_rows(path) if path else server_rows(url))
    ]


def file_rows(gradebook: Path) -> list[Any]:
    """The backup speaks for a lost gradebook, which the next command that opens it restores."""
    for path in (gradebook, gradebook.with_suffix(".backup")):
        address = f"{path.absolute().as_uri()}?mode=rw"
        with (
            contextlib.suppress(sqlite3.DatabaseError),
            contextlib.closing(sqlite3.connect(address, uri=True)) as database,
        ):
            if rows := database.execute(QUERY).fetchall():
                return rows
    return []


def server_rows(url: str) -> list[Any]:
    from sqlalchemy import NullPool, create_engine, inspect, text  # slow to load

    with create_engine(url, poolclass=NullPool).connect() as database:
        return list(database.execute(text(QUERY))) if inspect(database).has_table("student") else []
