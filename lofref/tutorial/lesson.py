"""What every step of one explanation needs to know."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lofref import display
from lofref.arrays import Booleans, Floats, Integers
from lofref.scores import Scores, Variant
from lofref.tutorial.document import Mark, Picture
from lofref.tutorial.numerals import Numerals

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_LISTED = 30
RUNNERS_UP = 2  # points beyond the neighborhood that are shown for contrast


class Neighborhood(NamedTuple):
    """N(p), nearest first. `order` sorts whatever follows `result.neighbors[p]` alike."""

    rows: Integers
    distances: Floats
    tied: Booleans
    order: Integers

    def mark(self, place: int) -> Mark:
        return "tie" if self.tied[place] else "neighbor"


@dataclass(frozen=True, eq=False)
class Lesson:
    result: Scores
    row: int | None  # the one point to explain, if not all
    threshold: float
    fractions: bool

    @property
    def variant(self) -> Variant:
        return self.result.variant

    @cached_property
    def neighborhoods(self) -> dict[int, Neighborhood]:
        """Of the rows that are explained."""
        rows = range(len(self.result.points)) if self.row is None else [self.row]
        return {row: self._neighborhood(row) for row in rows}

    @cached_property
    def numerals(self) -> Numerals:
        """Precise enough for every comparison that the steps make to be seen in print."""
        result, lengths, ratios = self.result, [], []
        for row, around in self.neighborhoods.items():
            shown = around.distances[:MOST_LISTED]
            edge = around.distances[-1], *self.beyond(row)[1]
            compared = [
                *pairwise([*shown, *edge]),
                *zip(shown, result.k_distances[around.rows], strict=False),
            ]
            lengths += [pair for pair in compared if not math.isclose(*pair, rel_tol=1e-14)]
            if edge[1:] and edge[0] < edge[1]:  # however close, one is a neighbor and one is not
                lengths.append((edge[0], edge[1]))
            pair = result.steps.scores[row], self.threshold
            if np.isfinite(pair).all() and not math.isclose(*pair, rel_tol=1e-12):
                ratios.append(pair)
        return Numerals.separating(lengths, ratios, fractions=self.fractions)

    def beyond(self, row: int) -> tuple[Integers, Floats]:
        """The points to show outside N(row), nearest first, and their distances."""
        distances = self.result.distances_from(row)
        rows = np.argsort(distances, kind="stable")
        rows = rows[~np.isin(rows, np.append(self.neighborhoods[row].rows, row))]
        rows = rows if self.row is None else rows[:RUNNERS_UP]
        return rows, distances[rows]

    @property
    def example(self) -> int:
        """The point that the examples use."""
        return int(display.outlyingness(self.result).argmax()) if self.row is None else self.row

    def name(self, row: int) -> str:
        return display.name_of(self.result, row)

    def picture(self, description: str, row: int | None) -> Picture:
        def draw() -> "Figure":
            from lofref import plots

            figure = plots.new_figure()
            plots.plot_row(self.result, self.threshold, row, figure.add_subplot())
            return figure

        return Picture(description, draw)

    def _neighborhood(self, row: int) -> Neighborhood:
        distances = self.result.neighbors.distances(row)
        order = np.argsort(distances, kind="stable")
        # Only a tie that lets in more than k neighbors is worth a mark.
        on_edge = np.isclose(distances[order], self.result.k_distances[row], rtol=1e-14, atol=0)
        tied = on_edge & (len(order) > self.result.k)
        return Neighborhood(self.result.neighbors[row][order], distances[order], tied, order)
