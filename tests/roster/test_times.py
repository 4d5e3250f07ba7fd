"""Times, drafts, extensions and reviews."""

from datetime import datetime

import pytest

from lofkit.errors import UserError
from lofkit.platforms.times import parse_time
from lofkit.record.database import open_gradebook
from lofkit.record.hand_marks import HandMark, write_hand_marks

from .tiny_course import (
    grade_quickly,
    load_roster,
    lofkit,
    on_moodle,
    participant,
    rows,
    scores,
    take,
    worksheet,
    write_csv,
    write_zip,
)

ON_TIME, LATE = "Monday, 1 March 2027, 4:30 PM", "Wednesday, 3 March 2027, 5:00 PM"
FILES = {on_moodle(name, n): 50 for n, name in enumerate("abc", 1)}


def timed_sheet(course):
    people = [
        participant(1, "a", time=ON_TIME),
        participant(2, "b", status="Submitted for grading - 2 days late - Graded", time=LATE),
        participant(3, "c", status="Draft (not submitted)", time=ON_TIME),
    ]
    return worksheet(course, people)


def row(student):
    return rows(lofkit("export", "lab1").stdout)[student]


@pytest.mark.parametrize("has_due_date", [True, False])
def test_moodles_drafts_are_noticed_and_its_lateness_is_charged(course, lab, has_due_date):
    if not has_due_date:
        with open_gradebook(course) as book:
            book.update_or_create_assignment("lab1", duedate=None)
    take(lab, FILES)
    assert "drafts, never submitted" in take(lab, FILES, timed_sheet(course))
    take(lab, FILES)
    assert scores() == {"a": 50, "b": 40, "c": 50}
    assert (row("c")["status"], row("b")["hours_late"]) == ("review", "48.0")
    lofkit("extend", "lab1", "b", "--days", "1")
    assert scores()["b"] == 45
    lofkit("extend", "lab1", "b", "--until", "2027-03-03")
    assert scores()["b"] == 50


def test_a_computer_in_another_zone_charges_nobody_whom_moodle_has_on_time(course, lab, set_zone):
    set_zone("EST5")
    take(lab, FILES, timed_sheet(course))
    assert scores() == {"a": 50, "b": 40, "c": 50}
    assert "disagree on lateness" in lofkit("export", "lab1").stderr


def test_a_translated_worksheet(course, lab):
    header = "ID|Vollständiger Name|E-Mail-Adresse|Status|Gruppe|Bewertung|Bestwertung|"
    header += (
        "Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)"
    )
    line = "Teilnehmer/in{0}|Probe {0}|{0}@example.edu|Entwurf (nicht abgegeben)|Team Ä||"
    line += "1,0000E+02|Ja|Dienstag, 2. März 2027, 09:15|-"
    table = [text.split("|") for text in (header, line.format(1), line.format(2))]
    sheet = write_csv(course.root.parent / "sheet.csv", table)
    take(lab, {on_moodle("Team Ä", 1): 35}, sheet)
    assert scores() == {"probe_1": 31.5, "probe_2": 31.5}
    assert row("probe_1")["status"] == "review"
    assert lofkit("export", "--into", sheet).stdout.count('"45,00"') == 2


def test_a_maximum_in_scientific_notation(course, lab):
    take(lab, {on_moodle("a", 1): 35})
    sheet = worksheet(course, [participant(1, "a")])
    sheet.write_text(sheet.read_text().replace("70.00", "1.0000E+02"))
    assert ",50.00,1.0000E+02," in lofkit("export", "lab1", "--into", sheet).stdout


@pytest.mark.parametrize(
    ("person", "message"),
    [
        (participant(9, "a"), "same assignment"),
        (participant(1, "a", time="3/2/2027 9:15"), "row 2"),
    ],
)
def test_an_unclear_worksheet_imports_nothing(course, lab, person, message):
    arguments = "import", "lab1", write_zip(lab, FILES), "--sheet", worksheet(course, [person])
    assert message in lofkit(*arguments, code=1).stderr
    assert not lab.students()


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-02 09:15",
        "2027-03-02T09:15:00",
        "2.3.2027 9:15",
        "Tuesday, 2 March 2027, 9:15 AM",
        "March 2, 2027 at 9:15am",
        "mardi 2 mars 2027, 09:15",
        "martes, 2 de marzo de 2027, 09:15",
        "dinsdag, 2 maart 2027, 09:15",
    ],
)
def test_spellings_of_a_time(text):
    assert parse_time(text) == datetime(2027, 3, 2, 9, 15)


@pytest.mark.parametrize(
    "text", ["3/2/2027 9:15", "2027-03-02", "09:15", "soon", "2027-13-02 09:15"]
)
def test_times_that_are_refused(text):
    with pytest.raises(UserError, match="Write it like"):
        parse_time(text)


