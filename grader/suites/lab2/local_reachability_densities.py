"""Step 4: one over the mean reach."""

from lofkit.steps import Case, Numbers, number_text, step

from ..formulas import EPSILONS, for_each
from ..scenes import Scene
from .cases import NO_TIES


@step(NO_TIES)
def local_reachability_densities(scene: Scene) -> Case:
    mean_reach = scene.classic.mean_reachability
    return scene.case(
        mean_reach,
        expect=Numbers(scene.classic.lrd),
        fact=lambda row: f"Its mean reachability is {number_text(mean_reach[row])}.",
    )


local_reachability_densities.mistake(
    "epsilon",
    "guards its division with an added constant",
    "No mean reachability is 0 in this lab. What does your guard do to a very small one?",
    *for_each((1, *EPSILONS), lambda e, reach: 1 / (reach + e)),
)
