"""Students' pages, and the zip that goes back to the platform."""

import base64
import contextlib
import json
import re
import shutil
import zipfile
from datetime import datetime
from html import unescape

import nbformat
import pytest
from click.testing import CliRunner

from lofkit.cli import main
from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.pages.feedback import write_feedback
from lofkit.pages.render import page_path
from lofkit.platforms.importing import import_download
from lofkit.record.database import open_gradebook
from lofkit.record.result import load_result
from lofkit.suites.extras.samples import personal_answers

INCLUDES_ITSELF = "def neighborhoods(distances, radii):\n    return distances <= radii[:, None]"
SCRIPT = "<script>alert(1)</script>"
PICTURE = "data:image/png;base64," + base64.b64encode(b"\x89PNG").decode()
RICH = f"It is **exactly** $\\frac{{2}}{{3}}$.\n\n![my sketch]({PICTURE})"


@pytest.fixture(scope="module")
def graded_root(copy_course, hand_in, tmp_path_factory):
    lab = copy_course(tmp_path_factory.mktemp("feedback") / "course").lab("lab1")
    same_id = personal_answers(lab, "s1234567")
    hand_in(lab, "sample-right", **same_id)
    hand_in(lab, "sample-wrong", neighborhoods=INCLUDES_ITSELF, why_ties=RICH, **same_id)
    raises = f"def flag_outliers(ards, threshold):\n    raise ValueError({SCRIPT!r})"
    hand_in(lab, "sample-markup", flag_outliers=raises, why_ties=SCRIPT)
    hand_in(lab, "sample-pdf").rename(lab.submitted("sample-pdf") / "lab1.pdf").write_text("%PDF")
    grade(lab)
    return lab.course.root


@pytest.fixture
def graded(graded_root, built_course, tmp_path):
    return built_course.open(shutil.copytree(graded_root, tmp_path / "graded")).lab("lab1")


def page(lab, student):
    return page_path(lab, student).read_text(encoding="utf-8")


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html.partition("<body>")[2])).split())


def mark_by_hand(lab, student, comment=None, **marks):
    with open_gradebook(lab.course) as gradebook:
        for cell, mark in marks.items():
            row = gradebook.find_grade(cell, "lab1", "lab1", student)
            row.manual_score, row.needs_manual_grade = mark, False
        gradebook.find_comment("why_ties", "lab1", "lab1", student).manual_comment = comment
        gradebook.db.commit()


def test_a_page_has_marks_diagnosis_counterexample_and_code(graded):
    write_feedback(graded)
    text, result = words(page(graded, "sample-wrong")), load_result(graded.result("sample-wrong"))
    (step,) = (step for step in result.steps if step.name == "neighborhoods")
    assert step.feedback.mistake == "includes-itself"
    assert " ".join(step.feedback.text().split("\n")[-1].split()) in text
    assert " ".join(step.feedback.evidence.split()) in text
    assert f"✗ ties 0/{step.groups[1].points:g}" in text
    assert "return distances <= radii[:, None]" in text
    assert "Your plot" in text
    assert "Question 1" in text


def test_prompts_answers_and_comments_are_rendered(graded):
    mark_by_hand(graded, "sample-wrong", "Check *this*: $x^2$")
    write_feedback(graded)
    html = page(graded, "sample-wrong")
    assert "<strong>exactly</strong>" in html
    assert "<mfrac><mn>2</mn><mn>3</mn></mfrac>" in html
    assert f'<img src="{PICTURE}"' in html
    assert "<em>this</em>" in html
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in html
    assert not re.search(r"\$|\*\*|!\[", words(html))


def test_the_question_is_shown_as_the_student_saw_it(graded):
    path = graded.result("sample-wrong")
    old = {"old_prompts": {"why_ties": f"The *old* words. ![Arrows]({PICTURE})"}}
    path.write_text(json.dumps(json.loads(path.read_text()) | old))
    write_feedback(graded, ["sample-wrong"])
    assert f'The <em>old</em> words. <img src="{PICTURE}"' in page(graded, "sample-wrong")
    assert "Question 1" not in page(graded, "sample-wrong")
    assert not page_path(graded, "sample-right").exists()


def test_a_page_needs_no_other_file(graded):
    write_feedback(graded)
    targets = re.findall(r'(?:src|href)="([^"]*)"', page(graded, "sample-wrong"))
    assert any(target.startswith("data:image") for target in targets)
    assert all(target.startswith(("data:", "#")) for target in targets)


def test_an_unmarked_answer_is_not_a_zero(graded):
    assert "not marked yet" in write_feedback(graded)
    text = words(page(graded, "sample-right"))
    assert "32 of 32 so far. Written answers worth 8 more points are not marked yet." in text
    assert "Question 1 why_ties not marked yet" in text
    assert not re.search(r" 0 of \d", text)


def test_manual_marks_and_comments_show(graded):
    mark_by_hand(graded, "sample-wrong", "See me.", why_ties=0, why_relative=2.5)
    mark_by_hand(graded, "sample-wrong", "See me.", check_neighborhoods=1)
    write_feedback(graded)
    text = words(page(graded, "sample-wrong"))
    assert f"{load_result(graded.result('sample-wrong')).score + 3.5:g} of 40" in text
    assert "why_ties 0 of 4" in text
    assert "Your instructor: See me." in text
    assert text.count("Your instructor changed this mark. The automatic mark was 0.") == 1
    assert "not marked" not in text


