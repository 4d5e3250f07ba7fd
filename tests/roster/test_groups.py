"""One submission, and every member gets its marks."""

import pytest

from lofkit.roster.submissions import known_ids

from .tiny_course import (
    filled,
    load_roster,
    lofkit,
    on_moodle,
    participant,
    scores,
    take,
    worksheet,
)

PAIRS = "id,name,email,lms_user_id,group\n" + "".join(
    f"{id},Sample {id.upper()},{id}@example.edu,{101 + n},Team {'AB'[n // 2]}\n"
    for n, id in enumerate("abcd")
)
MOODLE = {on_moodle("Team A", 3): 10, on_moodle("Team B", 1): 20}


def team_sheet(course, start=1):
    return worksheet(
        course,
        [
            participant(
                start + n, f"Sample {id.upper()}", f"{id}@example.edu", f"Team {'AB'[n // 2]}"
            )
            for n, id in enumerate("abcd")
        ],
    )


@pytest.mark.parametrize("has_roster", [False, True])
@pytest.mark.parametrize("has_sheet", [False, True])
def test_a_moodle_groups_number_is_nobodys_participant_id(course, lab, has_roster, has_sheet):
    if has_roster:
        load_roster(course, PAIRS)
    sheet = team_sheet(course)
    take(lab, MOODLE, sheet if has_sheet else None)
    assert filled(sheet, "lab1") == {"1": "10.00", "2": "10.00", "3": "20.00", "4": "20.00"}
    assert len(lab.students()) == 2
    if has_roster or has_sheet:
        assert list(scores().values()) == [10, 10, 20, 20]


def test_a_group_never_lands_in_a_sheet_without_groups(course, lab):
    take(lab, MOODLE)
    sheet = worksheet(course, [participant(n, f"Sample {n}") for n in (1, 2, 3)])
    assert "No student with work" in lofkit("export", "lab1", "--into", sheet, code=1).stderr


def test_a_student_who_changed_their_name_keeps_their_row(course, lab):
    take(lab, {on_moodle(name, n): n for n, name in enumerate("abc", 1)})
    sheet = worksheet(course, [participant(n, name) for n, name in enumerate("abz", 1)])
    assert filled(sheet, "lab1") == {"1": "1.00", "2": "2.00", "3": "3.00"}


def test_groups_whose_names_differ_in_punctuation_alone(course, lab):
    load_roster(course, "id,group\na,Team 1.1\nb,Team 11\n")
    take(lab, {on_moodle("Team 1.1", 1): 1, on_moodle("Team 11", 2): 2})
    assert scores() == {"a": 1, "b": 2}


def test_another_assignments_worksheet_is_refused(course, lab):
    load_roster(course, PAIRS)
    take(lab, MOODLE, team_sheet(course))
    other = team_sheet(course, start=21)
    assert "No student with work" in lofkit("export", "lab1", "--into", other, code=1).stderr
    assert "none of the labs" in lofkit("export", "--into", other, code=1).stderr


def test_moodles_default_group(course, lab):
    sheet = worksheet(course, [participant(1, "Sample A", "a@example.edu", "Default group")])
    take(lab, {"Default group_assignsubmission_file/lab1.ipynb": 5}, sheet)
    assert scores() == {"sample_a": 5}


def test_either_member_hands_in_for_the_group(course, lab):
    load_roster(course, PAIRS)
    take(lab, {"teama_101_5001_lab1.ipynb": 10})
    assert scores() == {"a": 10, "b": 10, "c": "missing", "d": "missing"}
    assert known_ids(lab)["a"] >= {"a", "b", "102"}
    assert "1 replaced" in take(lab, {"teama_102_5002_lab1.ipynb": 11})
    assert "1 older" in take(lab, {"teama_101_5001_lab1.ipynb": 10})
    assert "1 replaced" in take(lab, {"A.ipynb": 20})
    lofkit("time", "lab1", "b", "2027-03-03 09:00")
    lofkit("extend", "lab1", "b", "--days", "1")
    assert scores() == {"a": 18, "b": 18, "c": "missing", "d": "missing"}


def test_members_who_both_hand_in_keep_their_own_and_are_reviewed(course, lab):
    load_roster(course, PAIRS)
    take(lab, {"a.ipynb": 1, "b.ipynb": 2})
    assert (scores()["a"], scores()["b"]) == (1, 2)
    assert "a: The group Team A also handed in b" in lofkit("status", "lab1").stdout


def test_new_groups_leave_earlier_labs_alone(course, lab):
    load_roster(course, PAIRS)
    take(lab, {"a.ipynb": 1, "c.ipynb": 3})
    swapped = PAIRS.replace("102,Team A", "102,Team B").replace("104,Team B", "104,Team A")
    assert "--regroup lab1" in load_roster(course, swapped)
    load_roster(course, swapped)
    take(course.lab("lab2"), {"a.ipynb": 1, "c.ipynb": 3})
    assert scores() == {"a": 1, "b": 1, "c": 3, "d": 3}
    assert scores("lab2") == {"a": 1, "b": 3, "c": 3, "d": 1}
    load_roster(course, swapped, "--regroup", "lab1")
    assert scores() == scores("lab2")


def test_an_individual_lab(course, lab):
    settings = course.root / "lofkit.toml"
    settings.write_text(settings.read_text().replace("[term]\n", '[term]\nindividual = ["lab1"]\n'))
    load_roster(course, PAIRS)
    take(lab, {"a.ipynb": 1})
    assert scores()["b"] == "missing"


def test_every_member_gets_a_page(course, lab):
    load_roster(course, PAIRS)
    take(lab, MOODLE, team_sheet(course))
    lofkit("feedback", "lab1")
    for id, score in zip("abcd", (10, 10, 20, 20), strict=True):
        assert f"{score} of 70" in (lab.feedback(id) / "lab1.html").read_text()
