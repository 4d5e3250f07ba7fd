"""Scores that can explain and plot themselves, and the arithmetic that both variants share."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from lofref.arrays import Floats
from lofref.scores import Scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lofref.tutorial import Explanation


class Result(Scores):
    """The tutorial and matplotlib are imported on use, so that scoring needs NumPy alone."""

    def explain(
        self, point: Hashable | None = None, *, threshold: float | None = None
    ) -> Explanation:
        """Every step with this data's numbers in the formulas, for all points or for one."""
        from lofref.tutorial import explain

        return explain(self, point, threshold=threshold)

    def plot(
        self,
        threshold: float | None = None,
        *,
        point: Hashable | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw the points and their scores, with the outliers or one neighborhood marked."""
        from lofref.plots import plot

        return plot(self, threshold, point=point, ax=ax)


def inverse(mean_distances: Floats) -> Floats:
    """A density. More than k copies of a point make it infinite."""
    with np.errstate(divide="ignore"):
        return 1 / mean_distances


def density_ratio(numerator: Floats, denominator: Floats) -> Floats:
    """A point of infinite density is as dense as its neighbors, which are its copies."""
    ratio = np.ones_like(numerator)
    return np.divide(numerator, denominator, out=ratio, where=numerator != denominator)
