"""Step 1: the table of distances."""

from lofkit.steps import Case, Group, step

from ..distances import add_distance_mistakes, distances_case
from ..scenes import Scene
from .cases import GROUPS, METRIC

# A tie is nothing special here. The public ones stay, so that a student's check of a later step
# has right distances for them when this step is wrong.
WITH_TIES = Group([*GROUPS["ordinary"].public, *GROUPS["ties"].public], GROUPS["ordinary"].hidden)


@step({"ordinary": WITH_TIES, "edges": GROUPS["edges"]})
def distance_matrix(scene: Scene) -> Case:
    return distances_case(scene)


add_distance_mistakes(distance_matrix, METRIC)
