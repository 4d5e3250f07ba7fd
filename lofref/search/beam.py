"""Beam search down a balanced k-d tree, for many leaves at once: the way for two columns.

Each node keeps the nodes of its level whose boxes are nearest to its own, chosen among the
children of those that its parent kept. A leaf keeps points, which its queries then scan. All lists
of a level are equally long, so each step is arithmetic on whole arrays.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lofref.arrays import Floats, Integers
from lofref.search.candidates import Candidates, Problem, Searcher
from lofref.search.selection import along_rows, by_packed_keys


class Boxes(NamedTuple):
    """The corners of one level's nodes, as (columns, nodes)."""

    lows: Floats
    highs: Floats


class Beam(Searcher):
    """Finds the points' own neighbors, and leaves stragglers such as outliers to the fallback."""

    def __init__(self, problem: Problem, fallback: Searcher) -> None:
        super().__init__(problem, fallback)
        size = len(problem.points)
        depth = max(int(math.log2(size / max(problem.count / 2, 8))), 0)
        self.leaf_size = math.ceil(size / 2**depth)
        # Some points fill a second slot, so that all leaves are equally large.
        filled = np.append(np.arange(size), problem.sample(self.leaf_size * 2**depth - size))
        slots, self.columns = _kd_sort(problem.points.T.take(filled, axis=1), depth)
        self.points, self.is_filler = filled[slots], slots >= size
        self.slot_of = np.empty_like(slots)
        self.slot_of[slots] = np.arange(len(slots))
        targets = np.where(self.is_filler, np.inf, self.columns)
        self.levels = [Boxes(targets, targets), *_levels(self.columns, self.leaf_size)][::-1]

    def order(self) -> Integers:
        return self.points[~self.is_filler]

    def nearest(self, queries: Integers, width: int) -> Candidates:
        if 2 * width > len(self.problem.points):
            return self.fallback.nearest(queries, width)
        metric, slots = self.problem.metric, self.slot_of[queries]
        leaves = np.arange(slots[0] // self.leaf_size, slots[-1] // self.leaf_size + 1)
        near, margins = self._descend(leaves, width)
        own = self.columns.reshape(len(self.columns), -1, self.leaf_size).take(leaves, axis=1)
        found = []
        step = max(2**16 // (near.shape[1] * self.leaf_size), 1)
        for start in range(0, len(leaves), step):
            part = slice(start, start + step)
            around = self.levels[-1].lows.take(near[part], axis=1)
            totals = metric.pairwise_totals(own[:, part], around).reshape(-1, near.shape[1])
            chosen, floors = by_packed_keys(totals, width)
            points = along_rows(self.points.take(near[part]), chosen.reshape(around.shape[1], -1))
            found.append((points.reshape(chosen.shape), along_rows(totals, chosen), floors))
        rows = slots - leaves[0] * self.leaf_size
        points, totals, floors = (np.concatenate(x).take(rows, 0) for x in zip(*found, strict=True))

        # To reach a point beyond the margin, a query must first get out of its leaf's box.
        lows, highs = (corners[:, leaves, None] for corners in self.levels[-2])
        depths = np.minimum(own - lows, highs - own).min(axis=0)
        reach = np.where(margins[:, None] > 0, depths + metric.root(margins)[:, None], 0)
        horizon = np.minimum(metric.root(floors), reach.take(rows)) * (1 - 1e-10)
        return Candidates.sorting(points, metric.root(totals), horizon)

    def _descend(self, leaves: Integers, width: int) -> tuple[Integers, Floats]:
        """For each leaf, the slots around it, and a floor on its gap to all others, as a total."""
        metric, columns = self.problem.metric, len(self.columns)
        # Any number is safe. This many fill a leaf's box, grown by a little over the k-distance.
        wanted = int((self.leaf_size ** (1 / columns) + 1.4 * width ** (1 / columns)) ** columns)
        nodes, near, margins = np.zeros(1, np.intp), np.zeros((1, 1), np.intp), np.full(1, np.inf)
        for level in range(1, len(self.levels)):
            own = self.levels[min(level, len(self.levels) - 2)]
            others, above = self.levels[level], self.levels[level - 1]
            fan = others.lows.shape[1] // above.lows.shape[1]
            near = (near[:, :, None] * fan + np.arange(fan)).reshape(len(near), -1)
            keep = wanted
            if own is others:  # a level of nodes, and not yet the points
                span = self.levels[-2].lows.shape[1] // own.lows.shape[1]
                children = np.arange(leaves[0] // span, leaves[-1] // span + 1)
                parents = children // fan - nodes[0]
                nodes, near, margins = children, near[parents], margins[parents]
                keep = (2 if span == 1 else 4) * wanted // self.leaf_size
            if keep < near.shape[1]:
                gaps = np.maximum(
                    others.lows.take(near, axis=1) - own.highs[:, nodes, None],
                    own.lows[:, nodes, None] - others.highs.take(near, axis=1),
                )
                totals = metric.combine.reduce(metric.term(np.maximum(gaps, 0, out=gaps)))
                chosen, floors = by_packed_keys(totals, keep)
                near, margins = along_rows(near, chosen), np.minimum(margins, floors)
        return near, margins


def _kd_sort(columns: Floats, depth: int) -> tuple[Integers, Floats]:
    """Halve every node along its widest side, `depth` times. Gives the order, and the columns."""
    order = np.arange(columns.shape[1])
    for level in range(depth):
        nodes = columns.reshape(len(columns), 2**level, -1)
        size = nodes.shape[2]
        keys = nodes[np.ptp(nodes, axis=2).argmax(axis=0), np.arange(2**level)]
        moves = (keys.argpartition(size // 2) + np.arange(0, keys.size, size)[:, None]).ravel()
        order, columns = order.take(moves), columns.take(moves, axis=1)
    return order, columns


def _levels(columns: Floats, leaf_size: int) -> Iterator[Boxes]:
    """From the leaves up to the root."""
    boxes, fan = Boxes(columns, columns), leaf_size
    while (size := boxes.lows.shape[1]) > 1:
        starts = np.arange(0, size, fan)
        lows = np.minimum.reduceat(boxes.lows, starts, axis=1)
        boxes, fan = Boxes(lows, np.maximum.reduceat(boxes.highs, starts, axis=1)), 4
        yield boxes
