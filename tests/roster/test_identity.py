"""One student is one row, however a platform names them, and nobody is guessed."""

import os
import random

import pytest

from lofkit.record.database import open_gradebook
from lofkit.record.hand_marks import HandMark, write_hand_marks
from lofkit.roster.submissions import known_ids

from .tiny_course import (
    filled,
    grade_quickly,
    load_roster,
    lofkit,
    on_moodle,
    participant,
    rows,
    scores,
    take,
    work,
    worksheet,
    write_zip,
)

TWELVE = "id,name,lms_user_id\n" + "".join(f"s{n},Sample {n},{100 + n}\n" for n in range(12))
CANVAS = {f"sample{n}_{100 + n}_{5000 + n}_lab1.ipynb": n for n in range(11)}
ELEVEN_SCORES = {f"s{n}": n for n in range(11)} | {"s11": "missing"}
NAMESAKES = "id,name,email\na,Sam Sample,a@example.edu\nb,Sam Sample,b@example.edu\n"


def formgrader_names(course):
    with open_gradebook(course) as book:
        return sorted(f"{student.first_name} {student.last_name}" for student in book.students)


def test_a_roster_of_12_and_a_canvas_zip_from_11(course, lab):
    load_roster(course, TWELVE)
    take(lab, CANVAS)
    assert scores() == ELEVEN_SCORES
    assert len(formgrader_names(course)) == 12


@pytest.mark.parametrize("is_late", [False, True])
def test_nbgraders_own_table_is_a_roster(course, lab, is_late):
    if is_late:
        take(lab, CANVAS)
    with open_gradebook(course) as book:
        for n in range(12):
            book.add_student(f"s{n}", lms_user_id=str(100 + n))
    take(lab, CANVAS)
    assert scores() == ELEVEN_SCORES


def test_a_late_roster_joins_the_rows_with_their_marks(course, lab):
    take(lab, CANVAS)
    write_hand_marks(lab, [HandMark("103", "why", 5, "Good.")])
    lofkit("time", "lab1", "104", "2027-03-02 09:00")
    lofkit("extend", "lab1", "104", "--days", "1")
    load_roster(course, TWELVE)
    assert scores() == ELEVEN_SCORES | {"s3": 8}
    take(course.lab("lab2"), {"sample3_103_6000_lab2.ipynb": 9})
    assert formgrader_names(course) == sorted(f"Sample {n}" for n in range(12))
    assert rows(lofkit("export").stdout)["s3"]["total"] == "17.0"


def test_a_wrong_roster_is_undone_by_the_right_one(course, lab):
    load_roster(course, "id,lms_user_id\na,102\nb,101\n")
    take(lab, {"x_101_5001_lab1.ipynb": 1, "y_102_5002_lab1.ipynb": 2})
    load_roster(course, "id,lms_user_id\na,101\nb,102\n")
    assert scores() == {"a": 1, "b": 2}
    take(lab, {"a.ipynb": 3})
    assert scores() == {"a": 3, "b": 2}


@pytest.mark.parametrize(
    "name",
    [
        "dewitanna_101_5001_lab1.ipynb",
        on_moodle("Anna de Wit", 7),
        on_moodle("DE WIT Ánna", 7),
        "Lab_1_awit_attempt_2027-03-01-08-00-00_lab1.ipynb",
        "Lab 1_AWIT_poging_2027-03-01-08-00-00_lab1.ipynb",
        "AWit.ipynb",
        "Anna@Example.edu.ipynb",
        "101/lab1.ipynb",
        "Anna de Wit.ipynb",
    ],
)
def test_every_way_of_naming_a_student(course, lab, name):
    load_roster(course, 'id,name,email,lms_user_id\nawit,"de Wit, Anna",anna@example.edu,101\nb\n')
    assert "lofkit match" not in take(lab, {name: 5})
    assert scores() == {"awit": 5, "b": "missing"}
    assert known_ids(lab)["awit"] >= {"awit", "101", "anna@example.edu"}


def test_an_id_that_is_another_students_by_chance(course, lab):
    load_roster(course, "id,name,lms_user_id\n101,Sample A,102\n102,Sample B,103\n")
    said = take(lab, {"a_102_5001_lab1.ipynb": 1, "stranger_101_5002_lab1.ipynb": 2})
    assert scores() == {"101": 1, "102": "missing", "101_canvas": 2}
    assert "lofkit match 101_canvas ID" in said
    assert list(known_ids(lab)) == ["101"]


