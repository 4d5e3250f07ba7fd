"""Formgrader's buttons and lists, through the API that its handlers call."""

import json

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.utils import notebook_hash

import lofkit.nbgrader_plugin  # noqa: F401
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.record.hand_marks import HandMark, write_hand_marks

from .tiny_course import grade_quickly, load_roster, scores, take, work
from .tiny_course import lofkit as run_lofkit

LATE = "Lab_a_attempt_2027-03-02-09-00-00_lab1.ipynb"


@pytest.fixture
def formgrader(course):
    return NbGraderAPI(config=nbgrader_config(course))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def collected(lab, student, files):
    """As `nbgrader collect` leaves it."""
    lab.submitted(student).mkdir(parents=True)
    stamps = {"timestamp.txt": "2027-03-01 10:00:00 UTC", "submission_secret.txt": student}
    for name, text in (files | stamps).items():
        (lab.submitted(student) / name).write_text(text)


def released(lab, student, notebook):
    name = notebook_hash(secret=student, notebook_id=notebook)
    return (lab.course.root / f"exchange/lof/feedback/{name}.html").read_text()


def test_a_late_student_has_one_score_everywhere(lab, formgrader):
    take(lab, {LATE: 30})
    write_hand_marks(lab, [HandMark("a", "bit", 38)])
    assert scores() == {"a": 34.2}
    for (row,) in (
        formgrader.get_submissions("lab1"),
        formgrader.get_notebook_submissions("lab1", "lab1"),
        formgrader.get_student_notebook_submissions("a", "lab1"),
        formgrader.get_student_submissions("a")[:1],
        formgrader.get_students(),
    ):
        assert row["score"] == 34.2
    assert formgrader.get_assignment("lab1")["average_score"] == pytest.approx(34.2)
    assert formgrader.generate_feedback("lab1", "a")["success"]
    page = (lab.feedback("a") / "lab1.html").read_text()
    run_lofkit("feedback", "lab1")
    assert "34.2 of 70" in page
    assert page == (lab.feedback("a") / "lab1.html").read_text()


def test_released_feedback_reaches_all_who_can_fetch_it(lab, formgrader):
    collected(lab, "renamed", {"My Lab (1).ipynb": work(lab, 1)})
    collected(lab, "script", {"lab1.py": "", "lab1.ipynb": work(lab, 2)})
    collected(lab, "script_only", {"lab1.py": ""})
    collected(lab, "then_mailed", {"first.ipynb": work(lab, 3)})
    take(lab, {"mailed.ipynb": 4, "then_mailed.ipynb": 5})
    outcome = formgrader.release_feedback("lab1")
    assert outcome["success"]
    assert "through the exchange: mailed." in outcome["log"]
    assert "handed in none: script_only." in outcome["log"]
    assert "1 of 70" in released(lab, "renamed", "My Lab (1)")
    assert "2 of 70" in released(lab, "script", "lab1")
    assert "5 of 70" in released(lab, "then_mailed", "first")
    assert "reaches none" in formgrader.release_feedback("lab1", "mailed")["error"]
    write_hand_marks(lab, [HandMark("renamed", "why", 7)])
    formgrader.release_feedback("lab1", "renamed")
    assert "8 of 70" in released(lab, "renamed", "My Lab (1)")


def test_collect_never_undoes_or_deletes_mailed_work(lab, formgrader):
    def submit(points, hour):
        folder = lab.course.root / f"exchange/lof/inbound/a+lab1+2027-03-01 {hour}:00:00 UTC+x"
        folder.mkdir(parents=True)
        (folder / "lab1.ipynb").write_text(work(lab, points))
        (folder / "submission_secret.txt").write_text(str(hour))
        (folder / "timestamp.txt").write_text(f"2027-03-01 {hour}:00:00 UTC")

    def collected_score():
        assert formgrader.collect("lab1")["success"]
        grade_quickly(lab)
        return scores()["a"]

    submit(1, 10)
    assert collected_score() == 1
    take(lab, {"a.ipynb": 2})
    assert collected_score() == 2
    submit(3, 11)
    assert collected_score() == 3
    assert (lab.course.root / "earlier/a/lab1/2/lab1.ipynb").read_text() == work(lab, 2)


def test_formgrader_has_each_member_once_with_the_groups_score(course, lab, formgrader):
    load_roster(course, "id,group\na,A\nb,A\nc,\nleaves,\n")
    take(lab, {LATE: 30})
    take(course.lab("lab2"), {"b.ipynb": 3})
    load_roster(course, "id,group\na,A\nb,A\nc,\n")
    totals = {row["id"]: row["score"] for row in formgrader.get_students()}
    assert totals == {"a": 30, "b": 30, "c": 0}


def test_autograde_on_a_lone_script_or_pdf(lab, formgrader):
    collected(lab, "script", {"lab1.py": "def bit(place):\n    return (5 >> place) & 1\n"})
    collected(lab, "pdf", {"lab1.pdf": "%PDF-1.4"})
    assert formgrader.autograde("lab1", "script")["success"]
    assert "ungraded: pdf" in formgrader.autograde("lab1", "pdf")["log"]
    assert scores() == {"script": 5, "pdf": "ungraded"}


def test_after_a_change_nothing_stale_is_shown_or_released(lab, formgrader):
    collected(lab, "a", {"lab1.ipynb": work(lab, 1)})
    grade_quickly(lab)
    formgrader.generate_feedback("lab1")
    edit(lab.master, "points=7", "points=8")
    edit(lab.master, "Why?", "Why so?")
    for button in ("generate_assignment", "release_assignment", "release_feedback"):
        error = getattr(formgrader, button)("lab1")["error"]
        assert "Run `lofkit build lab1`" in error
        assert "Traceback" not in error
    run_lofkit("build", "lab1")
    assert formgrader.generate_assignment("lab1")["success"]
    assert "Why so?" in (lab.release / lab.notebook).read_text()
    assert not formgrader.get_submissions("lab1")[0]["autograded"]
    assert "needs autograding" in formgrader.release_feedback("lab1")["error"]
    assert not list(lab.course.root.glob("exchange/lof/feedback/*"))


def test_generate_refuses_points_edited_in_the_source(lab, formgrader):
    edit(lab.source / lab.notebook, '"points": 63', '"points": 3')
    assert "The points of check_bit differ" in formgrader.generate_assignment("lab1")["error"]


def test_an_older_course_is_plugged_in_without_an_edit(course):
    path = course.root / "nbgrader_config.json"
    path.write_text('{"Autograde": {"exporter_class": "lofkit.nbgrader_plugin.Grader", "a": 1}}')
    run_lofkit("status")
    settings = json.loads(path.read_text())
    assert settings["ExchangeFactory"] == {"exchange": "lofkit.nbgrader_plugin.Exchange"}
    assert settings["Autograde"]["a"] == 1
