"""The by-hand exercises, against exact arithmetic and over the whole pool."""

import contextlib
import itertools
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lofkit.judge.student import Student
from lofkit.lofcheck.personal import Personal
from lofkit.lofcheck.values import Raised, plain
from lofkit.steps import Wrong
from lofkit.suites.lab1.by_hand import on_paper as simplified_by_hand
from lofkit.suites.lab2.by_hand import on_paper as classic_by_hand
from lofkit.suites.personal import POOL_SIZE


@pytest.fixture(
    scope="module", params=[simplified_by_hand, classic_by_hand], ids=["simplified", "classic"]
)
def exercise(request):
    step = request.param.step
    step.use(Personal(step.choices(), request.param.sample, "a key"))
    return request.param


def pool_of(exercise):
    return exercise.step.form.personal.choices.items.options


def points_of(exercise, student_id):
    return exercise.step.form.personal.data(student_id)


def on_paper(exercise, points, first=None, second=None, keep=lambda value: value):
    """The three lists in fractions. `first` and `second` replace a list, `keep` rounds it."""
    rows = range(len(points))
    d = [[int(abs(p - o).sum()) for o in points] for p in points]
    radii = [sorted(row)[2] for row in d]
    near = [[o for o in rows if o != p and d[p][o] <= radii[p]] for p in rows]
    classic = exercise is classic_by_hand
    first = first or (radii if classic else list(map(len, near)))
    second = second or [
        keep(Fraction(len(near[p]), sum(max(first[o], d[p][o]) for o in near[p])))
        if classic
        else keep(Fraction(first[p], sum(d[p][o] for o in near[p])))
        for p in rows
    ]
    ratios = [sum(second[o] for o in near[p]) / len(near[p]) / second[p] for p in rows]
    return [first, second, [keep(ratio if classic else 1 / ratio) for ratio in ratios]]


def answer_of(exercise, student_id, lists):
    keys = [column.key for column in exercise.columns]
    return {"id": student_id, **dict(zip(keys, lists, strict=True))}


def student_with(answer):
    return Student(lambda calls: [plain(answer)], "seed", frozenset(["by_hand"]))


def losses(exercise, answer):
    """For each list that loses its points, by position, the mistake that is named."""
    student, lost = student_with(answer), {}
    for place, column in enumerate(exercise.columns):
        try:
            exercise.judge(student, column.key)
        except Wrong as wrong:
            lost[place] = wrong.mistake
    return lost


def students(exercise, count):
    return [(f"s{n}", points_of(exercise, f"s{n}")) for n in range(count)]


def test_every_dataset_is_distinct_and_has_one_tie_and_friendly_fractions(exercise):
    assert len({points.tobytes() for points in pool_of(exercise)}) == POOL_SIZE
    for points in pool_of(exercise):
        assert points.dtype.kind == "i"
        assert len(np.unique(points, axis=0)) == 5
        assert sorted(on_paper(simplified_by_hand, points)[0]) == [2, 2, 2, 2, 3]
        exact = on_paper(exercise, points)
        assert max(score.denominator for score in exact[2]) < 100
        assert np.allclose(exercise.reference(points), np.array(exact, dtype=float))


def test_a_pool_has_over_a_hundred_shapes_whatever_the_scale_and_row_order(exercise):
    orders = np.array(list(itertools.permutations(range(5))))

    def shape(points):
        table = abs(points[:, None] - points).sum(axis=2)
        table //= np.gcd.reduce(table.ravel())
        return min(each.tobytes() for each in table[orders[:, :, None], orders[:, None]])

    assert len(set(map(shape, pool_of(exercise)))) > 100


def test_250_ids_get_at_least_245_datasets_and_answers_under_any_key(exercise):
    choices = exercise.step.form.personal.choices
    courses = [
        [Personal(choices, key=key).data(f"s{n}") for n in range(250)] for key in map(str, range(8))
    ]
    for datasets in courses:
        assert len({str(on_paper(exercise, points)) for points in datasets}) >= 245
    assert sum(map(np.array_equal, *courses[:2])) <= 1


@pytest.mark.parametrize("places", [None, 2, 3])
def test_fractions_and_rounded_work_earn_full_marks(exercise, places):
    for student_id, points in students(exercise, 60):
        keep = (lambda value: round(value, places)) if places else (lambda value: value)
        exact = on_paper(exercise, points)
        for lists in (on_paper(exercise, points, keep=keep), [map(keep, x) for x in exact]):
            typed = [list(map(str, values)) for values in lists]
            assert losses(exercise, answer_of(exercise, student_id, typed)) == {}


def test_a_slip_is_charged_once(exercise):
    for student_id, points in students(exercise, 30):
        first, second, third = on_paper(exercise, points)
        slipped = [
            on_paper(exercise, points, first=[first[0] + 3, *first[1:]]),
            on_paper(exercise, points, second=[second[0] + Fraction(1, 20), *second[1:]]),
            [first, second, [third[0] * Fraction(11, 10), *third[1:]]],
        ]
        for place, lists in enumerate(slipped):
            assert list(losses(exercise, answer_of(exercise, student_id, lists))) == [place]


