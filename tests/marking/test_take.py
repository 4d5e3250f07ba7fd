"""From the markers' files to the gradebook, the feedback and the report."""

import csv
import io
import re
from html import unescape

import pytest

from lofkit.author.build import build
from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.marking.marks import load_records, marks_path
from lofkit.marking.progress import Progress
from lofkit.marking.saved import read_saved
from lofkit.marking.take import take
from lofkit.pages.feedback import write_feedback
from lofkit.pages.marking import take_marks, write_pages
from lofkit.pages.render import page_path
from lofkit.pages.report import write_report
from lofkit.record.hand_marks import HandMark, read_hand_marks, write_hand_marks
from lofkit.term.grades import student_grades


def scores(lab):
    marks = read_hand_marks(lab).items()
    return {int(id[-4:]): x for (id, name), (x, _) in marks if name == "why_ties" and x is not None}


def comment(lab, number):
    return read_hand_marks(lab)[f"sample-{number:04}", "why_ties"][1]


def words(path):
    body = path.read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())


def test_ticks_reach_the_gradebook_the_feedback_and_the_report(graded, saved, as_handed_in):
    ann = saved({1: {"items": [1, 3], "points_added": 0.5, "comment": "'= close"}, 3: []})
    files = [ann, saved({2: [1, 2, 3]}, "bo")]
    assert "Took 4 marks: 3 from ann, 1 from bo." in take_marks(graded, files)
    assert (scores(graded), comment(graded, 1)) == ({1: 2.5, 2: 3, 3: 0, 4: 0}, "= close")
    assert "Took 0 marks.\nTaken before: 4." in take_marks(graded, files)

    write_feedback(graded)
    page = words(page_path(graded, "sample-0001"))
    assert re.findall(r"([✓✗])[^✓✗]+?(\d) of 1", page.partition("Your answer")[2]) == [
        ("✓", "1"), ("✗", "0"), ("✓", "1"), ("✗", "0"),
    ]  # fmt: skip
    assert "Adjusted by your instructor +0.5 Your instructor: = close" in page
    rubric = as_handed_in.rubrics["why_ties"]
    assert not any(item.guidance[:30] in page for item in rubric.items if len(item.guidance) > 30)

    write_report(graded)
    report = words(graded.course.root / "reports/lab1.html")
    assert f"Missed by {rubric.items[3].text} 100%" in report
    assert "Mean, of 4 ann 3 0.83 bo 1 3" in report
    assert "why_ties close to each other sample-0001 · sample-0005" in report


def test_a_differing_mark_stays_until_it_is_overwritten(graded, saved):
    write_hand_marks(graded, [HandMark("sample-0001", "why_ties", 4, "From Formgrader.")])
    take(graded, [saved({2: [1]}, "bo")])
    file = saved({1: {"items": [1], "comment": "Mine."}, 2: [2]})
    first, second = take(graded, [file]).kept
    assert re.match(r"sample-0001, why_ties: ann gives 1 .*the gradebook had 4$", first)
    assert second.endswith("from bo")
    assert scores(graded) == {1: 4, 2: 1}
    assert len(take(graded, [file], overwrite=True).replaced) == 2
    assert (scores(graded), comment(graded, 1)) == ({1: 1, 2: 1}, "From Formgrader.\nMine.")


def test_a_mark_changed_in_formgrader_takes_over(graded, saved):
    take(graded, [file := saved({1: [1]})])
    write_hand_marks(graded, [HandMark("sample-0001", "why_ties", 3)])
    assert Progress(graded).judgment(("sample-0001", "why_ties")) is None
    assert take(graded, [file]).kept
    assert scores(graded) == {1: 3}


def test_a_markers_later_word_counts_in_any_order(graded, saved):
    early = saved({1: {"items": [1], "comment": "First."}})
    late = saved({1: {"items": [1, 2], "comment": "Second."}}, changed=2)
    take(graded, [early])
    assert len(take(graded, [late, early]).replaced) == 1
    assert take(graded, [early]).superseded == 1
    assert (scores(graded), comment(graded, 1)) == ({1: 2}, "Second.")


def test_files_that_disagree_give_no_mark(graded, saved):
    outcome = take(graded, [saved({1: [1], 2: [1]}), saved({1: [2, 3]}, "bo")], overwrite=True)
    assert re.match("sample-0001, why_ties: ann gives 1 .* and bo gives 2", *outcome.disputed)
    assert scores(graded) == {2: 1}


def test_a_passed_answer_waits_for_the_lecturer(graded, saved, read_page):
    ann = saved({5: {"passed": "yes", "comment": "Copied?"}})
    assert "Passed on to you" in take_marks(graded, [ann])
    html, data = read_page(graded, "passed")
    assert "Passed on by ann. Copied?" in html
    assert (scores(graded), comment(graded, 5)) == ({}, "")
    write_pages(graded)
    assert data["answers"][0]["key"] not in read_page(graded)[0]
    take_marks(graded, [saved({5: [1]}, "lecturer", changed=2)])
    assert take(graded, [ann]).superseded == 1
    assert (scores(graded), comment(graded, 5)) == ({5: 1}, "")
    assert not (graded.course.root / "marking/lab1/passed.html").exists()


