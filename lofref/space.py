"""Coordinates in which rounding cannot break a tie.

A float stands for the decimal that Python prints for it. Data is of one of three kinds:

- Decimals on one grid, the usual case. They become whole numbers, on which floats are exact.
- Other written decimals (15 digits at most, or whole). Floats narrow the choice, and decimal
  arithmetic decides near ties.
- Computed values, such as 3 * 0.1 = 0.30000000000000004. Their last digits are rounding error,
  so distances that differ by no more than that error are tied. That is why scaling keeps ties.
"""

import math
from dataclasses import dataclass
from decimal import localcontext
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofref import decimals
from lofref.arrays import EPSILON, LARGEST_EXACT_WHOLE, Floats, Integers
from lofref.metrics import Metric


@dataclass(frozen=True, eq=False)
class Space:
    """Points and a metric. Distances in `coordinates` are `scale` times the true ones."""

    values: Floats
    metric: Metric
    coordinates: Floats
    scale: float
    on_grid: bool
    noise: Floats  # for each point, how far rounding may have moved it

    @classmethod
    def of(cls, values: Floats, metric: Metric) -> "Space":
        if grid := decimals.common_grid(values):
            steps, places = grid
            return cls(values, metric, steps, 10.0**places, True, np.zeros(len(values)))
        shifted = _without_offsets(values)
        magnitudes = np.abs(shifted)
        # As high as squares allow, which leaves the most room for small distances.
        scale = 2.0 ** min(480 - math.frexp(magnitudes.max())[1], 1000)
        if (shifted[0] == np.rint(shifted[0])).any():
            whole = (shifted == np.rint(shifted)) & (magnitudes <= LARGEST_EXACT_WHOLE)
            magnitudes[:, whole.all(axis=0)] = 0
        noise = np.einsum("ij->i", magnitudes) * scale * EPSILON
        return cls(values, metric, shifted * scale, scale, False, noise)

    @property
    def resolution(self) -> float:
        """The smallest distance, in coordinates, whose square and inverse floats can hold."""
        return max(2.0**-490, 1e-300 * self.scale)

    def slack(self, rows: Integers, radii: Floats) -> Floats:
        """How far apart two equal distances of about `radii` from `rows` can come out."""
        slack: Floats = 4 * (self.noise[rows] + EPSILON * self.values.shape[1] * radii)
        if not self.on_grid:
            return np.where(radii > 0, slack, 0)
        exact_below = 2**25 if self.metric.order == 2 else LARGEST_EXACT_WHOLE
        return np.where(radii < exact_below, 0, slack)

    @cached_property
    def grains(self) -> Floats | None:
        """For each point, a power of ten that divides its values, or 0. None for computed data."""
        grains = decimals.grains(self.values)
        if grains is None:
            return None
        with np.errstate(over="ignore"):  # every power of ten divides 0
            return np.asarray(grains.min(axis=1) * self.scale)

    def smallest_gap(self, grains: Floats, radii: Floats) -> Floats:
        """The least by which distances up to `radii` can differ, between points of these grains."""
        return grains * (grains / (2 * radii)) if self.metric.order == 2 else grains

    def exact_totals(self, row: int, others: Integers) -> NDArray[Any]:
        """Decimals, free of rounding, that order `others` by their distance from `row`."""
        points = decimals.as_written(self.values[np.append(row, others)])
        with localcontext(decimals.EXACT_ARITHMETIC):
            return self.metric.total(points[1:] - points[0])

    def distances_from(self, row: int) -> Floats:
        return self.metric.length(self.coordinates - self.coordinates[row]) / self.scale


def _without_offsets(values: Floats) -> Floats:
    """Move columns such as 1700000000.123 to zero, in decimal, before floats lose their digits."""
    shifted = values
    for column in np.flatnonzero(np.abs(values[0] - values[-1]) < np.abs(values[0]) / 100):
        line = values[:, column]
        spread = np.ptp(line)
        grid = decimals.common_grid(line) if spread else (line, 0)  # a constant adds no noise
        if grid and spread < np.abs(line).min() / 100:
            steps, places = grid
            shifted = values.copy() if shifted is values else shifted
            shifted[:, column] = decimals.from_steps(steps - steps.min(), places)
    return shifted
