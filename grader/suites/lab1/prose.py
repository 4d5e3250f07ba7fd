"""What lab 1's prose says of its metric, and the numbers of its worked examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import lofref

from ..scenes import Scene
from .cases import METRIC, scene_of

CITY = [(x, y) for x in (0, 0.5, 1, 1.5) for y in (4, 4.5, 5, 5.5)]
FARMS = [(x, y) for x in (9, 13, 17) for y in (1, 5, 9)]


@dataclass(frozen=True)
class Example:
    """In the prose, `seven.A.density` is the density of the point A, rounded to be read."""

    scene: Scene
    rows: dict[str, int]

    def __getitem__(self, name: str) -> dict[str, Any]:
        row, result = self.rows[name], self.scene.simplified
        distances = {o: round(self.scene.distances[row, i], 2) for o, i in self.rows.items()}
        others = sorted(distances.keys() - {name}, key=lambda other: (distances[other], other))
        neighbors = [o for o in others if self.scene.neighbors[row, self.rows[o]]]
        return {
            "to": {other: f"{distances[other]:g}" for other in others},
            "neighbors": neighbors,
            "near": [f"{distances[other]:g}" for other in neighbors],
            "radius": f"{round(self.scene.radii[row], 2):g}",
            "cardinal": result.cardinals[row],
            "density": f"{result.densities[row]:.3f}",
            "ard": f"{result.ards[row]:.3f}",
            "is_outlier": result.ards[row] < 0.5,
        }


SEVEN = np.asarray(lofref.datasets.load("seven_points"))
PROSE = {
    "metric": METRIC,
    "seven": Example(scene_of(SEVEN, 2), {name: row for row, name in enumerate("ABCDEFG")}),
    "region": Example(scene_of([*CITY, *FARMS, (3.5, 5)], 3), {"P": 25, "Q": 20}),
}