def test_a_late_penalty_is_explained(graded):
    settings = graded.course.root / "lofkit.toml"
    settings.write_text(settings.read_text() + "percent_per_day = 25\n")
    with open_gradebook(graded.course) as gradebook:
        gradebook.update_or_create_assignment("lab1", duedate=datetime(2027, 3, 1))
    (graded.submitted("sample-right") / "timestamp.txt").write_text("2027-03-01 09:00:00 UTC")
    write_feedback(graded.course.open(graded.course.root).lab("lab1"))
    text = words(page(graded, "sample-right"))
    assert "24 of 32" in text
    assert "This came in 9 hours late. Each day or part of a day costs 25%" in text
    assert "You earned 32, less a penalty of 8." in text


def test_text_from_people_stays_text(graded):
    mark_by_hand(graded, "sample-markup", SCRIPT)
    with open_gradebook(graded.course) as gradebook:
        gradebook.update_or_create_student("sample-markup", first_name=SCRIPT)
    write_feedback(graded)
    html = page(graded, "sample-markup")
    assert "<script" not in html
    for before in ("feedback for ", "ValueError: ", "Your instructor: "):
        assert before + SCRIPT in words(html)


def test_a_page_names_no_classmate(graded):
    assert "sample-right" in load_result(graded.result("sample-wrong")).reason
    write_feedback(graded)
    assert "sample-right" not in page(graded, "sample-wrong")


def test_unreadable_work_gets_its_reason_and_no_score(graded):
    write_feedback(graded)
    text = words(page(graded, "sample-pdf"))
    assert "Not graded" in text
    assert "lab1.pdf is not a notebook" in text
    assert not re.search(r"\d of \d", text)


def test_the_details_of_our_fault_are_withheld(graded):
    path = graded.result("sample-pdf")
    fault = {"fault": True, "notes": ["expected 1.75 on a hidden case"]}
    path.write_text(json.dumps(json.loads(path.read_text()) | fault))
    write_feedback(graded)
    assert "not your fault" in page(graded, "sample-pdf")
    assert "hidden case" not in page(graded, "sample-pdf")


def test_a_page_for_replaced_work_is_withdrawn(graded, hand_in):
    write_feedback(graded)
    hand_in(graded, "sample-wrong")
    assert "No page for 1 student: run `lofkit grade lab1`" in write_feedback(graded)
    assert not page_path(graded, "sample-wrong").exists()
    with zipfile.ZipFile(graded.course.root / "feedback" / "lab1.zip") as archive:
        assert archive.namelist() == ["sample-markup.html", "sample-pdf.html", "sample-right.html"]


def test_feedback_before_grading_is_refused(lab, hand_in):
    hand_in(lab, "sample")
    with pytest.raises(UserError, match="lofkit grade lab1"):
        write_feedback(lab)


def returned(lab, tmp_path, entries):
    """The feedback zip's files, for a download with these entries."""
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for entry in entries:
            archive.write(lab.release / f"lab1.{entry.rpartition('.')[2]}", entry)
    import_download(lab, tmp_path / "download.zip")
    grade(lab)
    write_feedback(lab)
    with zipfile.ZipFile(lab.course.root / "feedback" / "lab1.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_moodle_gets_its_own_folders_back(lab, tmp_path):
    folders = ["Sample Öne_71_assignsubmission_file", "Sample Two_72_assignsubmission_file_"]
    files = returned(lab, tmp_path, [f"{folder}/lab1.ipynb" for folder in folders])
    assert set(files) == {f"{folder}/lab1-feedback.html" for folder in folders}
    assert "feedback for Sample Öne" in files[f"{folders[0]}/lab1-feedback.html"]


def test_those_whom_the_upload_misses_are_named(lab, tmp_path, hand_in):
    roster = tmp_path / "roster.csv"
    roster.write_text("id,name,group\ns1,Sample One,A\ns2,Sample Two,A\ns3,Sample Three,\n")
    with contextlib.chdir(lab.course.root):
        assert CliRunner().invoke(main, ["roster", str(roster)]).exit_code == 0
    hand_in(lab, "s3")
    folder = "Sample One_71_assignsubmission_file"
    files = returned(lab, tmp_path, [f"{folder}/lab1.ipynb"])
    assert set(files) == {f"{folder}/lab1-feedback.html", "s2.html", "s3.html"}
    assert "feedback for A" in files["s2.html"]
    assert "not in the platform's download: s2, s3." in write_feedback(lab)


def test_canvas_gets_its_own_names_back_on_files_that_open(lab, tmp_path):
    notebook, script = "sampleone_71_901_lab1.ipynb", "sampletwo_LATE_72_902_lab1.py"
    files = returned(lab, tmp_path, [notebook, script])
    assert sorted(files) == [notebook, script]
    opened = nbformat.reads(files[notebook], as_version=4)
    nbformat.validate(opened)
    assert "feedback for sampleone" in opened.cells[0].outputs[0].data["text/html"]
    assert "rename the file to feedback.html" in files[script][:200]
    with pytest.raises(UserError, match="is feedback that lofkit wrote"):
        import_download(lab, lab.course.root / "feedback" / "lab1.zip")