def test_no_mark_goes_to_an_answer_that_has_changed(graded, saved, hand_in, read_page):
    take(graded, [saved({2: [1]})])
    for student in ("sample-0001", "sample-0002"):
        hand_in(graded, student, why_ties=f"A new answer, number {student[-1]}.")
    with pytest.raises(UserError, match="Run `lofkit grade lab1` first"):
        take(graded, [saved({1: [1]})])
    grade(graded)
    assert len(take(graded, [saved({1: [1], 2: [1, 2], 3: [1]})]).unmatched) == 2
    assert scores(graded) == {2: 1, 3: 1, 4: 1}
    write_pages(graded)
    assert read_page(graded)[0].count("A new answer") == 2
    key = Progress(graded).answer_at["sample-0002", "why_ties"].key
    (replaced,) = take(graded, [saved({2: {"items": [1, 2], "answer": key}}, "bo")]).replaced
    assert replaced.endswith("for an earlier answer")
    assert not any(each.outdated for each in student_grades(graded))


def edit_rubric(lab, old, new):
    text = lab.master.read_text(encoding="utf-8")
    assert old in text
    lab.master.write_text(text.replace(old, new, 1), encoding="utf-8")
    build(lab)


def test_a_changed_rubric_rescores_everyone(graded, saved, as_handed_in, read_page):
    first, second, *_ = (item.id for item in as_handed_in.rubrics["why_ties"].items)
    take(graded, [saved({1: [1, 2, 3, 4], 2: [2], 5: [1]})])
    write_hand_marks(graded, [HandMark("sample-0005", "why_ties", 3)])
    with pytest.raises(UserError, match=f"ticked `{second}`"):
        edit_rubric(graded, f"`{second}` (1)", "`renamed` (1)")
    edit_rubric(graded, "`renamed` (1)", f"`extra` (0) more\n# - `{second}` (0.25)")
    assert scores(graded) == {1: 3.25, 2: 0.25, 5: 3}
    grade(graded)
    take(graded, [saved({1: [1, 2, 3, 4], 3: [1, 2]}, changed=2)])  # from the page as it was
    marks = [each.marks["why_ties"] for each in student_grades(graded)]
    assert marks == [3.25, 0.25, 1.25, 1.25, 3, None]
    write_pages(graded)
    html, data = read_page(graded)
    assert html.count("New in the rubric since then: extra.") == 3
    assert sum(first in (each["start"] or {}).get("earned", ()) for each in data["answers"]) == 2


def respelled(text, separator=",", order=list, head=lambda name: name):
    header, *rows = csv.reader(io.StringIO(text))
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(map(order, [list(map(head, header)), *rows]))
    return out.getvalue()


@pytest.mark.parametrize(
    ("resave", "encoding"),
    [
        (lambda text: respelled(text, ";").replace("-0.5", "-0,5"), "cp1252"),
        (lambda text: respelled(text, "\t").replace("-0.5", "-5.00E-01"), "utf-16"),
        (lambda text: respelled(text, order=reversed, head=str.title), "utf-8"),
        (lambda text: f"My marks\n\n{text},,,\n\n", "utf-8"),
    ],
)
def test_a_spreadsheet_changes_no_mark(saved, as_handed_in, resave, encoding):
    path = saved({1: {"items": [1, 4], "points_added": -0.5, "comment": 'Größe, "so";\nno'}, 2: []})
    before = [(row.key, row.mark) for row in read_saved(path, as_handed_in)]
    path.write_bytes(resave(path.read_text(encoding="utf-8-sig")).encode(encoding))
    assert [(row.key, row.mark) for row in read_saved(path, as_handed_in)] == before


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"earned": "nonesuch"}, "row 2: the rubric of why_ties has no item `nonesuch`"),
        ({"points_added": "nan"}, "points_added is 'nan'"),
        ({"passed": "maybe"}, "Write yes"),
        ({"question": "why_relative"}, "damaged"),
        ({"answer": "k" + 20 * "0"}, "damaged"),
        ({"marker": ""}, "damaged"),
        ({"lab": "lab2"}, "of lab2, not a question of lab1"),
        ({"format": 2}, "newer lofkit"),
    ],
)
def test_a_flawed_row_is_named(saved, as_handed_in, cells, message):
    with pytest.raises(UserError, match=message):
        read_saved(saved({1: cells}), as_handed_in)


def test_a_file_cut_short_never_gives_another_mark(saved, as_handed_in):
    path = saved({1: [1, 2, 3], 2: {"items": [1, 2], "comment": "One, two."}})
    whole, data = read_saved(path, as_handed_in), path.read_bytes()
    refused = 0
    for length in range(0, len(data), 3):
        path.write_bytes(data[:length])
        try:
            assert all(row in whole for row in read_saved(path, as_handed_in))
        except UserError:
            refused += 1
    assert refused > 0.9 * len(data) / 3


def test_one_bad_file_stops_them_all(graded, saved):
    good = saved({1: [1]})
    for bad, message in [
        (saved({2: {"items": [1], "points_added": 4}}, "bo"), "comes to 5"),
        (graded.release / "lab1.ipynb", "not a file of marks"),
    ]:
        with pytest.raises(UserError, match=message):
            take(graded, [good, bad])
    assert not scores(graded)
    assert not marks_path(graded).exists()


def test_lost_ticks_come_back_from_the_files(graded, saved):
    take(graded, [file := saved({1: {"items": [1], "comment": "Once."}})])
    records = load_records(graded)
    marks_path(graded).write_text("{")
    with pytest.raises(UserError, match="delete it and give the markers' files"):
        take(graded, [file])
    marks_path(graded).unlink()
    take(graded, [file])
    assert (load_records(graded), comment(graded, 1)) == (records, "Once.")
