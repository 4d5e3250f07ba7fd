"""Lab 3, break it: what each step is worth. The cases and known mistakes are in lab3/."""

from lofkit.steps import Student

from .lab3.break_columns import break_columns, judge_columns
from .lab3.break_epsilon import break_epsilon, judge_epsilon
from .lab3.break_last_row import break_last_row, judge_last_row
from .lab3.break_own_neighbor import break_own_neighbor, judge_own_neighbor
from .lab3.break_row_order import break_row_order, judge_row_order
from .lab3.checked_points import checked_points
from .lab3.exact_cardinals import exact_cardinals
from .lab3.piled_up import piled_up
from .lab3.robust_scores import robust_scores
from .lab3.whole_units import whole_units
from .metric import other_metrics

WRONG_WORDS = other_metrics(piled_up)


@whole_units.worth(ordinary=1, roundings=2, edges=1)
def test_whole_units(student: Student, group: str) -> None:
    student.check(whole_units, group)


@exact_cardinals.worth(ordinary=1, ties=2, edges=2)
def test_exact_cardinals(student: Student, group: str) -> None:
    student.check(exact_cardinals, group)


@piled_up.worth(ordinary=2, edges=2)
def test_piled_up(student: Student, group: str) -> None:
    student.check(piled_up, group)


@robust_scores.worth(ordinary=1, piles=4)
def test_robust_scores(student: Student, group: str) -> None:
    student.check(robust_scores, group)


@checked_points.worth(**{"coordinates": 2, "values of k": 2, "flat arrays": 1})
def test_checked_points(student: Student, group: str) -> None:
    student.check(checked_points, group)


@break_row_order.worth(scores=2, verdicts=2)
def test_break_row_order(student: Student, group: str) -> None:
    judge_row_order(student, group)


@break_epsilon.worth(scores=1, verdicts=2)
def test_break_epsilon(student: Student, group: str) -> None:
    judge_epsilon(student, group)


@break_columns.worth(scores=1, verdicts=1)
def test_break_columns(student: Student, group: str) -> None:
    judge_columns(student, group)


@break_last_row.worth(crashes=2)
def test_break_last_row(student: Student, group: str) -> None:
    judge_last_row(student)


@break_own_neighbor.worth(scores=2, verdicts=2)
def test_break_own_neighbor(student: Student, group: str) -> None:
    judge_own_neighbor(student, group)
