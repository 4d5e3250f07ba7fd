"""The personal counterexamples of lab 3, and the personal seventh point of lab 4."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest

import lofref
from lofkit.judge.student import Student
from lofkit.lofcheck.personal import Personal
from lofkit.lofcheck.values import plain
from lofkit.steps import Wrong
from lofkit.suites.extras.samples import SOLVERS
from lofkit.suites.lab3.counterexamples import placed

with warnings.catch_warnings(action="ignore"):  # of the mark that only suites/ registers
    from lofkit.suites import test_lab3 as lab3
    from lofkit.suites import test_lab4 as lab4

RIGHT = SOLVERS["lab3"] | SOLVERS["lab4"]
COUNTEREXAMPLES = list(SOLVERS["lab3"])
# Right for the lab as it was before it had personal data.
SHARED = {
    "break_row_order": {"points": [0, 1, 4, 7], "k": 1},
    "break_epsilon": {"points": [0, 1e-12, 9e-12], "k": 1},
    "break_columns": {"points": [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 9)], "k": 1},
    "break_last_row": {"points": [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], "k": 1},
    "break_own_neighbor": {"points": [0, 0, 8, 9, 10], "k": 2},
    "one_more_point": {"rescue": 9, "ripple": 13},
}


def step_of(name):
    return getattr(lab3, name, None) or getattr(lab4, name)


@pytest.fixture(scope="module")
def choices():
    return {name: step_of(name).choices() for name in RIGHT}


@pytest.fixture(autouse=True)
def course_data(choices):
    for name in RIGHT:
        step_of(name).use(Personal(choices[name], key="a key"))


def data_of(name, student_id="s1"):
    return step_of(name).form.personal.data(student_id)


def losses(name, answer):
    """The mistake that is named for each group that fails."""
    test = getattr(lab3, f"test_{name}", None) or getattr(lab4, f"test_{name}")
    student, lost = Student(lambda calls: [plain(answer)], "seed", frozenset([name])), []
    for group in groups_of(test):
        try:
            test(student, group)
        except Wrong as wrong:
            lost.append(wrong.mistake)
    return lost


def groups_of(test):
    return [param.values[0] for param in test.pytestmark[0].args[1]]


def losses_on(name, data, answer):
    step_of(name).use(Personal(data))
    return losses(name, {"id": "s1", **answer})


@pytest.mark.parametrize("name", COUNTEREXAMPLES)
def test_every_distance_from_p_to_q_can_be_solved(name, choices):
    """Scores hang on that distance alone. The cases at the ends of each range cover the rest."""
    ps, qs = (choices[name][key].options for key in "PQ")
    pairs = {*itertools.product(ps, qs[:1]), *itertools.product(ps[:1], qs), (ps[-1], qs[-1])}
    assert {q - p for p, q in pairs} == {q - p for p in ps for q in qs}
    group = groups_of(getattr(lab3, f"test_{name}"))[-1]  # which implies the first
    for own in ({"P": p, "Q": q} for p, q in pairs):
        step_of(name).use(Personal(own))
        answer = plain({"id": "s1", **RIGHT[name](own)})
        getattr(lab3, f"test_{name}")(Student(lambda _, a=answer: [a], "", frozenset()), group)


def test_every_set_of_six_points_has_whole_answers_at_any_shift(choices):
    shapes = choices["one_more_point"].items.options
    six = lofref.lof([1, 2, 3, 7, 8, 12], k=2).neighbors.mask()
    for points in (shape + shift for shape in shapes for shift in (100, 9999)):
        assert (lofref.lof(points, k=2).neighbors.mask() == six).all()
        assert losses_on("one_more_point", points, RIGHT["one_more_point"](points)) == []


@pytest.mark.parametrize("name", ["break_columns", "one_more_point"])
def test_250_ids_get_at_least_245_datasets(name, choices):
    for key in map(str, range(8)):
        personal = Personal(choices[name], key=key)
        assert len({str(personal.data(f"s{n}")) for n in range(250)}) >= 245


@pytest.mark.parametrize("name", RIGHT)
def test_a_classmates_answer_and_the_old_public_one_earn_nothing(name):
    count = len(losses(name, None))
    assert len(losses(name, SHARED[name])) == count
    for number in range(20):
        theirs = RIGHT[name](data_of(name, f"s{number}"))
        assert losses(name, {"id": f"s{number}", **theirs}) == []
        for copied in (theirs, SHARED[name]):
            assert len(losses(name, {"id": f"s{number + 1}", **copied})) == count


@pytest.mark.parametrize("name", RIGHT)
def test_an_answer_to_a_copy_without_personal_data_still_counts(name, choices):
    step_of(name).use(Personal(choices[name], key="a key", optional=True))
    assert losses(name, SHARED[name]) == []
    assert losses(name, {"id": "s1", **RIGHT[name](data_of(name))}) == []


@pytest.mark.parametrize("name", RIGHT)
def test_known_mistakes_are_named(name):
    for mistake, number in itertools.product(step_of(name).mistakes, range(5)):
        for spelling in mistake.spellings:
            answer = {"id": f"s{number}", **spelling(data_of(name, f"s{number}"))}
            assert mistake.id in losses(name, answer), answer


OWN = {"P": 120, "Q": 470}


@pytest.mark.parametrize(
    ("name", "points", "k"),
    [
        ("break_row_order", np.array([(120, 0), (470, 0), (120, 350), (121, 350)]), np.int64(1)),
        ("break_row_order", [1.2, 4.7, -2.3, 5], 1.0),
        ("break_epsilon", np.array([120, 470, 480, 495]) * 1e-14, 2),
        ("break_columns", pd.DataFrame({"x": [120, 470, 820], "y": 0, "z": [999, 0, 0]}), 1),
        ("break_last_row", [120, 470, 470, -230, -230], 2),
        ("break_own_neighbor", ["120", "470", "120", "1040/2", "570,0"], "2"),
    ],
)
def test_other_right_counterexamples(name, points, k):
    assert losses_on(name, OWN, {"points": points, "k": k}) == []


@pytest.mark.parametrize(
    ("name", "points", "k", "rule"),
    [
        ("break_row_order", [120, 470, 900], 0, "k must be a whole number from 1 to n - 1"),
        ("break_row_order", [120, 470, 900], 1.5, "k must be a whole number"),
        ("break_row_order", [120, 470, 900], 3, "k must be a whole number"),
        ("break_row_order", [120], 1, "k must be a whole number"),
        ("break_row_order", [120, *range(470, 478)], 1, "at most 8 points"),
        ("break_row_order", [[120, 1], [470]], 1, "at most 8 points"),
        ("break_columns", [(120, 0, 0, 9), (470, 0, 0, 0)], 1, "at most 3 columns"),
        ("break_epsilon", [120, 470, 1e-20], 1, "between 1e-15 and 1e15"),
        ("break_epsilon", [120, 470, 1e308], 1, "between 1e-15 and 1e15"),
        ("break_own_neighbor", [120, 470, 120], 1, "more than k times"),
        ("break_row_order", [470, 120, 900], 1, "start with your P = 120 and Q = 470"),
        ("break_row_order", [12, 470, 900], 1, "one power of ten"),
        ("break_row_order", [120, 470, 130], 1, "Q must be a neighbor of P"),
        ("break_epsilon", [120e-14, 470e-14, 820e-14], 1, "row 1 (from 0) has one"),
        ("break_last_row", [120, 470, -230], 1, "at least 5 points"),
        ("break_last_row", [120, 470, 500, 600, 700], 4, "k = 1 or 2"),
    ],
)
def test_the_check_names_each_printed_rule_that_the_grader_enforces(name, points, k, rule):
    answer = {"points": points, "k": k}
    assert set(losses_on(name, OWN, answer)) == {"breaks-a-rule"}
    assert rule in step_of(name).form.miss(plain({"id": "s1", **answer})).text


def test_a_score_on_the_threshold_is_no_outlier():
    answer = placed([0, 1, -1, 1 + 2 / 3], 1)({"P": 100, "Q": 460})
    assert losses_on("break_row_order", {"P": 100, "Q": 460}, answer) == ["same-verdicts"]


@pytest.mark.parametrize("far", [1e308, -1e308, 0])
def test_one_wild_number_costs_only_its_own_points(far):
    answer = RIGHT["one_more_point"](data_of("one_more_point")) | {"ripple": far, "id": "s1"}
    assert losses("one_more_point", answer) == ["no-ripple"]


def test_two_ids_in_one_submission_go_to_review():
    answers = {
        name: plain({"id": given, **RIGHT[name](data_of(name, given))})
        for name, given in (("break_columns", "s1"), ("break_epsilon", "s2"))
    }
    student = Student(lambda calls: [answers[calls.name]], "seed", frozenset(answers))
    for name in answers:
        step_of(name).answer(student)
    assert student.notes == ["Its steps give different student ids: s1 and s2."]
