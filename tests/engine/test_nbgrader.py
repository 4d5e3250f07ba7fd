"""Stock nbgrader on a lofkit course, and each of its traps."""

import csv
import json
import re
import shutil
import sqlite3

import nbformat
import pytest
from nbgrader import utils

from lofkit.grade import grade
from lofkit.nbgrader_settings import CONFIG_TEXT
from lofkit.record.database import open_gradebook

DIVIDES_BY_K = """
def densities(distances, neighbors):
    return neighbors.sum(axis=1).min() / (distances * neighbors).sum(axis=1)
"""
NOISY = """
import sys, warnings
def cardinals(neighbors):
    print("careful", file=sys.stderr); warnings.warn("careful")
    return neighbors.sum(axis=1)
"""
ROWS = """
    SELECT student_id, timestamp, flagged, late_submission_penalty, base_cell.name, {columns}
    FROM {table} JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook ON {table}.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
    ORDER BY 1, 5
"""


def gradebook_rows(course):
    tables = {
        "grade": "auto_score, manual_score, needs_manual_grade",
        "comment": "auto_comment, manual_comment",
    }
    database = sqlite3.connect(course.root / "gradebook.db")
    rows = [database.execute(ROWS.format(table=t, columns=c)).fetchall() for t, c in tables.items()]
    database.close()
    return rows


def shares(course, student):
    """The share of each step's points that nbgrader's gradebook holds."""
    with open_gradebook(course) as book:
        grades = book.find_submission_notebook("lab1", "lab1", student).grades
        return {
            g.name.removeprefix("check_"): g.auto_score and g.auto_score / g.max_score
            for g in grades
            if g.name.startswith("check_")
        }


def lost(course, student):
    return {step for step, share in shares(course, student).items() if share != 1}


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.fixture(scope="module")
def graded(copy_course, tmp_path_factory, hand_in, run):
    """One class, graded by stock nbgrader and, in a copy, by lofkit."""
    course = copy_course(tmp_path_factory.mktemp("stock") / "course")
    lab = course.lab("lab1")
    for student in ("right", "renamed", "bom", "doubled", "late", "conftest"):
        hand_in(lab, student)
    hand_in(lab, "blank", solved=False)
    hand_in(lab, "by-k", densities=DIVIDES_BY_K)
    hand_in(lab, "noisy", cardinals=NOISY)
    question = json.loads(hand_in(lab, "script").read_text())
    written = [c["id"] for c in question["cells"] if c["cell_type"] == "markdown" and c["metadata"]]
    hand_in(lab, "script", **{written[0]: "<script>alert(1)</script>"})
    hand_in(lab, "truncated").write_text('{"cells": [')
    folder = lab.submitted
    (folder("renamed") / "lab1.ipynb").rename(folder("renamed") / "My Lab (1).ipynb")
    bom = folder("bom") / "lab1.ipynb"
    bom.write_text("\ufeff" + bom.read_text(), newline="\r\n")
    question["cells"] *= 2
    (folder("doubled") / "lab1.ipynb").write_text(json.dumps(question))
    (folder("conftest") / "conftest.py").write_text(f"open({str(course.root / 'ran')!r}, 'w')")
    (folder("late") / "timestamp.txt").write_text("2030-01-02 00:00:00 UTC")
    with open_gradebook(course) as book:
        book.update_or_create_assignment("lab1", duedate="2030-01-01 00:00:00 UTC")
    append(course.root / "nbgrader_config.py", 'c.LateSubmissionPlugin.penalty_method = "zero"\n')
    twin = course.open(shutil.copytree(course.root, course.root.with_name("twin")))
    log = run(course.root, "nbgrader", "autograde", "lab1").stderr
    run(twin.root, "lofkit", "grade", "lab1")
    return course, twin, log


@pytest.mark.parametrize("student", ["right", "renamed", "bom", "doubled", "noisy", "conftest"])
def test_right_work_has_full_marks(graded, student):
    assert set(shares(graded[0], student).values()) == {1}


def test_blank_has_zero(graded):
    assert set(shares(graded[0], "blank").values()) == {0}


def test_one_mistake_one_penalty(graded):
    assert lost(graded[0], "by-k") == {"densities"}
    assert 0 < shares(graded[0], "by-k")["densities"] < 1


def test_unreadable_work_has_no_score_and_a_reason(graded):
    course, _, log = graded
    assert set(shares(course, "truncated").values()) == {None}
    assert "ungraded: truncated" in log
    assert "Status: ungraded" in course.lab("lab1").autograded("truncated").read_text()


def test_a_students_conftest_never_runs(graded):
    assert not (graded[0].root / "ran").exists()


def test_both_commands_leave_the_same_rows_and_notebooks(graded):
    stock, ours, _ = graded
    assert gradebook_rows(stock) == gradebook_rows(ours)
    for student in stock.lab("lab1").students():
        first, second = (c.lab("lab1").autograded(student).read_bytes() for c in (stock, ours))
        assert first == second


