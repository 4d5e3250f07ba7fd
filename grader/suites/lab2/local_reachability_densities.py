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
    "no-inverse",
    "returns the mean reachability unchanged",
    "Should a point that is easy to reach get a large density or a small one?",
    lambda reach: reach,
)
local_reachability_densities.mistake(
    "epsilon",
    "guards its division with an added constant",
    "No mean reachability is 0 in this lab. What does your guard do to a very small one?",
    *for_each((1, *EPSILONS), lambda e, reach: 1 / (reach + e)),
)
local_reachability_densities.mistake(
    "averages-again",
    "takes one more mean or sum, over all points",
    "Each entry is already a mean. How many densities should come out?",
    lambda reach: 1 / reach.mean(),
    lambda reach: 1 / reach.sum(),
)
local_reachability_densities.mistake(
    "counts-again",
    "divides a count by the mean",
    "A count over a sum is 1 over the mean. Were you given sums or means?",
    lambda reach: len(reach) / reach,
)
local_reachability_densities.mistake(
    "subtracts",
    "negates or subtracts in place of dividing",
    "What is one over 4? Is `x * -1` the same as `x ** -1`?",
    lambda reach: -reach,
    lambda reach: 1 - reach,
)
