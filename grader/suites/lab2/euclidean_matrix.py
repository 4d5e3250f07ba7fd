"""Step 1: the table of straight-line distances."""

from lofkit.steps import Case, Group, step

from ..distances import add_distance_mistakes, distances_case
from ..scenes import Scene
from .cases import NO_TIES

# On these decimals, |p|^2 + |q|^2 - 2 p.q rounds to a negative square unless it is clipped.
DECIMALS = Scene([(5.6, 3.7), (2.1, 5.9), (3.6, 5.6), (0.1, 2.8)], 1, "euclidean")
ORDINARY = Group([*NO_TIES["ordinary"].public, DECIMALS], NO_TIES["ordinary"].hidden)


@step({**NO_TIES, "ordinary": ORDINARY})
def euclidean_matrix(scene: Scene) -> Case:
    return distances_case(scene)


add_distance_mistakes(euclidean_matrix, "euclidean")
