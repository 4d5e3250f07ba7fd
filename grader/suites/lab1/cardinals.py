"""Step 4: the number of neighbors."""

from lofkit.steps import Case, Numbers, step

from ..scenes import Scene
from .cases import GROUPS, neighbors_fact


@step(GROUPS)
def cardinals(scene: Scene) -> Case:
    expect = Numbers(scene.simplified.cardinals)
    return scene.case(scene.neighbors, expect=expect, fact=neighbors_fact(scene), links=True)


cardinals.mistake(
    "wrong-axis",
    "counts down the columns of the mask",
    "A column says whose neighbor a point is. Where does the mask list the point's own neighbors?",
    lambda m: m.sum(0),
)
cardinals.mistake(
    "counts-itself",
    "counts one neighbor too many",
    "Is a point part of its own neighborhood?",
    lambda m: m.sum(1) + 1,
)
cardinals.mistake(
    "same-for-all",
    "gives every point the same number of neighbors",
    "When does a point have more than k neighbors?",
    lambda m: [m.sum(1).min()] * len(m),
    lambda m: [m[0].sum()] * len(m),
)
