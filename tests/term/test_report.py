"""The lecturer's page."""

import json
import re
import shutil
from html import unescape

import pytest

from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.lofcheck.feedback import Feedback
from lofkit.pages.report import distribution, write_report
from lofkit.record.database import open_gradebook
from lofkit.record.hand_marks import HandMark, write_hand_marks
from lofkit.record.result import GroupMark, Result, StepMark, load_result
from lofkit.suites.extras.samples import personal_answers
from lofkit.term.grades import StudentGrade, student_grades

COUNTS_ITSELF = "def k_distances(distances, k):\n    return np.sort(distances)[:, k - 1]"
INCLUDES_ITSELF = "def neighborhoods(distances, radii):\n    return distances <= radii[:, None]"
RAISES = "def flag_outliers(ards, threshold):\n    raise ValueError('<script>')"
MISSPELLS = "def flag_outliers(ards, threshold):\n    return ards < treshold"


@pytest.fixture(scope="module")
def graded(copy_course, hand_in, tmp_path_factory):
    lab = copy_course(tmp_path_factory.mktemp("report") / "course").lab("lab1")
    same_id = personal_answers(lab, "sample-a")
    hand_in(lab, "sample-a", neighborhoods=INCLUDES_ITSELF, k_distances=COUNTS_ITSELF)
    hand_in(lab, "sample-b", neighborhoods=INCLUDES_ITSELF, flag_outliers=MISSPELLS, **same_id)
    hand_in(lab, "sample-c", by_hand="", flag_outliers=RAISES)
    hand_in(lab, "sample-d", solved=False)
    hand_in(lab, "sample-e").write_text("{")
    with open_gradebook(lab.course) as gradebook:
        gradebook.add_student("sample-f", first_name="<script>", last_name="de Wit, Jr.")
    grade(lab)
    return lab


@pytest.fixture(scope="module")
def report(graded):
    path = graded.course.root / "reports" / "lab1.html"
    assert str(path) in write_report(graded)
    return path


@pytest.fixture
def changing(graded, report, tmp_path):
    return graded.course.open(shutil.copytree(graded.course.root, tmp_path / "copy")).lab("lab1")


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def section(report, id):
    return report.read_text(encoding="utf-8").split(f'<h2 id="{id}">')[1].split("<h2")[0]


def rewritten(lab):
    write_report(lab)
    return lab.course.root / "reports" / "lab1.html"


def trouble(report, start):
    troubles = section(report, "mistakes").split('<details class="trouble">')[1:]
    (found,) = (each for each in troubles if words(each).startswith(start))
    return found


def students_in(html):
    return re.findall(r">(sample-\w)<", html)


def test_everyone_is_counted(report):
    counts = "6 students: 2 graded, 2 graded but to review, 1 ungraded, 1 missing."
    assert counts in words(report.read_text(encoding="utf-8"))


def test_every_lost_mark_has_a_cause_and_the_largest_come_first(graded, report):
    lost = [float(x) for x in re.findall(r'"figure">([\d.]+) mark', section(report, "mistakes"))]
    assert lost == sorted(lost, reverse=True)
    marks = [(g.maxima[part], x) for g in student_grades(graded) for part, x in g.marks.items()]
    assert sum(lost) == 40 + sum(most - mark for most, mark in marks if mark is not None)
    first_screen = section(report, "mistakes").partition("smaller causes")[0]
    assert first_screen.count('class="trouble"') == 5
    assert words(first_screen).startswith("What cost the most marks Handed nothing in 40 marks")


def test_a_mistake_has_its_sentence_counterexample_and_students(graded, report):
    (step,) = (s for s in load_result(graded.result("sample-a")).steps if s.name == "neighborhoods")
    mistake = trouble(report, f"neighborhoods {step.feedback.cause} includes-itself")
    assert "expected" in mistake
    assert "<img" in mistake
    assert students_in(mistake) == ["sample-a", "sample-b"]


