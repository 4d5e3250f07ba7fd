"""Step 7: the ARDs below a threshold."""

from dataclasses import dataclass

import numpy as np

from lofkit.steps import Case, Flags, Group, number_text, step

from ..formulas import Array
from ..scenes import Scene, clusters, draw
from .cases import scene_of


@dataclass(frozen=True)
class Cut:
    """A scene, and a threshold for its ARDs."""

    scene: Scene
    threshold: float

    @property
    def flags(self) -> Array:
        return self.scene.simplified.ards < self.threshold


def random_cut(rng: np.random.Generator, share: float, columns: int = 2) -> Cut:
    """A threshold `share` of the way from one ARD to the next, with points on both sides."""
    scene = draw(lambda: scene_of(clusters(rng, 12, columns) - 8, 3))
    low, high = np.unique(scene.simplified.ards)[rng.integers(1, 4) :][:2]
    return Cut(scene, float(low + share * (high - low)))


LINE = scene_of([0, 1, 3, 7], 1)  # its ARDs are 1, 1, 1/2 and 1/2
MILD = scene_of([0, 2, 5, 9], 1)  # 1, 1, 2/3 and 3/4
FIVE = scene_of([(2, 1), (9, 8), (1, 3), (3, 2), (7, 1)], 2)
STRAY_FIRST = scene_of([-9, 0, 1, 3, 8], 2)
CUTS = {
    "ordinary": Group(
        [Cut(LINE, 0.75), Cut(MILD, 0.7), Cut(FIVE, 0.4), Cut(FIVE, 0.6), Cut(STRAY_FIRST, 0.9)],
        lambda rng: [random_cut(rng, 0.5), random_cut(rng, 0.5)],
    ),
    "edges": Group(
        [Cut(LINE, 0.5), Cut(LINE, 1), Cut(LINE, 2), Cut(MILD, 0.6666666666667)],
        lambda rng: [random_cut(rng, 0), random_cut(rng, 1e-7)],
    ),
}


@step(CUTS)
def flag_outliers(cut: Cut) -> Case:
    ards = cut.scene.simplified.ards
    return cut.scene.case(
        ards,
        float(cut.threshold),
        expect=Flags(cut.flags),
        setting=f", with k = {cut.scene.k} and threshold {cut.threshold}",
        fact=lambda row: f"Its ARD is {number_text(ards[row])}.",
    )


flag_outliers.mistake(
    "not-strict",
    "also flags an ARD that is exactly at the threshold, or very near it",
    "Is 0.5 strictly below 0.5?",
    lambda ards, threshold: ards <= threshold,
)
flag_outliers.mistake(
    "reversed",
    "flags the high ARDs",
    "An outlier is less crowded than its neighbors. Is its ARD high or low?",
    lambda ards, threshold: ards > threshold,
    lambda ards, threshold: ards >= threshold,
)
flag_outliers.mistake(
    "tolerance",
    "rounds the ARDs, or demands a margin below the threshold",
    "An ARD that is only just below the threshold is still below it. Is your comparison exact?",
    lambda ards, threshold: ards < threshold - 1e-9,
)
flag_outliers.mistake(
    "returns-scores",
    "returns the ARDs of the outliers",
    "You picked them out with an array of Booleans. What does this step ask for?",
    lambda ards, threshold: ards[ards < threshold],
)
