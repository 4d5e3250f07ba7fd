"""Group equal rows, so that a million copies of a point cost as much as one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofref.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class UniqueRows:
    """The distinct points, in an order that does not depend on the order of the rows.

    All later arithmetic is done once for each, so shuffling the rows changes no bit of a result.
    """

    order: Integers  # the rows, with copies next to one another
    starts: Integers  # where each point's copies begin in `order`
    sizes: Integers

    @classmethod
    def of(cls, values: Floats) -> "UniqueRows":
        order, used = np.argsort(values[:, 0]), 1
        # Sort by ever more columns, until only true copies are left tied.
        while True:
            leading = values[:, :used].take(order, axis=0)
            differs = (leading[1:] != leading[:-1]).any(axis=1)
            if used >= values.shape[1] or differs.all():
                break
            tied = np.flatnonzero(~differs)
            if np.array_equal(values.take(order[tied], 0), values.take(order[tied + 1], 0)):
                break
            used *= 4
            order = np.lexsort(values[:, :used].T[::-1])
        bounds = np.flatnonzero(np.concatenate([[True], differs, [True]]))
        return cls(order, bounds[:-1], bounds[1:] - bounds[:-1])

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def representatives(self) -> Integers:
        """One row for each distinct point."""
        return self.order[self.starts]

    @cached_property
    def of_row(self) -> Integers:
        """For each row, its distinct point."""
        points = np.empty_like(self.order)
        points[self.order] = np.repeat(np.arange(len(self)), self.sizes)
        return points

    def rows(self, points: Integers) -> Integers:
        """All rows of the given distinct points, in their order."""
        sizes = self.sizes[points]
        shifts = self.starts[points] - (np.cumsum(sizes) - sizes)
        rows: Integers = self.order[np.repeat(shifts, sizes) + np.arange(sizes.sum())]
        return rows
