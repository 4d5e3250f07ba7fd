"""`lofkit export`, the late policy, and stock `nbgrader export`."""

import csv
import io
import shutil
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.pages.feedback import write_feedback
from lofkit.pages.report import write_report
from lofkit.read.work import load_template
from lofkit.record.database import open_gradebook
from lofkit.roster.receipts import Receipt, save_receipts
from lofkit.settings import LatePolicy
from lofkit.term.export import check_destination, export
from lofkit.term.grades import student_grades
from lofkit.term.lateness import DAY, percent_off

NAMES = {"101": "de Wit, Jr.", "102": "=1+1", "103": "<script>", "104": "Sample D"}
CANVAS = """\
Student,ID,SIS Login ID,Section,Lab 10 (70),Lab 1: LOF (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,20.00,(read only)
"de Wit, Jr.",101,sa,007,4,,1.50
=1+1,102,sb,007,,,
<script>,103,sc,007,,,
Sämple D,104,sd,007,,,
"""
MOODLE = """\
ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Zuletzt geändert,Kommentar
Teilnehmer/in101,"de Wit, Jr.",1,Abgegeben,,"10,00",-,"zwei
Zeilen"
Teilnehmer/in104,Sample D,4,Keine Abgabe,,"10,00",-,
"""


def set_grade(lab, student, cell, **values):
    with open_gradebook(lab.course) as book:
        row = book.find_grade(cell, lab.name, lab.name, student)
        for name, value in {"needs_manual_grade": False, **values}.items():
            setattr(row, name, value)
        book.db.commit()


def came_from(lab, platform):
    save_receipts(lab, {s: Receipt(platform, s, s, n, late=s == "102") for s, n in NAMES.items()})


@pytest.fixture(scope="module")
def graded(copy_course, hand_in, tmp_path_factory):
    """101 has full marks, 102 is unmarked, 103 is unreadable, and 104 is missing."""
    lab = copy_course(tmp_path_factory.mktemp("export") / "course").lab("lab1")
    stamp = hand_in(lab, "101").with_name("timestamp.txt")
    stamp.write_text("2027-03-02 13:00:00 UTC")
    hand_in(lab, "102")
    hand_in(lab, "103").write_text("")
    grade(lab)
    with open_gradebook(lab.course) as book:
        book.add_student("104")
    for question in load_template(lab.release).questions:
        set_grade(lab, "101", question, manual_score=student_grades(lab)[0].maxima[question])
    came_from(lab, "Canvas")
    return lab


@pytest.fixture
def lab(graded, tmp_path):
    root = shutil.copytree(graded.course.root, tmp_path / "course")
    return graded.course.open(root).lab("lab1")


def table(lab):
    content, warnings = export(lab, None, False)
    rows = csv.DictReader(io.StringIO(content.decode()))
    return {row["student"]: row for row in rows}, "\n".join(warnings)


def filled(lab, sheet, encoding="utf-8", allow_unmarked=True):
    path = lab.course.root / "sheet.csv"
    path.write_bytes(sheet.encode(encoding))
    content, warnings = export(lab, path, allow_unmarked)
    return content.decode(encoding), "\n".join(warnings)


def test_unreadable_work_has_a_score_once_every_step_is_marked_by_hand(lab):
    def standing():
        return next(each for each in student_grades(lab) if each.id == "103")

    *most, last = load_template(lab.release).steps
    for step in most:
        set_grade(lab, "103", f"check_{step}", manual_score=1)
    assert (standing().status, standing().score) == ("ungraded", None)
    set_grade(lab, "103", f"check_{last}", manual_score=0)
    grade(lab, force=True)
    assert (standing().status, standing().score) == ("graded", len(most))
    write_report(lab), write_feedback(lab)
    assert "marked this by hand" in (lab.feedback("103") / "lab1.html").read_text()


@pytest.mark.parametrize("name", ["gradebook.db", "sheet.csv", "marks.xlsx", "submitted"])
def test_the_export_overwrites_only_an_earlier_export(lab, name):
    root = lab.course.root
    (root / "sheet.csv").write_text(CANVAS)
    (root / "earlier.csv").write_bytes(export(lab, None, False)[0])
    check_destination(root / "earlier.csv", None)
    with pytest.raises(UserError, match=name):
        check_destination(root / name, None)


def test_the_table(lab):
    rows, warnings = table(lab)
    template = load_template(lab.release)
    columns = list(rows["101"])
    assert columns[: 3 + len(template.steps)] == ["student", "status", "score", *template.steps]
    assert columns[-1] == "mistakes"
    assert [row["name"] for row in rows.values()] == [
        "de Wit, Jr.",
        "'=1+1",
        "<script>",
        "",
    ]
    assert rows["101"]["score"] == rows["101"]["max_score"]
    assert [rows["102"][question] for question in template.questions] == ["", ""]
    assert rows["102"]["unmarked"] == " ".join(template.questions)
    assert "still unmarked (1 student): 102" in warnings
    assert (rows["103"]["status"], rows["103"]["score"]) == ("ungraded", "")
    assert (rows["104"]["status"], rows["104"]["score"]) == ("missing", "")


def test_overrides_and_extra_credit_count(lab):
    before = student_grades(lab)[0]
    set_grade(lab, "101", "check_cardinals", manual_score=0.5, extra_credit=0.25)
    after = student_grades(lab)[0]
    assert after.marks["cardinals"] == 0.75
    assert after.score == before.score - before.marks["cardinals"] + 0.75


def test_changed_work_has_no_score_until_it_is_graded(lab, hand_in):
    hand_in(lab, "101", solved=False)
    row = table(lab)[0]["101"]
    assert (row["status"], row["score"], row["cardinals"]) == ("ungraded", "", "")
    assert "run lofkit grade" in row["reason"]


