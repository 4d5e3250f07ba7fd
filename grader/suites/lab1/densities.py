"""Step 5: one over the mean distance to the neighbors."""

from lofkit.steps import Case, Numbers, step

from ..formulas import EPSILONS, for_each, mean, nearest, total
from ..means import add_mean_mistakes
from ..scenes import Scene
from .cardinals import cardinals
from .cases import GROUPS, numbers
from .k_distances import k_distances


@step(GROUPS, builds_on=[k_distances, cardinals])
def densities(scene: Scene) -> Case:
    def fact(row: int) -> str:
        distances = numbers(scene.distances[row, scene.neighbors[row]])
        return f"Its neighbors: {scene.neighbor_names(row)}. Their distances from it: {distances}."

    expect = Numbers(scene.simplified.densities)
    return scene.case(scene.distances, scene.neighbors, expect=expect, fact=fact, links=True)


add_mean_mistakes(densities, "distances", lambda means, d: 1 / means)
densities.mistake(
    "drops-ties",
    "averages over exactly k neighbors, even when more are tied",
    "The mask already says who the neighbors are. Do you use all of them?",
    lambda d, m: 1 / mean(d, nearest(d, m.sum(1).min())),
)
densities.mistake(
    "no-inverse",
    "does not invert the distances",
    "When the neighbors are far away, should the density be high or low?",
    mean,
)
densities.mistake(
    "inverts-each-distance",
    "inverts each distance before it combines them",
    "For the distances 1 and 3, is the mean of the inverses the inverse of the mean?",
    lambda d, m: mean(1 / d, m),
    lambda d, m: total(1 / d, m),
)
densities.mistake(
    "all-points",
    "uses the distances to all points",
    "Which of a row's distances belong to neighbors, and which argument tells you?",
    lambda d, m: 1 / d.mean(1),
    lambda d, m: (len(d) - 1) / d.sum(1),
    lambda d, m: m.sum(1) / d.sum(1),
)
densities.mistake(
    "one-neighbor",
    "uses only the distance to the farthest neighbor",
    "That is the radius. Which distances does the formula average?",
    lambda d, m: 1 / (d * m).max(1),
)
densities.mistake(
    "whole-rows",
    "picks the neighbors' whole rows of distances",
    "The distances from point i are all in row i. Do you pick that row before you apply the mask?",
    lambda d, m: 1 / mean(d.mean(1), m),
)
densities.mistake(
    "drops-duplicates",
    "leaves neighbors at distance zero out of the mean",
    "A zero can be a non-neighbor that you blanked, or a duplicate. Which array tells them apart?",
    lambda d, m: 1 / mean(d, m & (d > 0)),
)
densities.mistake(
    "epsilon",
    "guards its division with an added constant or a lower limit",
    "No mean distance is zero in this lab. What does your guard do to very small distances?",
    *for_each(EPSILONS, lambda e, d, m: 1 / (mean(d, m) + e)),
    *for_each(EPSILONS, lambda e, d, m: m.sum(1) / (total(d, m) + e)),
)