@pytest.mark.parametrize("roster", [NAMESAKES, None])
def test_moodle_namesakes_over_two_labs(course, roster):
    if roster:
        load_roster(course, roster)
    for name, numbers in (("lab1", (1, 2)), ("lab2", (22, 21))):
        people = [
            participant(n, "Sam Sample", f"{who}@example.edu")
            for n, who in zip(numbers, "ab", strict=True)
        ]
        take(
            course.lab(name),
            {on_moodle("Sam Sample", n): n for n in numbers},
            worksheet(course, people),
        )
    term = rows(lofkit("export").stdout).values()
    assert sorted(row["total"] for row in term) == ["23.0", "23.0"]
    assert {(row["lab1"], row["lab2"]) for row in term} == {("1.0", "22.0"), ("2.0", "21.0")}


def test_namesakes_without_a_worksheet_are_listed_and_the_remedies_work(course, lab):
    load_roster(course, NAMESAKES)
    files = {on_moodle("Sam Sample", n): n for n in (1, 2)}
    assert "sam_sample_1 ('Sam Sample') may be a, b" in take(lab, files)
    assert scores() == {"a": "missing", "b": "missing", "sam_sample_1": 1, "sam_sample_2": 2}
    lofkit("match", "sam_sample_1", "b")
    assert scores() == {"a": "missing", "b": 1, "sam_sample_2": 2}
    lofkit("match", "sam_sample_1", "sam_sample_1")
    people = [
        participant(1, "Sam Sample", "a@example.edu"),
        participant(2, "Sam Sample", "b@example.edu"),
    ]
    take(lab, files, worksheet(course, people))
    assert scores() == {"a": 1, "b": 2}
    assert "correct the roster" in lofkit("match", "a", "b", code=1).stderr


def test_a_match_for_one_namesake_does_not_catch_the_other_in_the_next_lab(course, lab):
    load_roster(course, NAMESAKES)
    take(lab, {on_moodle("Sam Sample", 1): 1})
    lofkit("match", "sam_sample_1", "a")
    take(course.lab("lab2"), {on_moodle("Sam Sample", 22): 2})
    assert scores("lab2") == {"a": "missing", "b": "missing", "sam_sample_22": 2}


def test_namesakes_are_joined_by_hand_without_a_roster(course, lab):
    assert "lofkit match" in take(lab, {on_moodle("Sam Sample", n): n for n in (1, 2)})
    take(course.lab("lab2"), {on_moodle("Sam Sample", n): n for n in (21, 22)})
    lofkit("match", "sam_sample_21", "sam_sample_2")
    lofkit("match", "sam_sample_22", "sam_sample_1")
    done = lofkit("export")
    assert [row["total"] for row in rows(done.stdout).values()] == ["23.0", "23.0"]
    assert "namesake" not in done.stderr


def test_a_namesake_who_is_not_on_the_roster_takes_nobodys_row(course, lab):
    load_roster(course, "id,name\na,Sam Sample\n")
    take(lab, {on_moodle("Sam Sample", n): n for n in (1, 2)})
    assert scores()["a"] == "missing"


def test_a_match_by_name_outlasts_a_namesake_who_joins_later(course, lab):
    load_roster(course, "id,name\na,Sam Sample\n")
    take(lab, {on_moodle("Sam Sample", 1): 1})
    load_roster(course, NAMESAKES)
    assert scores() == {"a": 1, "b": "missing"}


def test_mail_in_another_letter_case_is_the_same_student(course, lab):
    take(lab, {"anna.ipynb": 1})
    assert "1 replaced: anna" in take(lab, {"Anna.ipynb": 2}, day=2)
    take(course.lab("lab2"), {"ANNA.ipynb": 3})
    assert scores() == {"anna": 2}
    assert scores("lab2") == {"anna": 3}


def test_two_folders_of_one_student_have_no_score_until_one_goes(course, lab, tmp_path):
    take(lab, {"sample0_100_5000_lab1.ipynb": 1})
    take(lab, {"s0.ipynb": 2})
    load_roster(course, TWELVE)
    assert scores()["s0"] == "ungraded"
    assert "submitted/100/lab1 and submitted/s0/lab1" in lofkit("status", "lab1").stdout
    lab.submitted("100").rename(tmp_path / "away")
    assert scores()["s0"] == 2


