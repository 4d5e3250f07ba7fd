"""A course that the first release stored gains a roster, and the right nbgrader, with no edit."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from lofkit.course import Course

from .tiny_course import load_roster, lofkit, scores, write_zip

ROSTER = "id,lms_user_id\n" + "".join(f"s{n},{100 + n}\n" for n in range(1, 6))
SCORES = {"s1": 31.5, "s2": 30, "s3": 28.8, "s4": "ungraded", "s5": "missing"}


@pytest.fixture
def course(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/format-1.zip", tmp_path)
    monkeypatch.chdir(tmp_path / "course")
    course = Course.open(tmp_path / "course")
    load_roster(course, ROSTER)
    return course


def test_its_marks_join_the_roster_and_its_receipts_keep_their_attempts(course, lab):
    first_attempt = (course.root / "earlier/102/lab1/1/lab1.ipynb").read_text()
    download = write_zip(lab, {"sampleb_102_5002_lab1.ipynb": first_attempt})
    assert "1 older" in lofkit("import", "lab1", download).stdout
    assert json.loads((course.root / "receipts/lab1.json").read_text())["format"] == 2
    (course.root / "gradebook.db").unlink()
    assert scores() == SCORES


@pytest.mark.slow
def test_stock_nbgrader_gives_our_page_and_our_scores(course, lab, run):
    run(course.root, "nbgrader", "generate_feedback", "lab1")
    assert "<b>28.8 of" in (lab.feedback("s3") / "lab1.html").read_text()
    run(course.root, "nbgrader", "export")
    with (course.root / "grades.csv").open() as file:
        stock = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert stock == {"s1": "31.5", "s2": "30.0", "s3": "28.8", "s4": "", "s5": "0.0"}
