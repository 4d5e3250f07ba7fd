"""Lab 1, simplified LOF: the points. Each step's cases and known mistakes are in lab1/."""

from lofkit.steps import Student

from .lab1.average_relative_densities import average_relative_densities
from .lab1.by_hand import on_paper
from .lab1.cardinals import cardinals
from .lab1.densities import densities
from .lab1.distance_matrix import distance_matrix
from .lab1.flag_outliers import flag_outliers
from .lab1.k_distances import k_distances
from .lab1.neighborhoods import neighborhoods
from .lab1.plot_outliers import plot_outliers
from .lab1.prose import PROSE
from .lab1.simplified_lof import simplified_lof
from .metric import other_metrics

__all__ = ["PROSE"]

WRONG_WORDS = other_metrics(distance_matrix)

by_hand = on_paper.step


@by_hand.worth(cardinals=1, densities=1.5, ards=1.5)
def test_by_hand(student: Student, group: str) -> None:
    on_paper.judge(student, group)


@distance_matrix.worth(ordinary=2, edges=1)
def test_distance_matrix(student: Student, group: str) -> None:
    student.check(distance_matrix, group)


@k_distances.worth(ordinary=2, ties=1, edges=1)
def test_k_distances(student: Student, group: str) -> None:
    student.check(k_distances, group)


@neighborhoods.worth(ordinary=2, ties=2, edges=1)
def test_neighborhoods(student: Student, group: str) -> None:
    student.check(neighborhoods, group)


@cardinals.worth(ordinary=1, ties=0.5, edges=0.5)
def test_cardinals(student: Student, group: str) -> None:
    student.check(cardinals, group)


@densities.worth(ordinary=2, ties=1, edges=1)
def test_densities(student: Student, group: str) -> None:
    student.check(densities, group)


@average_relative_densities.worth(ordinary=2, ties=1, edges=1)
def test_average_relative_densities(student: Student, group: str) -> None:
    student.check(average_relative_densities, group)


@flag_outliers.worth(ordinary=1, edges=1)
def test_flag_outliers(student: Student, group: str) -> None:
    student.check(flag_outliers, group)


@plot_outliers.worth(ordinary=1.5, edges=0.5)
def test_plot_outliers(student: Student, group: str) -> None:
    student.check(plot_outliers, group)


@simplified_lof.worth(ordinary=1, ties=0.5, edges=0.5)
def test_simplified_lof(student: Student, group: str) -> None:
    student.check(simplified_lof, group)