def test_blackboard_in_dutch(course, lab):
    take(lab, {f"Lab_1_{n}_poging_2027-03-01-16-30-00_lab1.ipynb": n - 120 for n in (123, 124)})
    assert scores() == {"123": 3, "124": 4}
    assert (lab.submitted("123") / "timestamp.txt").read_text() == "2027-03-01 16:30:00 UTC"


@pytest.mark.parametrize("numbers", [("01", "01", "01"), ("01", "02", "03"), ("11", "12", "13")])
def test_files_that_only_look_like_canvas(course, lab, numbers):
    names = [
        f"{who}_2027_{n}_lab1" for who, n in zip(("smith", "jones", "lee"), numbers, strict=True)
    ]
    take(lab, {f"{name}.ipynb": points for points, name in enumerate(names)})
    assert scores() == {name: points for points, name in enumerate(names)}


def test_a_non_ascii_id_under_an_ascii_locale(course, lab, run):
    take(lab, {"jörg.ipynb": 1})
    ascii = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    download = write_zip(lab, {"Jörg.ipynb": 1, "样本.ipynb": 2})
    assert (
        "1 unchanged: jörg"
        in run(course.root, "lofkit", "import", "lab1", download, env=ascii).stdout
    )
    assert lab.students() == ["jörg", "样本"]


def test_a_student_who_leaves_keeps_their_row_only_if_they_have_work(course, lab):
    load_roster(course, TWELVE)
    take(lab, CANVAS)
    assert "2 left: s10, s11" in load_roster(course, "".join(TWELVE.splitlines(True)[:-2]))
    assert scores() == {f"s{n}": n for n in range(11)}
    assert "No longer on the roster, but listed for their work: s10" in lofkit("export").stderr


def test_a_roster_with_new_ids_keeps_work_and_extensions(course, lab):
    load_roster(course, "id,email\nold,a@example.edu\n")
    lab.submitted("old").mkdir(parents=True)
    (lab.submitted("old") / "lab1.ipynb").write_text(work(lab, 10))
    grade_quickly(lab)
    lofkit("time", "lab1", "old", "2027-03-02 09:00")
    lofkit("extend", "lab1", "old", "--days", "1")
    load_roster(course, "id,email\nnew,a@example.edu\n")
    assert scores() == {"new": 10}


@pytest.mark.parametrize("seed", range(8))
def test_downloads_in_any_order_never_put_a_mark_on_the_wrong_person(course, seed):
    """Student n earns 8n plus the number of the attempt, so a score tells whose work it is."""
    rng = random.Random(seed)
    names = ["Sam Sample", "Sam Sample", "Sample Sam", "Anna de Wit", "Team 3", "Zoë Sample"]
    rng.shuffle(names)
    canvas_ids = rng.sample(range(101, 109), len(names))  # which overlap the roster's own ids
    roster = "id,name,email,lms_user_id\n" + "".join(
        f"{101 + n},{name},s{n}@example.edu,{canvas_ids[n]}\n" for n, name in enumerate(names)
    )
    labs, everyone = course.labs()[:2], range(len(names))
    platforms = {lab.name: rng.choice(["Canvas", "Moodle", "Blackboard"]) for lab in labs}
    numbers = {lab.name: rng.sample(range(1, 9), len(names)) for lab in labs}

    def sheet(lab, attempt):
        time = f"1 March 2027, {attempt}:00 AM"
        people = [(numbers[lab.name][n], names[n], f"s{n}@example.edu") for n in everyone]
        return worksheet(course, [participant(*person, time=time) for person in people])

    def entry(lab, n, attempt):
        return {
            "Canvas": f"{names[n].lower().replace(' ', '')}_{canvas_ids[n]}_{attempt}00{n}_a.ipynb",
            "Moodle": on_moodle(names[n], numbers[lab.name][n]),
            "Blackboard": f"Lab_s{n}@example.edu_attempt_2027-03-01-0{attempt}-00-00_a.ipynb",
        }[platforms[lab.name]]

    events = [(lab, attempt) for lab in labs for attempt in (1, 2, 3)] + [(None, 0)]
    rng.shuffle(events)
    latest, has_roster = {}, False
    for lab, attempt in events:
        if lab is None:
            has_roster = bool(load_roster(course, roster))
            continue
        present = rng.sample(everyone, rng.randint(2, len(names)))
        files = {entry(lab, n, attempt): 8 * n + attempt for n in present}
        with_sheet = platforms[lab.name] == "Moodle" and rng.random() < 0.6
        take(lab, files, sheet(lab, attempt) if with_sheet else None, day=attempt)
        for n in present:
            latest[lab.name, n] = max(attempt, latest.get((lab.name, n), 0))
        for id, score in scores(lab.name).items() if has_roster else ():
            if id.isdigit() and not isinstance(score, str):
                assert score // 8 == int(id) - 101
    for lab in labs:
        wanted = {n: 8 * n + attempt for (name, n), attempt in latest.items() if name == lab.name}
        if platforms[lab.name] == "Moodle":
            take(lab, {entry(lab, n, 0): points for n, points in wanted.items()}, sheet(lab, 4), 4)
            grades = {str(numbers[lab.name][n]): f"{points}.00" for n, points in wanted.items()}
            assert {k: v for k, v in filled(sheet(lab, 4), lab.name).items() if v} == grades
        assert scores(lab.name) == {str(101 + n): wanted.get(n, "missing") for n in everyone}


