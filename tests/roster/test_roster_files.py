"""Rosters as people and platforms save them."""

import pytest

from lofkit.errors import UserError
from lofkit.platforms.class_files import read_students
from lofkit.roster.students import Student

from .tiny_course import load_roster, lofkit

CLEAN = "id,name,email,lms_user_id,group\n007,Zoë Sample,z@example.edu,101,A\nb,Sample B,,,\n"
STUDENTS = [Student("007", "Zoë Sample", "z@example.edu", "101", "A"), Student("b", "Sample B")]


def read(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_students(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Class list, spring\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        CLEAN.replace("id,name,email,lms_user_id", " ID , Name ,E-mail,LMS User ID"),
        CLEAN.replace("101", "101.0").replace(",,,", ",n/a,-,-"),
        CLEAN + CLEAN,
        "id,last_name,first_name,email,lms_user_id,group\n"
        "007,Sample,Zoë,z@example.edu,101,A\nb,B,Sample\n",
    ],
    ids=range(9),
)
def test_spellings_of_one_roster(tmp_path, content):
    assert read(tmp_path, content) == STUDENTS


@pytest.mark.parametrize(
    ("content", "student"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (7)\n  Points Possible,,,,,10\n"
            '"A, Sample",101,s7,sa,1,\n"Student, Test",999,,x,1,\n',
            Student("101", "A, Sample", "", "101", "", ["s7", "sa"]),
        ),
        (
            "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n"
            "Participant 3,Sample A,a@example.edu,No submission,Team A,,10\n",
            Student("a@example.edu", "Sample A", "a@example.edu", group="Team A"),
        ),
        (
            "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\nA\tSample\tsa\t\t\n".encode(
                "utf-16"
            ),
            Student("sa", "Sample A"),
        ),
    ],
    ids=["Canvas", "Moodle", "Blackboard"],
)
def test_a_platforms_own_sheet(tmp_path, content, student):
    assert read(tmp_path, content) == [student]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column headed id"),
        ("name\nSample A\n", "no column headed id"),
        ("id,name\n", "lists no student"),
        ("id,name\n,Sample A\n", "row 2 has no usable id"),
        ("id,name\na,Sample A\nA,Sample B\n", "row 3 has the id 'A' of 'Sample A'"),
        ("id,lms_user_id\na,1\nb,1\n", "has the lms_user_id '1'"),
        ("id,name\na,A, Sample\n", "more cells than the header"),
        ("id,name,ID\n", "two columns headed id"),
        ("id\n1.23457E+11\n", "rounded"),
        ('id,name\na,"Sample A\nb,Sample B\n', "not valid CSV"),
        (b"PK\3\4", "workbook"),
    ],
)
def test_unclear_rosters(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, content)


def test_utf8_in_several_scripts_is_never_taken_for_a_code_page(tmp_path):
    students = read(tmp_path, 'id,name\na,"Müller, Zoë"\nb,粉党兼斧\n')
    assert [student.name for student in students] == ["Müller, Zoë", "粉党兼斧"]


def test_a_refused_roster_changes_nothing(course):
    load_roster(course, CLEAN)
    load_roster(course, CLEAN + "B,Another\n", code=1)
    assert lofkit("roster").stdout == CLEAN


@pytest.mark.parametrize("name", ["roster.json", "decisions/lab1.json"])
@pytest.mark.parametrize(("text", "message"), [('{"format": 99}', "newer"), ("{", "damaged")])
def test_unreadable_stores_are_refused(course, name, text, message):
    (course.root / "decisions").mkdir()
    (course.root / name).write_text(text)
    assert message in lofkit("export", "lab1", code=1).stderr
