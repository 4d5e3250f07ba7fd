"""Lab 4, "Who is right?": the points of each step. Cases and known mistakes are in lab4/."""

from lofkit.steps import Student

from .lab4.alarm_precision import alarm_precision
from .lab4.anomaly_ranks import anomaly_ranks
from .lab4.handouts import HANDOUTS
from .lab4.isolation_depths import isolation_depths
from .lab4.one_more_point import judge_point, one_more_point
from .lab4.roc_auc import roc_auc
from .lab4.standardize import standardize

__all__ = ["HANDOUTS"]

WRONG_WORDS = ["Manhattan"]  # lab4/handouts.py scores by Euclidean distance


@anomaly_ranks.worth(ordinary=2, ties=2, edges=1)
def test_anomaly_ranks(student: Student, group: str) -> None:
    student.check(anomaly_ranks, group)


@isolation_depths.worth(ordinary=5, shuffles=2, duplicates=2, edges=1)
def test_isolation_depths(student: Student, group: str) -> None:
    student.check(isolation_depths, group)


@one_more_point.worth(rescue=3, ripple=3)
def test_one_more_point(student: Student, group: str) -> None:
    judge_point(student, group)


@roc_auc.worth(ordinary=5, ties=3, edges=1)
def test_roc_auc(student: Student, group: str) -> None:
    student.check(roc_auc, group)


@alarm_precision.worth(ordinary=2, ties=1, edges=1)
def test_alarm_precision(student: Student, group: str) -> None:
    student.check(alarm_precision, group)


@standardize.worth(ordinary=3, constants=2, edges=1)
def test_standardize(student: Student, group: str) -> None:
    student.check(standardize, group)
