"""The students in a roster's CSV file, or in a platform's own sheet."""

import re
from dataclasses import replace
from pathlib import Path

from lofkit.errors import UserError
from lofkit.platforms.detect import find_sheet
from lofkit.platforms.sheet import Sheet, whole
from lofkit.platforms.tables import CsvFile, Row, cell, heading, read_table
from lofkit.roster.students import Student, fold, words

OUR_COLUMNS = ("name", "email", "lms_user_id", "group")
# Blackboard's files go by the username, and its Student ID is often empty.
ID = ("id", "username", "student id", "login", "student number", "id number", "user id")
EMAIL = ("email", "email address", "mail")
NAME = ("name", "full name", "student name", "student")
FIRST_NAME, LAST_NAME = ("first name", "given name"), ("last name", "surname", "family name")
GROUP = ("group", "team", "group name")
LMS_ID = ("lms_user_id", "canvas id", "canvas user id")
NO_GROUP = re.compile(r"Default group|Not a member of|Member of more than")
ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
BLANKS = ("-", "n/a", "na", "none", "null", "nan", "#n/a")


def read_students(path: Path) -> list[Student]:
    """Refuses a file in which any row is unclear."""
    sheet, table = find_sheet(path), read_table(path, is_header)
    is_ours = table and None not in (table.column("id"), table.column(*OUR_COLUMNS))
    if sheet and not is_ours:
        table, rows = sheet.table, from_sheet(sheet)
    elif table:
        rows = from_columns(table)
    else:
        raise UserError(
            f"{path} has no column headed id. Give a CSV with id and, if you have them, name, "
            "email, lms_user_id and group; or Canvas's, Moodle's or Blackboard's own sheet."
        )
    return checked(table, rows)


def is_header(row: Row) -> bool:
    return not set(map(heading, row)).isdisjoint(map(heading, (*ID, *EMAIL)))


def from_columns(table: CsvFile) -> list[tuple[Row, Student]]:
    headings = [heading(text) for text in table.header]
    for known in (*ID, *EMAIL, *NAME, *GROUP, *LMS_ID):
        if headings.count(heading(known)) > 1:
            raise UserError(f"{table.path} has two columns headed {known}. Remove one.")
    ids = [column for known in ID if (column := table.column(known)) is not None]
    email, name, group, lms_id = (table.column(*each) for each in (EMAIL, NAME, GROUP, LMS_ID))
    first, last = table.column(*FIRST_NAME), table.column(*LAST_NAME)
    names = (
        [name] if first is None and name is not None else [first, name if last is None else last]
    )

    def student(row: Row) -> Student:
        def value(column: int | None) -> str:
            return unless_blank(whole(cell(row, column)))

        if any(map(str.strip, row[len(headings) :])):
            raise UserError(
                f"{table.place(row)} has more cells than the header. Put quotes around a name "
                f"that holds {table.separator!r}."
            )
        id, *others = [whole(cell(row, column)) for column in ids] or [value(email)]
        others = [other for other in map(unless_blank, others) if other not in ("", id)]
        full_name = " ".join(word for column in names for word in cell(row, column).split())
        return Student(id, full_name, value(email), value(lms_id), value(group), others)

    return [(row, student(row)) for row in table.body if row != table.rows[table.top]]


def from_sheet(sheet: Sheet) -> list[tuple[Row, Student]]:
    lines = sheet.lines
    if sheet.platform == "Canvas":
        lines = [line for line in lines if line.author.name != "Student, Test"]  # Student View's
    has_numbers = all(line.author.number for line in lines)
    rows = []
    for line in lines:
        author = line.author
        email = author.email if "@" in author.email else ""
        if sheet.platform == "Canvas":
            id, lms_id = author.platform_id, author.platform_id
        else:
            id, lms_id = author.number if has_numbers else email or author.id, ""
        others = [each for each in (author.number, author.email) if each not in ("", id, email)]
        group = "" if NO_GROUP.match(line.group) else line.group
        rows.append((line.row, Student(id, author.name, email, lms_id, group, others)))
    return rows


def checked(table: CsvFile, rows: list[tuple[Row, Student]]) -> list[Student]:
    """A row that is there twice counts once. Groups are spelled as they first are."""
    seen: dict[tuple[str, str], Student] = {}
    groups: dict[str, str] = {}
    for row, student in rows:
        group = groups.setdefault(fold(student.group), student.group)
        student = replace(student, group=group)
        for field in ("id", "email", "lms_user_id"):
            value = getattr(student, field)
            problem = ""
            if field == "id" and not (words(value) and value.isprintable() and len(value) <= 128):
                problem = "has no usable id. Give it one, or delete the row"
            elif ROUNDED.fullmatch(value):
                problem = f"has {value}, which a spreadsheet rounded. Format the column as text"
            elif value and (other := seen.setdefault((field, fold(value)), student)) != student:
                problem = f"has the {field} {value!r} of {other.name or other.id!r}. Correct one"
            if problem:
                raise UserError(f"{table.place(row)} {problem}. Nothing was changed.")
    if not seen:
        raise UserError(f"{table.path} lists no student. Nothing was changed.")
    return [student for (field, _), student in seen.items() if field == "id"]


def unless_blank(text: str) -> str:
    """Those with a dash for a group are not one group."""
    return "" if text.casefold() in BLANKS else text
