"""The whole method in stages. A known mistake of an assembling step replaces one of them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .formulas import Array, Function, mean, right_distances, right_lof, right_mask, right_radii


@dataclass(frozen=True)
class Pipeline:
    """Classic LOF, as a function of the points and k."""

    metric: str
    distances: Function = right_distances
    radii: Function = right_radii
    neighbors: Function = lambda d, r, k: right_mask(d, r)
    reach: Function = np.maximum
    density: Function = lambda reach, m: 1 / mean(reach, m)
    result: Function = right_lof

    def __call__(self, points: Array, k: int) -> Any:
        d = self.distances(points, self.metric)
        r = self.radii(d, k)
        m = self.neighbors(d, r, k)
        return self.result(self.density(self.reach(d, r), m), m)

    def but(self, **stages: Any) -> "Pipeline":
        return replace(self, **stages)

    def shifting_k(self, shift: int) -> list["Pipeline"]:
        """With a k that is off by `shift`, as it comes and kept within its range."""
        return [
            self.but(radii=lambda d, k: right_radii(d, k + shift)),
            self.but(radii=lambda d, k: right_radii(d, np.clip(k + shift, 1, len(d) - 1))),
        ]