OVERLAPPING = "id,name,lms_user_id\n101,Sample B,102\n102,Sample C,103\n104,Sample J,\n"


def test_an_extension_follows_the_person_when_a_late_roster_reuses_ids(course, lab):
    take(lab, {"sampleb_102_1_lab1.ipynb": 50, "samplec_103_2_lab1.ipynb": 40})
    for student in ("102", "103"):
        lofkit("time", "lab1", student, "2027-03-03 10:00 UTC")
    lofkit("extend", "lab1", "102", "--days", "2")
    assert scores() == {"102": 50, "103": 32}
    load_roster(course, OVERLAPPING)
    assert scores() == {"101": 50, "102": 32, "104": "missing"}
    lofkit("extend", "lab1", "102", "--days", "1")
    assert scores() == {"101": 50, "102": 36, "104": "missing"}
    lofkit("extend", "lab1", "101", "--days", "0")
    assert scores()["101"] == 40


def test_nbgraders_export_names_the_right_people_when_ids_overlap(course, lab, run):
    take(lab, {"sampleb_102_1_lab1.ipynb": 50, "samplec_103_2_lab1.ipynb": 40})
    load_roster(course, OVERLAPPING)
    run(course.root, "nbgrader", "export", "--assignment", "['lab1']")
    table = rows((course.root / "grades.csv").read_text(), "student_id")
    assert [(table[id]["last_name"], table[id]["score"]) for id in ("101", "102")] == [
        ("B", "50.0"),
        ("C", "40.0"),
    ]


def test_a_canvas_id_that_is_a_roster_id_by_chance(course, lab):
    load_roster(course, OVERLAPPING)
    assert "lofkit match" in take(lab, {"stranger_104_1_lab1.ipynb": 50})
    assert scores()["104"] == "missing"


def test_a_worksheet_whose_emails_contradict_its_numbers_gets_no_marks(course, lab):
    first, second = ("Wei Li", "w1@example.edu"), ("Li Wei", "w2@example.edu")
    sheet = worksheet(course, [participant(1, *first), participant(2, *second)])
    take(lab, {on_moodle("Wei Li", 1): 50, on_moodle("Li Wei", 2): 40}, sheet)
    other = worksheet(course, [participant(2, *first), participant(1, *second)])
    assert "No student with work" in lofkit("export", "lab1", "--into", other, code=1).output


def test_a_partners_mailed_work_is_not_credited_in_silence_once_the_group_ends(course, lab):
    load_roster(course, "id,name,group\na,Sample A,G\nb,Sample B,G\n")
    take(lab, {"samplea_101_1_lab1.ipynb": 50})
    take(lab, {"b.ipynb": 10}, day=2)
    assert {row["status"] for row in rows(lofkit("export", "lab1").stdout).values()} == {"graded"}
    load_roster(course, "id,name\na,Sample A\nb,Sample B\n", "--regroup", "lab1")
    row = rows(lofkit("export", "lab1").stdout)["a"]
    assert (row["status"], "b mailed this" in row["reason"]) == ("review", True)
