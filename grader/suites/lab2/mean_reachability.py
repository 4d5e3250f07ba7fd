"""Step 3: the mean reach to the neighbors."""

import numpy as np

from lofkit.steps import Case, Numbers, step

from ..formulas import mean
from ..means import add_mean_mistakes
from ..scenes import Scene
from .cases import GROUPS, named


@step(GROUPS)
def mean_reachability(scene: Scene) -> Case:
    reach = np.maximum(scene.distances, scene.radii)
    return scene.case(
        reach,
        scene.neighbors,
        expect=Numbers(scene.classic.mean_reachability),
        fact=lambda row: (
            f"Its reach to its neighbors is {named(scene, reach[row], scene.neighbors[row])}."
        ),
        links=True,
    )


add_mean_mistakes(mean_reachability, "reaches", lambda means, reach: means)
mean_reachability.mistake(
    "all-points",
    "averages over all points",
    "Which points make this measure local?",
    lambda reach, m: reach.mean(1),
    lambda reach, m: reach.sum(1) / m.sum(1),
)
mean_reachability.mistake(
    "reach-reversed",
    "averages reach(o, p) in place of reach(p, o)",
    "The matrix is not symmetric. Is p its row or its column?",
    lambda reach, m: mean(reach.T, m),
)
mean_reachability.mistake(
    "inverts-early",
    "already takes the inverse",
    "This step returns a distance. Which step turns it into a density?",
    lambda reach, m: 1 / mean(reach, m),
)
