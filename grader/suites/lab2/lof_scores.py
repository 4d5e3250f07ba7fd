"""Step 5: the neighbors' LRDs, compared with the point's own."""

import numpy as np

from lofkit.steps import Case, Numbers, number_text, step

from ..formulas import mean, right_ards, right_lof
from ..means import add_mean_mistakes
from ..scenes import Scene
from .cases import GROUPS, named


@step(GROUPS)
def lof_scores(scene: Scene) -> Case:
    lrd = scene.classic.lrd
    return scene.case(
        lrd,
        scene.neighbors,
        expect=Numbers(scene.classic.scores),
        fact=lambda row: (
            f"Its LRD is {number_text(lrd[row])}, and its neighbors have "
            f"{named(scene, lrd, scene.neighbors[row])}."
        ),
        links=True,
    )


add_mean_mistakes(lof_scores, "LRDs", np.divide)
lof_scores.mistake(
    "upside-down",
    "divides the point's own LRD by its neighbors'",
    "That is the direction of lab 1's ARD. Should an outlier's LOF be above 1 or below?",
    right_ards,
    lambda x, m: right_lof(1 / x, m),
)
lof_scores.mistake(
    "all-points",
    "averages over all points",
    "Which points make this measure local?",
    lambda x, m: x.mean() / x,
)
lof_scores.mistake(
    "no-comparison",
    "stops at the neighbors' mean LRD",
    "Dense or sparse compared with what? Where does the point's own LRD come in?",
    mean,
)
lof_scores.mistake(
    "own-lrd",
    "averages the point's own LRD, once for each neighbor",
    "In row p, the entry in column o should be the LRD of which point?",
    lambda x, m: mean(x[:, None], m) / x,
)
lof_scores.mistake(
    "other-divisor",
    "divides by all the LRDs in place of the point's own",
    "Whose density is the score of p about? Which index is below your fraction bar?",
    lambda x, m: mean(x, m)[:, None] / x,
)
