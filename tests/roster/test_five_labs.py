"""A whole term of 40 students through the real grader, against a sheet worked out apart."""

import random
from fractions import Fraction

import pytest

from lofkit.record.hand_marks import HandMark, write_hand_marks
from lofkit.term.grades import one_per_submission, student_grades

from .tiny_course import (
    LABS,
    MAXIMUM,
    filled,
    load_roster,
    lofkit,
    on_moodle,
    participant,
    rows,
    work,
    worksheet,
    write_csv,
    write_zip,
)

WEIGHTS = dict(zip(LABS, (10, 15, 20, 25, 30), strict=True))
NAMESAKES, DROPOUT, JOINER = (0, 2), 37, 39
MAILS, EXTENDED, LATE, ABSENT = 4, 6, 8, 10  # each the first of a pair
WRITTEN = 3


def name(n):
    return "Sam Sample" if n in NAMESAKES else f"Sample {n}"


def enrolled(lab):
    return [n for n in range(40) if n != (JOINER if lab < "lab3" else DROPOUT)]


def roster(lab):
    lines = [f"s{n},{name(n)},s{n}@example.edu,{700 + n}" for n in enrolled(lab)]
    return "\n".join(["id,name,email,lms_user_id", *lines])


def moodle_sheet(course, lab, teams):
    """Participants get new numbers in each assignment, which overlap those of the groups."""
    numbers = random.Random(lab).sample(range(1, 41), 40)
    people = []
    for team, members in teams.items():
        is_late = lab == "lab2" and members[0] in (EXTENDED, LATE)
        status = "Submitted for grading" + " - 1 day 2 hours late" * is_late
        time = "Tuesday, 2 March 2027, 7:00 PM" if is_late else "Monday, 1 March 2027, 9:00 AM"
        people += [
            participant(numbers[n], name(n), f"s{n}@example.edu", team, status, time)
            for n in members
        ]
    return worksheet(course, people), numbers


def expected_total(own):
    shares = {lab: Fraction(own.get(lab, 0)) / MAXIMUM for lab in LABS}
    worst = min(reversed(LABS), key=shares.get)
    kept = [lab for lab in LABS if lab != worst]
    return 100 * sum(shares[lab] * WEIGHTS[lab] for lab in kept) / (100 - WEIGHTS[worst])


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["Canvas", "Moodle"])
def test_a_term(course, tmp_path, platform):
    settings = course.root / "lofkit.toml"
    weights = ", ".join(f"{lab} = {weight}" for lab, weight in WEIGHTS.items())
    term = f"[term]\ndrop_lowest = 1\nweights = {{ {weights} }}\n"
    settings.write_text(settings.read_text().replace("[term]\n", term))
    rng, expected = random.Random(1), {n: {} for n in range(40)}
    for lab in course.labs():
        if lab.name != "lab1":  # the roster comes late
            load_roster(course, roster(lab.name))
        teams, files = {}, {}
        for n in enrolled(lab.name):
            teams.setdefault(f"Pair {n // 2}" if platform == "Moodle" else n, []).append(n)
        if lab.name == "lab2":
            lofkit("extend", "lab2", f"s{EXTENDED}@example.edu", "--until", "2027-03-02 12:00")
        for number, (team, members) in enumerate(teams.items(), 1):
            first, points = members[0], rng.randrange(64)
            if (lab.name, first) == ("lab3", ABSENT):
                continue
            canvas = f"{name(first).lower().replace(' ', '')}_{700 + first}_{9000 + number}_a.ipynb"
            files[on_moodle(team, number) if platform == "Moodle" else canvas] = work(
                lab, points, "So."
            )
            points = 63 if (lab.name, first) == ("lab4", MAILS) else points
            off = {EXTENDED: 1, LATE: 2}.get(first, 0) if lab.name == "lab2" else 0
            for n in members:
                expected[n][lab.name] = (points + WRITTEN) * Fraction(10 - off, 10)
        sheet, numbers = moodle_sheet(course, lab.name, teams)
        options = ["--sheet", sheet] if platform == "Moodle" else []
        lofkit("import", lab.name, write_zip(lab, files), *options)
        if (platform, lab.name) == ("Canvas", "lab2"):
            for n in (EXTENDED, LATE):
                lofkit("time", "lab2", f"s{n}", "2027-03-02 19:00")
        if lab.name == "lab4":
            mail = {f"S{MAILS}@example.edu.ipynb": work(lab, 63, "So.")}
            assert "1 replaced" in lofkit("import", "lab4", write_zip(lab, mail, day=2)).stdout
        lofkit("grade", lab.name)
        works = one_per_submission(student_grades(lab))
        write_hand_marks(lab, [HandMark(each.submission, "why", WRITTEN) for each in works])
        if platform == "Moodle":
            assert filled(sheet, lab.name) == {
                str(numbers[n]): as_cell(expected[n].get(lab.name)) for n in enrolled(lab.name)
            }

    table = rows(lofkit("export").stdout)
    assert table.keys() == {f"s{n}" for n in range(40)}
    for n, own in expected.items():
        row = table[f"s{n}"]
        assert row["name"] == name(n)
        assert {lab: float(row[lab]) for lab in LABS if row[lab]} == pytest.approx(own)
        assert float(row["total"]) == pytest.approx(float(expected_total(own)), abs=1e-6)
    if platform == "Canvas":
        titles = [f"Lab {lab[-1]} ({lab[-1]})" for lab in LABS]
        top = [["Student", "ID", *titles], ["Points Possible", "", *[MAXIMUM] * 5]]
        sheet = write_csv(tmp_path / "canvas.csv", top + [[name(n), 700 + n] for n in range(40)])
        uploaded = rows(lofkit("export", "--into", sheet).stdout, "ID")
        for n, own in expected.items():
            cells = [uploaded[str(700 + n)][title] or "" for title in titles]
            assert cells == [as_cell(own.get(lab)) for lab in LABS]


def as_cell(score):
    return "" if score is None else f"{float(score):.2f}"
