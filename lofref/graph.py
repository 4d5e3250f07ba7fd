"""The neighbor graph, and means over each neighborhood."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofref.arrays import Floats, Integers
from lofref.memory import require_memory
from lofref.parallel import in_parallel


class Edges(NamedTuple):
    """The neighborhoods of some queries, laid end to end."""

    queries: Integers
    radii: Floats
    bounds: Integers  # query i owns the entries from bounds[i] up to bounds[i + 1]
    points: Integers
    distances: Floats
    weights: Integers | None  # how many neighbors an entry stands for; None if always one


@dataclass(frozen=True, eq=False)
class Graph:
    """The neighborhood of every query. It stays in blocks, which fit the processor's cache."""

    blocks: list[Edges]

    def _gather(self, parts: list[Floats]) -> Floats:
        whole = np.empty(sum(map(len, parts)))
        for block, part in zip(self.blocks, parts, strict=True):
            whole[block.queries] = part
        return whole

    def _sum(self, term: Callable[[Edges], Floats]) -> Floats:
        def add_up(block: Edges) -> Floats:
            terms = term(block) if block.weights is None else term(block) * block.weights
            return np.add.reduceat(terms, block.bounds[:-1])

        if len(self.radii) < 20_000:  # done sooner than threads could start
            return self._gather([add_up(block) for block in self.blocks])
        return self._gather(in_parallel(add_up, self.blocks))

    @cached_property
    def radii(self) -> Floats:
        return self._gather([block.radii for block in self.blocks])

    @cached_property
    def cardinals(self) -> Integers:
        cardinals = np.empty(len(self.radii), np.int64)
        for block in self.blocks:
            if block.weights is None:
                cardinals[block.queries] = block.bounds[1:] - block.bounds[:-1]
            else:
                cardinals[block.queries] = np.add.reduceat(block.weights, block.bounds[:-1])
        return cardinals

    def mean(self, term: Callable[[Edges], Floats]) -> Floats:
        """For each query, the mean of `term` over its neighbors."""
        return self._sum(term) / self.cardinals

    def mean_of(self, values: Floats) -> Floats:
        """For each query, the mean over its neighbors of a value that each distinct point has."""
        return self.mean(lambda edges: values.take(edges.points))

    @cached_property
    def _addresses(self) -> Integers:
        addresses = np.empty((len(self.radii), 3), np.intp)
        for number, block in enumerate(self.blocks):
            addresses[block.queries, 0] = number
            addresses[block.queries, 1] = block.bounds[:-1]
            addresses[block.queries, 2] = block.bounds[1:]
        return addresses

    def neighborhood(self, query: int) -> tuple[Integers, Floats]:
        """The distinct points around one query, and their distances."""
        number, start, stop = self._addresses[query]
        return self.blocks[number].points[start:stop], self.blocks[number].distances[start:stop]


def require_room(queries: int, neighbors: int, k: int) -> None:
    """Raise a `MemoryError` unless a graph with that many neighbors for each query fits."""
    what = f"{queries:,} points with {neighbors:,} neighbors each"
    what += " (ties included)" if neighbors > k else ""
    needed = 12 * queries * int(neighbors)  # a 32-bit index and a distance
    require_memory(needed, what, "use a smaller k or fewer rows")
