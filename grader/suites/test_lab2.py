"""Lab 2, classic LOF: the points. Each step's cases and known mistakes are in lab2/."""

from lofkit.steps import Student

from .lab2.by_hand import on_paper
from .lab2.euclidean_matrix import euclidean_matrix
from .lab2.local_reachability_densities import local_reachability_densities
from .lab2.lof import lof
from .lab2.lof_scores import lof_scores
from .lab2.mean_reachability import mean_reachability
from .lab2.reachability_distances import reachability_distances
from .lab2.spreadsheet import spreadsheet
from .metric import other_metrics

HANDOUTS = {"lab2.xlsx": spreadsheet}
WRONG_WORDS = other_metrics(euclidean_matrix)

by_hand = on_paper.step


@by_hand.worth(k_distances=1, lrds=2, scores=2)
def test_by_hand(student: Student, group: str) -> None:
    on_paper.judge(student, group)


@euclidean_matrix.worth(ordinary=3, edges=1)
def test_euclidean_matrix(student: Student, group: str) -> None:
    student.check(euclidean_matrix, group)


@reachability_distances.worth(ordinary=3, ties=1, edges=1)
def test_reachability_distances(student: Student, group: str) -> None:
    student.check(reachability_distances, group)


@mean_reachability.worth(ordinary=2, ties=1, edges=1)
def test_mean_reachability(student: Student, group: str) -> None:
    student.check(mean_reachability, group)


@local_reachability_densities.worth(ordinary=1, edges=1)
def test_local_reachability_densities(student: Student, group: str) -> None:
    student.check(local_reachability_densities, group)


@lof_scores.worth(ordinary=2, ties=1, edges=1)
def test_lof_scores(student: Student, group: str) -> None:
    student.check(lof_scores, group)


@lof.worth(ordinary=1, ties=0.5, edges=0.5)
def test_lof(student: Student, group: str) -> None:
    student.check(lof, group)