def test_nbgraders_own_rule_reads_the_same_marks_from_the_notebooks(graded):
    lab = graded[0].lab("lab1")
    for student in ("right", "blank", "by-k", "noisy", "doubled"):
        notebook = nbformat.read(lab.autograded(student), as_version=4)
        nbformat.validate(notebook)
        checks = [cell for cell in notebook.cells if cell.id.startswith("check_")]
        marks = {cell.id.removeprefix("check_"): utils.determine_grade(cell) for cell in checks}
        assert {step: a / b for step, (a, b) in marks.items()} == shares(graded[0], student)


def test_export_applies_the_late_penalty_and_invents_no_zero(graded, run):
    run(graded[0].root, "nbgrader", "export")
    with (graded[0].root / "grades.csv").open() as file:
        scores = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert float(scores["right"]) > float(scores["by-k"]) > float(scores["late"]) == 0
    assert scores["truncated"] == ""


def test_feedback_names_the_mistake_and_shows_no_suite_and_no_markup(graded, run):
    course = graded[0]
    run(course.root, "nbgrader", "generate_feedback", "lab1")
    page = (course.lab("lab1").feedback("by-k") / "lab1.html").read_text()
    assert "divides by k" in page
    assert "student.check" not in page
    assert course.settings.seed not in page
    assert "<script>alert" not in (course.lab("lab1").feedback("script") / "lab1.html").read_text()


@pytest.mark.slow
def test_the_exchange_from_release_to_feedback(course, lab, tmp_path, hand_in, run):
    desk = tmp_path / "desk"
    desk.mkdir()
    student = ["--course", "lof", f"--Exchange.root={course.root / 'exchange'}"]
    student += [f"--Exchange.cache={tmp_path / 'cache'}"]
    before = {path.name: path.read_bytes() for path in lab.release.iterdir()}
    run(course.root, "nbgrader", "generate_assignment", "lab1", "--force")
    assert {path.name: path.read_bytes() for path in lab.release.iterdir()} == before
    run(course.root, "nbgrader", "release_assignment", "lab1")
    run(desk, "nbgrader", "fetch_assignment", "lab1", *student)
    shutil.move(hand_in(lab, "draft", densities=DIVIDES_BY_K), desk / "lab1" / "lab1.ipynb")
    shutil.rmtree(course.root / "submitted")
    verdict = run(desk, "nbgrader", "validate", "lab1/lab1.ipynb").stdout
    assert "VALIDATION FAILED ON 1 CELL" in verdict
    assert "densities: ordinary cases pass" in verdict
    run(desk, "nbgrader", "submit", "lab1", *student)
    for command in ("collect", "autograde", "generate_feedback", "release_feedback"):
        run(course.root, "nbgrader", command, "lab1")
    assert lost(course, *lab.students()) == {"densities"}
    run(desk, "nbgrader", "fetch_feedback", "lab1", *student)
    (page,) = desk.glob("lab1/feedback/*/lab1.html")
    assert "divides by k" in page.read_text()


def test_a_replaced_file_without_a_timestamp_is_graded_again(course, lab, hand_in, run):
    hand_in(lab, "a"), hand_in(lab, "b")
    grade(lab)
    hand_in(lab, "a", densities=DIVIDES_BY_K), hand_in(lab, "b", densities=DIVIDES_BY_K)
    run(course.root, "nbgrader", "autograde", "lab1", "--student", "a")
    assert (lost(course, "a"), lost(course, "b")) == ({"densities"}, set())


def test_a_dropped_lab_is_never_left_to_nbgraders_own_loop(course, lab, hand_in, run):
    hand_in(lab, "a")
    lab.master.unlink()
    assert "no lab 'lab1'" in run(course.root, "nbgrader", "autograde", "lab1", code=1).stderr
    assert not lab.autograded("a").exists()


def test_a_broken_config_stops_the_run(course, lab, hand_in, run):
    hand_in(lab, "a")
    append(course.root / "nbgrader_config.py", "c.Oops.value = (\n")
    done = run(course.root, "nbgrader", "autograde", "lab1", code=1, quiet=False)
    assert re.search(r"nbgrader_config.py fails", done.stderr)
    assert gradebook_rows(course) == [[], []]


def test_without_any_config_stock_nbgrader_awards_nothing(course, lab, hand_in, run):
    hand_in(lab, "a", solved=False)
    for path in course.root.glob("nbgrader_config.*"):
        path.unlink()
    run(course.root, "nbgrader", "autograde", "lab1", code=1, quiet=False)
    (course.root / "nbgrader_config.py").write_text(CONFIG_TEXT)
    assert set(shares(course, "a").values()) == {None}