@pytest.mark.parametrize("platform", ["Blackboard", "Moodle", "Canvas"])
def test_mail_that_replaces_a_timed_attempt_has_no_time(course, lab, platform):
    load_roster(course, "id,name,lms_user_id\nb,b,102\n")
    if platform == "Moodle":
        take(lab, {on_moodle("b", 2): 50}, timed_sheet(course))
    elif platform == "Canvas":
        take(lab, {"b_LATE_102_5001_lab1.ipynb": 50})
        lofkit("time", "lab1", "b", "2027-03-03 17:00")
    else:
        take(lab, {"Lab_b_attempt_2027-03-03-17-00-00_lab1.ipynb": 50})
    assert scores() == {"b": 40}
    assert "the new attempt has no time" in take(lab, {"b.ipynb": 60}, day=9)
    assert (row("b")["score"], row("b")["hours_late"]) == ("60.0", "")
    assert "late policy was not applied" in lofkit("export", "lab1").stderr
    lofkit("time", "lab1", "b", "2027-03-02", "10:00", "+01:00")
    assert (row("b")["score"], row("b")["hours_late"]) == ("54.0", "16.0")


def test_a_time_given_by_hand_outlasts_the_worksheet(course, lab):
    take(lab, FILES, timed_sheet(course))
    lofkit("time", "lab1", "b", "2027-03-01 12:00")
    take(lab, FILES, timed_sheet(course))
    assert scores()["b"] == 50


@pytest.mark.parametrize("has_roster", [True, False])
def test_an_extension_before_the_work_is_in(course, lab, has_roster):
    if has_roster:
        load_roster(course, "id,email\nanna,anna@example.edu\n")
        assert "Did you mean anna" in lofkit("extend", "lab1", "ana", "--days", "1", code=1).stderr
    assert "until 2027-03-03 17:00 UTC" in lofkit("extend", "lab1", "Anna", "--days", "2").stdout
    take(lab, {"Lab_anna_attempt_2027-03-04-09-00-00_lab1.ipynb": 50})
    assert scores() == {"anna": 45}
    lofkit("extend", "lab1", "anna", "--days", "0")
    assert scores() == {"anna": 35}


@pytest.mark.parametrize(
    "options", ["", "--days=-1", "--days nan", "--until 2026-03-05", "--days 1 --until 2027-04-01"]
)
def test_extensions_that_are_refused(course, options):
    lofkit("extend", "lab1", "a", *options.split(), code=1)
    assert not (course.root / "decisions").exists()


def set_flag(lab, student, value):
    with open_gradebook(lab.course) as book:
        book.find_submission_notebook("lab1", "lab1", student).flagged = value
        book.db.commit()


@pytest.mark.parametrize("how", ["resolve", "unflag"])
def test_a_review_ends_until_the_work_or_the_reason_changes(course, lab, how):
    def end(reason):
        grade_quickly(lab, {"a": reason})
        assert row("a")["status"] == "review"
        if how == "resolve":
            lofkit("resolve", "lab1", "A", "-m", "Spoke to them")
            assert "Spoke to them" in row("a")["reason"]
        else:
            set_flag(lab, "a", False)
        assert row("a")["status"] == "graded"
        assert grade_quickly(lab, {"a": reason}) == {"a": ""}
        assert row("a")["status"] == "graded"

    take(lab, {"a.ipynb": 1})
    end("Odd.")
    end("Odder.")
    lofkit("import", "lab1", write_zip(lab, {"a.ipynb": 2}, day=2))
    end("Odder.")
    set_flag(lab, "a", True)
    assert row("a")["status"] == "review"


def test_a_draft_is_flagged_in_formgrader_and_ends_there(course, lab):
    take(lab, FILES, timed_sheet(course))
    with open_gradebook(course) as book:
        assert book.find_submission_notebook("lab1", "lab1", "c").flagged
    set_flag(lab, "c", False)
    assert row("c")["status"] == "graded"


def test_work_marked_wholly_by_hand_is_graded_everywhere(course, lab):
    take(lab, {"a/scan.pdf": "a scan", "b/lab1.ipynb": 1})
    assert "no score" in lofkit("resolve", "lab1", "b", "a", code=1).stderr
    write_hand_marks(lab, [HandMark("a", "bit", 40), HandMark("a", "why", 2)])
    assert grade_quickly(lab) == {"a": "", "b": ""}
    assert (row("a")["status"], rows(lofkit("export").stdout)["a"]["total"]) == ("graded", "42.0")
    lofkit("feedback", "lab1")
    page = (lab.feedback("a") / "lab1.html").read_text()
    assert "42 of 70" in page
    assert "no score" not in page
    assert lofkit("status", "lab1").stdout.endswith("Done.\n")
    take(lab, {"a/scan.pdf": "another scan"}, day=2)
    assert "1 to mark: a" in lofkit("status").stdout