@pytest.mark.parametrize(
    ("seconds", "percent"),
    [(0, 0), (600, 0), (601, 10), (DAY + 600, 10), (DAY + 601, 20), (1e7, 25)],
)
def test_late_policy(seconds, percent):
    assert percent_off(seconds, LatePolicy(10, 10, 25)) == percent


def test_lateness_follows_the_gradebook_and_is_charged_once(lab):
    settings = replace(lab.course.settings, late=LatePolicy(percent_per_day=10))
    strict = replace(lab, course=replace(lab.course, settings=settings))

    def extend(hours):
        with open_gradebook(lab.course) as book:
            book.update_or_create_assignment("lab1", duedate=datetime(2027, 3, 1, 12))
            work = book.find_submission("lab1", "101")
            work.extension, work.notebooks[0].late_submission_penalty = timedelta(hours=hours), 3
            book.db.commit()
        return student_grades(strict)[0].late_penalty, student_grades(lab)[0].late_penalty

    full = student_grades(lab)[0].maximum
    assert extend(0) == (pytest.approx(0.2 * full), 3)
    assert extend(2) == (pytest.approx(0.1 * full), 3)
    assert extend(25) == (0, 0)
    rows, warnings = table(strict)
    assert (rows["102"]["hours_late"], rows["102"]["late_penalty"]) == ("unknown", "0.0")
    assert "Flagged late by Canvas" in warnings
    (lab.submitted("102") / "timestamp.txt").write_text("2027-03-01 14:00:00 +0100")
    rows, warnings = table(strict)
    assert rows["102"]["hours_late"] == "1.0"
    assert float(rows["102"]["late_penalty"]) > 0
    assert "Flagged" not in warnings


def without_lab_10(sheet):
    text = io.StringIO()
    rows = (row[:4] + row[5:] for row in csv.reader(io.StringIO(sheet)))
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_saved(sheet, separator, newline):
    text = io.StringIO()
    rows = csv.reader(io.StringIO(sheet))
    if separator == ";":
        rows = ([c.replace(".", ",") if c[:1].isdigit() else c for c in row] for row in rows)
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("top", "separator", "newline", "encoding"),
    [
        ("", ",", "\n", "utf-8"),
        ("", ";", "\r\n", "utf-8-sig"),
        ("Marks,,\n\n", "\t", "\r\n", "cp1252"),
    ],
)
def test_a_canvas_upload_has_no_grades_but_the_labs(lab, top, separator, newline, encoding):
    partial = student_grades(lab)[1]
    wanted = CANVAS.replace("4,,1.50", "4,20.00,1.50")
    wanted = wanted.replace("sb,007,,", f"sb,007,,{20 * partial.score / partial.maximum:.2f}")
    content, _ = filled(lab, as_saved(top + CANVAS, separator, newline), encoding)
    assert content == as_saved(top + without_lab_10(wanted), separator, newline)


def test_unmarked_answers_stop_a_sheet_unless_the_student_is_excused(lab):
    with pytest.raises(UserError, match=r"unmarked for 1 student: 102.*--allow-unmarked"):
        filled(lab, CANVAS, allow_unmarked=False)
    sheet = CANVAS.replace("sb,007,,", "sb,007,,EX").replace("sc,007,,", "sc,007,,7")
    content, warnings = filled(lab, sheet.replace("4,,1.50", "4,3,1.50"), allow_unmarked=False)
    assert content == without_lab_10(sheet.replace("4,,1.50", "4,20.00,1.50"))
    assert "was replaced (1 student): 101" in warnings
    assert "left so (1 student): 102" in warnings
    assert "grade stands (1 student): 103" in warnings


def test_a_translated_moodle_sheet(lab):
    came_from(lab, "Moodle")
    set_grade(lab, "101", "check_cardinals", extra_credit=5)
    content, warnings = filled(lab, MOODLE, allow_unmarked=False)
    assert content == MOODLE.replace("Abgegeben,,", 'Abgegeben,"10,00",')
    assert "not in the sheet (1 student): 102" in warnings
    assert "Moodle takes no more (1 student): 101" in warnings


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("", "cannot be read as"),
        ("PK\3\4\0", "Save it as CSV"),
        (CANVAS.replace('Jr."', "Jr."), "not valid CSV"),
        (CANVAS.replace("Lab 1:", "Essay"), "no one column"),
        (CANVAS.replace("Lab 10", "lab1 quiz"), "no one column"),
        (CANVAS.replace("20.00", ""), "no clear maximum"),
        (CANVAS.replace("20.00", "1.000"), "no clear maximum"),
        ("Identifier,Grade,Maximum Grade\nP 1,,10\nP 2,,20\n", "found '10 or 20'"),
        (MOODLE, "No student with work"),
        (MOODLE.replace('"10,00"', "gut"), "in points"),
    ],
    ids=lambda value: value[:20],
)
def test_sheets_that_are_refused(graded, sheet, message):
    with pytest.raises(UserError, match=message):
        filled(graded, sheet)


def test_stock_export_leaves_ungraded_work_empty(lab, run):
    with open_gradebook(lab.course) as book:
        book.update_or_create_student("101", last_name="de Wit, Jr.", first_name="=1+1")
    done = run(lab.course.root, "nbgrader", "export")
    rows = list(csv.DictReader(io.StringIO((lab.course.root / "grades.csv").read_text())))
    rows.sort(key=lambda row: row["student_id"])
    assert (rows[0]["last_name"], rows[0]["first_name"]) == ("de Wit, Jr.", "'=1+1")
    scores = [rows[0]["max_score"], str(student_grades(lab)[1].score), "", "0.0"]
    assert [row["score"] for row in rows] == scores
    assert "unmarked written answers" in done.stderr