def test_those_who_did_not_start_are_named(report):
    assert students_in(trouble(report, "by_hand not started")) == ["sample-c", "sample-d"]
    assert "sample-d 12 parts not started 0 of 40" in words(section(report, "talk"))


def edit_feedback(lab, student, step, **changes):
    data = json.loads(lab.result(student).read_text())
    next(s for s in data["steps"] if s["name"] == step)["feedback"] |= changes
    lab.result(student).write_text(json.dumps(data))


def test_unlike_failures_keep_their_own_message_and_students(changing):
    for student in ("sample-b", "sample-c"):
        edit_feedback(changing, student, "flag_outliers", mistake="", cause="")
    ways = trouble(rewritten(changing), "flag_outliers fails in 2 ways").split('class="way"')[1:]
    assert [students_in(way) for way in ways] == [["sample-b"], ["sample-c"]]
    assert "treshold" in ways[0]
    assert "ValueError: <script>" in words(ways[1])


def test_a_mistake_with_no_sentence_shows_its_message(changing):
    raised = {"mistake": "an-id", "cause": "", "evidence": "Your points lie on a line.\nWhy?"}
    edit_feedback(changing, "sample-c", "flag_outliers", **raised)
    assert trouble(rewritten(changing), "flag_outliers Your points lie on a line. an-id")


def test_pass_rates_leave_out_the_ungraded(report):
    rates = words(section(report, "steps"))
    assert "neighborhoods ordinary 25% ties 25% edges 25% 25%" in rates
    assert "distance_matrix ordinary 75% edges 75% 75%" in rates


def test_rates_causes_and_linked_pages_follow_marks_given_by_hand(changing):
    marks = [HandMark("sample-a", "neighborhoods", 5), HandMark("sample-a", "distance_matrix", 0)]
    write_hand_marks(changing, marks)
    report = rewritten(changing)
    rates = words(section(report, "steps"))
    assert "neighborhoods ordinary 50% ties 50% edges 50% 50%" in rates
    assert "distance_matrix ordinary 50% edges 50% 50%" in rates
    assert students_in(trouble(report, "distance_matrix marked down by hand")) == ["sample-a"]
    assert "neighborhoods 5 of 5" in words((report.parent / "lab1/sample-a.html").read_text())


def test_those_who_need_the_lecturer_are_listed(report):
    text = words(section(report, "attention"))
    assert "sample-e ungraded lab1.ipynb" in text
    assert "sample-a review The same student id as sample-b" in text
    assert "sample-a · sample-b · sample-c why_relative" in words(section(report, "written"))
    assert "Handed nothing in <script> de Wit, Jr. (sample-f)" in words(section(report, "talk"))


def test_the_page_has_no_script_and_links_to_feedback_that_is_not_released(graded, report):
    html = report.read_text(encoding="utf-8")
    assert "<script" not in html
    links = set(re.findall(r'(?:src|href)="(?!data:|#)([^"]*)"', html))
    assert len(links) == 5
    assert all((report.parent / link).is_file() for link in links)
    assert not (graded.course.root / "feedback").exists()


def student_grade(automatic, written):
    groups = [GroupMark("won", automatic, True), GroupMark("lost", 10 - automatic, False)]
    result = Result("", "", "", [StepMark("step", groups, Feedback("passed", ""))])
    marks = {"step": automatic, "question": written}
    return StudentGrade("", "", "graded", "", {"step": 10, "question": 10}, result, marks=marks)


def test_scores_are_of_the_steps_alone_until_all_is_marked():
    partly = distribution(
        [student_grade(0, None), student_grade(3, 10), student_grade(10, 10)], ["step"]
    )
    assert (partly.title, partly.maximum, partly.median) == ("Marks for the code", 10, 3)
    assert partly.counts == [1, 0, 0, 1, 0, 0, 0, 0, 0, 1]
    fully = distribution(
        [student_grade(0, 1), student_grade(3, 10), student_grade(10, 15)], ["step"]
    )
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