def test_a_second_slip_is_charged_too(exercise):
    for student_id, points in students(exercise, 30):
        first = on_paper(exercise, points)[0]
        first, second, third = on_paper(exercise, points, first=[first[0] + 3, *first[1:]])
        lists = [first, second, [third[0] + 7, *third[1:]]]
        assert list(losses(exercise, answer_of(exercise, student_id, lists))) == [0, 2]


def test_known_mistakes_are_named_and_cost_one_list(exercise):
    for slip, (student_id, points) in itertools.product(exercise.mistakes, students(exercise, 30)):
        answer = {"id": student_id, **exercise.lists_with(slip, points)}
        lost = losses(exercise, answer)
        assert next(iter(lost.values())) == slip.id
        # A list that a mistake makes constant earns nothing, like any other constant.
        constant = [p for p in (1, 2) if np.ptp(answer[exercise.columns[p].key]) < 0.02]
        assert set(list(lost)[1:]) <= set(constant)


@pytest.mark.parametrize("value", [0, 1, 2, -1, 0.5, 1e308, 1e-320])
def test_constants_earn_nothing(exercise, value):
    for student_id, _ in students(exercise, 10):
        for first in (value, 2):
            lists = [[first] * 5, [value] * 5, [1] * 5]
            assert len(losses(exercise, answer_of(exercise, student_id, lists))) == 3


@pytest.mark.parametrize("given", ["your id", "Your ID", "<your id>", "", "sample", " Sample "])
def test_the_sample_and_the_placeholder_earn_nothing_and_fail_the_check(exercise, given):
    answer = answer_of(exercise, given, on_paper(exercise, points_of(exercise, given)))
    assert len(losses(exercise, answer)) == 3
    assert (
        "our student id" in (text := exercise.step.form.miss(plain(answer)).text) or "own" in text
    )


def test_a_student_number_needs_no_quotes(exercise):
    lists = on_paper(exercise, points_of(exercise, "4711"))
    assert losses(exercise, answer_of(exercise, 4711, lists)) == {}


@pytest.mark.parametrize("blank", [..., "", pd.DataFrame({"x": range(5), "y": range(5)})])
def test_the_marks_of_the_template_are_named(exercise, blank):
    """In a notebook `_` is the last output, and in a script it is not defined."""
    answer = plain(answer_of(exercise, "s1", [[blank] * 5] * 3))
    for result in (answer, Raised("NameError", "name '_' is not defined")):
        assert "Replace each `...` or `_`" in exercise.step.form.miss(result).text


def test_a_roster_allows_the_ids_of_the_student_and_the_group(exercise):
    def judged(given):
        lists = on_paper(exercise, points_of(exercise, given))
        student = student_with(answer_of(exercise, given, lists))
        student.own_ids = frozenset(["ann", "Bo"])
        with contextlib.suppress(Wrong):
            exercise.judge(student, exercise.columns[0].key)
            return True, student.notes, student.claims
        return False, student.notes, student.claims

    assert judged("ANN") == judged("bo") == (True, [], {})
    note = "The id in by_hand, cy, is not this student's or their group's."
    assert judged("cy") == (False, [note], {})


def test_feedback_shows_the_points_and_the_working_but_no_right_value(exercise):
    first, second, third = on_paper(exercise, exercise.sample)
    student = student_with(answer_of(exercise, "sample", [first, second, [*third[:4], 7]]))
    student.own_ids = frozenset(["sample"])
    with pytest.raises(Wrong, match="of E: you have 7") as wrong:
        exercise.judge(student, exercise.columns[2].key)
    assert "Your points are A = " in str(wrong.value)
    assert "distances from E: D 4, C 6, B 7, A 8" in str(wrong.value)
    assert str(third[4]) not in str(wrong.value)


def test_the_id_is_claimed_in_any_spelling_even_by_a_wrong_answer(exercise):
    student = student_with(answer_of(exercise, " AB 123", [[9] * 5] * 3))
    with pytest.raises(Wrong):
        exercise.judge(student, exercise.columns[0].key)
    assert student.claims == {"student id": "ab123"}


def test_copied_numbers_do_not_fit_another_id(exercise):
    for (_, points), (student_id, _) in itertools.pairwise(students(exercise, 20)):
        lost = losses(exercise, answer_of(exercise, student_id, on_paper(exercise, points)))
        assert len(lost) >= 2


@pytest.mark.parametrize("typed", [None, [1, 2], ["a"] * 5, [float("nan")] * 5, [[1] * 5]])
def test_a_malformed_list_is_a_wrong_answer(exercise, typed):
    assert len(losses(exercise, answer_of(exercise, "s1", [typed] * 3))) == 3
