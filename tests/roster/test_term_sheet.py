"""`lofkit export` with no lab, and `lofkit status`."""

import pytest

from lofkit.record.database import open_gradebook
from lofkit.record.hand_marks import HandMark, write_hand_marks

from .tiny_course import (
    grade_quickly,
    load_roster,
    lofkit,
    rows,
    take,
    work,
    write_csv,
    write_zip,
)

CANVAS = [
    ["Student", "ID", "Section", "Essay (7)", "Lab 1 (8)", "Lab 2 (9)", "Lab 5 (10)"],
    ["Points Possible", "", "", "10", "7", "140", "70"],
    ["A, Sample", "101", "1", "3", "", "", "2"],
    ["B, Sample", "102", "1", "4", "", "", ""],
]


@pytest.fixture
def three_labs(course):
    load_roster(course, "id,name,lms_user_id\na,Sample A,101\nb,Sample B,102\n")
    take(course.lab("lab1"), {"a.ipynb": 7, "b.ipynb": 14})
    take(course.lab("lab2"), {"a.ipynb": 35})
    take(course.lab("lab3"), {"a.ipynb": 63, "b.ipynb": 28})
    return course


def set_term(course, text):
    path = course.root / "lofkit.toml"
    path.write_text(path.read_text().replace("[term]\n", f"[term]\n{text}\n"))


@pytest.mark.parametrize(
    ("settings", "totals"),
    [
        ("", [105, 42]),
        ("weights = { lab1 = 20, lab2 = 30, lab3 = 50 }", [2 + 15 + 45, 4 + 20]),
        ("weights = { lab1 = 0, lab2 = 10, lab3 = 10, lab4 = 10 }", [14, 4]),
        ("drop_lowest = 1", [98 * 1.5, 42 * 1.5]),
        ("drop_lowest = 1\nweights = { lab1 = 20, lab2 = 30, lab3 = 50 }", [60 / 0.8, 24 / 0.7]),
        ("drop_lowest = 9", [63 * 3, 28 * 3]),
    ],
)
def test_totals(three_labs, settings, totals):
    set_term(three_labs, settings)
    done = lofkit("export")
    assert done.stdout.startswith("student,name,lab1,lab2,lab3,lab4,lab5,total\na,Sample A,7.0,")
    assert [float(row["total"]) for row in rows(done.stdout).values()] == pytest.approx(totals)
    assert "lab2: Missing work counts as 0 (1 student): b" in done.stderr


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("weights = { lab1 = 1 }", "lacks lab2"),
        ("weights = { lab9 = 1 }", "no lab 'lab9'"),
        ("weights = [1, 2]", "for each lab"),
        ("drop_lowest = 0.5", "whole number"),
    ],
)
def test_unclear_settings(course, settings, message):
    for name in ("lab1", "lab2"):
        take(course.lab(name), {"a.ipynb": 1})
    set_term(course, settings)
    assert message in lofkit("export", code=1).stderr


def test_unmarked_or_ungraded_work_is_never_a_zero_or_dropped(three_labs):
    set_term(three_labs, "drop_lowest = 1")
    lab = three_labs.lab("lab4")
    take(lab, {"a.ipynb": work(lab, 1, "Because so"), "b.ipynb": "cut short"})
    done = lofkit("export")
    assert [(row["lab4"], row["total"]) for row in rows(done.stdout).values()] == [("", "")] * 2
    assert "No total for 2 students" in done.stderr
    allowed = rows(lofkit("export", "--allow-unmarked").stdout)
    assert [row["total"] for row in allowed.values()] == ["140.0", ""]


def test_several_labs_go_into_one_sheet_without_other_assignments(three_labs, tmp_path):
    done = lofkit("export", "--into", write_csv(tmp_path / "sheet.csv", CANVAS))
    assert done.stdout.splitlines() == [
        "Student,ID,Section,Lab 1 (8),Lab 2 (9)",
        "Points Possible,,,7,140",
        '"A, Sample",101,1,0.70,70.00',
        '"B, Sample",102,1,1.40,',
    ]
    assert "lab3: The sheet has no column for it" in done.stderr


def test_the_terms_sheet_overwrites_itself_and_no_roster(three_labs, tmp_path):
    for _ in range(2):
        lofkit("export", "-o", "term.csv")
    (tmp_path / "class.csv").write_text("student,name,email\n")
    lofkit("export", "-o", tmp_path / "class.csv", code=1)


def test_following_the_status_finishes_a_lab(course, lab, tmp_path):
    def status():
        return lofkit("status").stdout.partition("lab2")[0]

    load_roster(course, "id,lms_user_id\na,101\nb,102\nc,103\n")
    assert "Next: lofkit import lab1 ZIP" in status()
    files = {"a_101_5001_x.ipynb": work(lab, 1, "Because so"), "b_102_5002_x.ipynb": 2}
    lofkit("import", "lab1", write_zip(lab, files))
    assert "1 missing: c\n  2 to grade: a, b\n  Next: lofkit grade lab1" in status()
    grade_quickly(lab, {"b": "Odd."})
    assert (
        "1 to review: b\n  2 to mark: a, b\n  2 to return: a, b\n  Next: lofkit resolve lab1 b"
        in status()
    )
    lofkit("resolve", "lab1", "b")
    assert "Next: lofkit mark lab1" in status()
    write_hand_marks(lab, [HandMark("a", "why", 3), HandMark("b", "why", 0)])
    assert "Next: lofkit export lab1 --into SHEET" in status()
    lofkit("export", "lab1", "--into", write_csv(tmp_path / "sheet.csv", CANVAS), "-o", "up.csv")
    assert "Next: lofkit feedback lab1" in status()
    lofkit("feedback", "lab1")
    assert "Done." in status()
    write_hand_marks(lab, [HandMark("a", "why", comment="More.")])
    assert "1 to return: a\n  Next: lofkit feedback lab1" in status()


def test_points_changed_in_the_gradebook_are_refused_until_a_build(course, lab):
    take(lab, {"a.ipynb": 5})
    with open_gradebook(course) as book:
        book.update_or_create_grade_cell("check_bit", "lab1", "lab1", max_score=3)
    assert "Run `lofkit build lab1`" in lofkit("export", code=1).stderr
    assert "lab1: The gradebook has other cells or points" in lofkit("status").stdout
    lofkit("build", "lab1")
    assert rows(lofkit("export").stdout)["a"]["total"] == "5.0"
