"""The lecturer's page."""

import re
from html import unescape

import pytest

from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.lofcheck.feedback import Feedback
from lofkit.pages.feedback import write_feedback
from lofkit.pages.report import distribution, write_report
from lofkit.record.gradebook import open_gradebook
from lofkit.record.result import GroupMark, Result, StepMark
from lofkit.term.grades import StudentGrade

COUNTS_ITSELF = "def k_distances(distances, k):\n    return np.sort(distances)[:, k - 1]"
INCLUDES_ITSELF = "def neighborhoods(distances, radii):\n    return distances <= radii[:, None]"
RAISES = "def flag_outliers(ards, threshold):\n    raise ValueError('<script>')"


@pytest.fixture(scope="module")
def report(copy_course, hand_in, tmp_path_factory):
    lab = copy_course(tmp_path_factory.mktemp("report") / "course").lab("lab1")
    hand_in(lab, "sample-a", neighborhoods=INCLUDES_ITSELF, k_distances=COUNTS_ITSELF)
    hand_in(lab, "sample-b", neighborhoods=INCLUDES_ITSELF)
    hand_in(lab, "sample-c", by_hand="", flag_outliers=RAISES)
    hand_in(lab, "sample-d", solved=False)
    hand_in(lab, "sample-e").write_text("{")
    with open_gradebook(lab.course) as gradebook:
        gradebook.add_student("sample-f", first_name="<script>", last_name="de Wit, Jr.")
    grade(lab)
    write_feedback(lab)
    path = lab.course.root / "reports" / "lab1.html"
    assert str(path) in write_report(lab)
    return path


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def section(report, id):
    return report.read_text(encoding="utf-8").split(f'<h2 id="{id}">')[1].split("<h2")[0]


def test_everyone_is_counted(report):
    counts = "6 students: 2 graded, 2 graded but to review, 1 ungraded, 1 missing."
    assert counts in words(report.read_text(encoding="utf-8"))


def test_mistakes_are_ranked_with_their_counterexample_and_students(report):
    first, second, other = section(report, "mistakes").split('<details class="trouble"')[1:]
    assert "2 students, 50% neighborhoods" in words(first)
    assert "includes-itself" in first
    assert "expected" in first
    assert "<img" in first
    assert re.findall(r">(sample-\w)<", first) == ["sample-a", "sample-b"]
    assert "1 student, 25% k_distances" in words(second)
    assert "ValueError: <script>" in words(other)
    assert re.findall(r">(sample-\w)<", other) == ["sample-c"]


def test_pass_rates_leave_out_the_ungraded(report):
    rates = words(section(report, "steps"))
    assert "neighborhoods 25% ordinary 25% ties 25% edges 25% 25%" in rates
    assert "distance_matrix 75% ordinary 75%" in rates


def test_those_who_need_the_lecturer_are_listed(report):
    text = words(section(report, "attention"))
    assert "sample-e ungraded lab1.ipynb" in text
    assert "sample-a review The same student id as sample-b" in text
    assert "why_ties sample-a · sample-b · sample-c why_relative" in text
    assert "Handed nothing in <script> de Wit, Jr. (sample-f)" in text


def test_the_page_has_no_script_and_links_only_to_feedback(report):
    html = report.read_text(encoding="utf-8")
    assert "<script" not in html
    links = set(re.findall(r'(?:src|href)="(?!data:)([^"]*)"', html))
    assert len(links) == 5
    assert all((report.parent / link).is_file() for link in links)


def standing(automatic, written):
    groups = [GroupMark("won", automatic, True), GroupMark("lost", 10 - automatic, False)]
    result = Result("", "", "", [StepMark("step", groups, Feedback("passed", ""))])
    marks = {"step": automatic, "question": written}
    return StudentGrade("", "", "graded", "", {"step": 10, "question": 10}, result, marks=marks)


def test_scores_are_of_the_steps_alone_until_all_is_marked():
    partly = distribution([standing(0, None), standing(3, 10), standing(10, 10)], ["step"])
    assert (partly.title, partly.maximum, partly.median) == ("Marks for the code", 10, 3)
    assert partly.counts == [1, 0, 0, 1, 0, 0, 0, 0, 0, 1]
    fully = distribution([standing(0, 1), standing(3, 10), standing(10, 15)], ["step"])
    assert (fully.title, fully.maximum, fully.mean) == ("Final scores", 20, 13)
    assert fully.counts == [1, 0, 0, 0, 0, 0, 1, 0, 0, 1]


def test_a_class_without_any_score_still_gets_its_reasons(lab, hand_in):
    hand_in(lab, "sample").write_text("{")
    with pytest.raises(UserError, match="lofkit grade lab1"):
        write_report(lab)
    grade(lab)
    write_report(lab)
    text = words(section(lab.course.root / "reports" / "lab1.html", "attention"))
    assert "sample ungraded lab1.ipynb" in text
