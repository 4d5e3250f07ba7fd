"""Lab 5, at scale: what each step is worth. The cases and known mistakes are in lab5/."""

from lofkit.steps import Student

from .lab5.lof_at_scale import lof_at_scale
from .lab5.neighbor_pairs import neighbor_pairs
from .lab5.networks import CITY_PATIENCE, MEMORY_MB
from .lab5.owner_means import owner_means
from .lab5.pair_reach import pair_reach
from .lab5.tree_radii import tree_radii
from .metric import other_metrics

PROSE = {"city": {"megabytes": MEMORY_MB, "patience": CITY_PATIENCE}}
WRONG_WORDS = other_metrics(tree_radii)


@tree_radii.worth(ordinary=2, ties=1, edges=1, cities=3)
def test_tree_radii(student: Student, group: str) -> None:
    student.check(tree_radii, group)


@neighbor_pairs.worth(ordinary=3, ties=3, edges=2, cities=4)
def test_neighbor_pairs(student: Student, group: str) -> None:
    student.check(neighbor_pairs, group)


@pair_reach.worth(ordinary=3, ties=1, edges=1, cities=2)
def test_pair_reach(student: Student, group: str) -> None:
    student.check(pair_reach, group)


@owner_means.worth(ordinary=3, ties=2, edges=1, cities=2)
def test_owner_means(student: Student, group: str) -> None:
    student.check(owner_means, group)


@lof_at_scale.worth(ordinary=2, ties=1, edges=1, cities=2)
def test_lof_at_scale(student: Student, group: str) -> None:
    student.check(lof_at_scale, group)
