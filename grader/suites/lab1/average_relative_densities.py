"""Step 6: each density, compared with the neighbors'."""

import numpy as np

from lofkit.steps import Case, Group, Numbers, number_text, step

from ..formulas import mean, right_ards, with_self
from ..means import add_mean_mistakes
from ..scenes import Scene
from .cardinals import cardinals
from .cases import GROUPS, numbers, scene_of

# Only densities near zero show an epsilon that is added to them.
FAR_APART = scene_of([0, 1e18, 3e18, 7e18], 2)
EDGES_AND_FAR = Group([*GROUPS["edges"].public, FAR_APART], GROUPS["edges"].hidden)


@step({**GROUPS, "edges": EDGES_AND_FAR}, builds_on=[cardinals])
def average_relative_densities(scene: Scene) -> Case:
    density = scene.simplified.densities

    def fact(row: int) -> str:
        own, theirs = number_text(density[row]), numbers(density[scene.neighbors[row]])
        names = scene.neighbor_names(row)
        return f"Its density is {own}. Its neighbors: {names}. Their densities: {theirs}."

    expect = Numbers(scene.simplified.ards)
    return scene.case(density, scene.neighbors, expect=expect, fact=fact, links=True)


add_mean_mistakes(average_relative_densities, "densities", lambda means, x: x / means)
average_relative_densities.mistake(
    "upside-down",
    "divides the neighbors' density by the point's own",
    "Should a lonely point get an ARD above 1 or below 1?",
    lambda x, m: mean(x, m) / x,
)
average_relative_densities.mistake(
    "mean-of-ratios",
    "divides by each neighbor's density separately, and then combines the ratios",
    "Which comes first in the formula: the mean, or the division?",
    lambda x, m: x * mean(1 / x, m),
)
average_relative_densities.mistake(
    "global-mean",
    "compares every point with the densities of the whole dataset",
    "What makes this method local? Whose densities belong in the mean for this point?",
    lambda x, m: x / x.mean(),
)
average_relative_densities.mistake(
    "includes-itself",
    "puts the point's own density into the mean",
    "Is a point part of its own neighborhood?",
    lambda x, m: right_ards(x, with_self(m)),
)
average_relative_densities.mistake(
    "own-density",
    "gives every point an ARD of 1, as if it were compared with itself",
    "In row i and column j, do you pick up the density of point i or of point j?",
    lambda x, m: np.ones(len(x)),
)
average_relative_densities.mistake(
    "neighbors-only",
    "uses the neighbors' mean density, but not the point's own",
    "You have the bottom of the fraction. What goes on top?",
    mean,
)
