"""Who is whose neighbor: the one place where k-distance and N(p) are decided."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofref import search
from lofref.arrays import Booleans, Floats, Integers
from lofref.parallel import in_parallel
from lofref.piles import Piles
from lofref.search.candidates import Candidates, Problem, Searcher, portions
from lofref.space import Space


class Edges(NamedTuple):
    """The neighborhoods of some queries, laid end to end."""

    queries: Integers
    radii: Floats
    bounds: Integers  # query i owns the entries from bounds[i] up to bounds[i + 1]
    piles: Integers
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
        """For each query, the mean over its neighbors of a value that each pile has."""
        return self.mean(lambda edges: values.take(edges.piles))

    @cached_property
    def _addresses(self) -> Integers:
        addresses = np.empty((len(self.radii), 3), np.intp)
        for number, block in enumerate(self.blocks):
            addresses[block.queries, 0] = number
            addresses[block.queries, 1] = block.bounds[:-1]
            addresses[block.queries, 2] = block.bounds[1:]
        return addresses

    def neighborhood(self, query: int) -> tuple[Integers, Floats]:
        """The piles around one query, and their distances."""
        number, start, stop = self._addresses[query]
        return self.blocks[number].piles[start:stop], self.blocks[number].distances[start:stop]


def connect(space: Space, piles: Piles, k: int, new_rows: Integers | None = None) -> Graph:
    """The neighborhoods, among the piles, of each pile or else of each of the `new_rows`."""
    own = new_rows is None
    rows = piles.representatives if new_rows is None else new_rows
    # A pile finds itself too, so it looks for one point more.
    rule = _Rule(space, piles, rows, count=k + own, own=own)
    points = space.coordinates.take(piles.representatives, axis=0)
    problem = Problem(
        points=points,
        queries=points if own else space.coordinates[rows],
        count=min(rule.count, len(piles)),
        metric=space.metric,
        slack=lambda queries, radii: space.slack(rows[queries], radii),
    )
    searcher = search.choose_searcher(problem)
    width = rule.count + 1  # one spare candidate shows that no tie follows
    with searcher.running():
        if searcher.needs_width and len(rows) > 1000:
            # Asking twice costs more than asking for a few too many, so see how common ties are.
            pilot = rule.edges(searcher.fallback, problem.sample(32), 2 * width)
            lengths = np.sort(np.concatenate([np.diff(block.bounds) for block in pilot]))
            width = max(width, int(lengths[-3]) + own + 1)
        found = in_parallel(lambda batch: rule.edges(searcher, batch, width), searcher.batches())
    return Graph([block for blocks in found for block in blocks])


@dataclass(frozen=True, eq=False)
class _Rule:
    """N(p) is every other point within the distance at which `count` points are reached."""

    space: Space
    piles: Piles
    rows: Integers  # where each query lies in the space
    count: int
    own: bool  # whether query i is pile i

    def edges(self, searcher: Searcher, queries: Integers, width: int) -> list[Edges]:
        found = searcher.nearest(queries, min(width, len(self.piles)))
        if len(self.piles) == len(self.piles.order):
            sizes, radii = None, found.distances[:, self.count - 1].copy()
        else:
            sizes = self.piles.sizes.take(found.points)
            last = (sizes.cumsum(axis=1) >= self.count).argmax(axis=1)
            radii = found.distances[np.arange(len(queries)), last]
        slack = self.space.slack(self.rows[queries], radii)

        blocks = []
        complete = found.horizon > radii + slack
        if not complete.all():
            fallback = searcher.fallback
            wider = 2 * width if fallback is searcher else width
            for again in portions(queries[~complete], min(2**19 // width, fallback.batch_size())):
                blocks += self.edges(fallback, again, wider)
            queries, radii, slack = queries[complete], radii[complete], slack[complete]
            found = Candidates(*(part.compress(complete, 0) for part in found))  # type: ignore[arg-type]
            sizes = None if sizes is None else sizes[complete]
        if len(queries):
            self._check_resolution(queries, radii, found)
            inside = found.distances <= (radii + slack)[:, None]
            if slack.any():
                self._settle_close_calls(queries, found, radii, slack, inside)
            blocks.append(self._pack(queries, radii, found, sizes, inside))
        return blocks

    def _check_resolution(self, queries: Integers, radii: Floats, found: Candidates) -> None:
        """Refuse a k-distance that is only zero, or nearly so, for want of range in floats."""
        tiny = np.flatnonzero(radii < self.space.resolution)
        if not tiny.size or self.space.on_grid:
            return
        query, slot = np.nonzero(found.distances[tiny] < self.space.resolution)
        rows = self.rows[queries[tiny[query]]]
        others = self.piles.representatives[found.points[tiny[query], slot]]
        distinct = (self.space.values[rows] != self.space.values[others]).any(axis=1)
        if distinct.any():
            raise ValueError(
                f"rows {rows[distinct][0]} and {others[distinct][0]} differ by less than "
                f"{self.space.resolution / self.space.scale:.0e}, the limit for data of this "
                "size; round or rescale the data"
            )

    def _settle_close_calls(
        self, queries: Integers, found: Candidates, radii: Floats, slack: Floats, inside: Booleans
    ) -> None:
        """Take out of `inside` the points that exact arithmetic puts beyond the k-distance."""
        close = inside & (found.distances > (radii - slack)[:, None])
        doubtful = np.flatnonzero(np.einsum("ij->i", close, dtype=np.intp) > 1)
        if not doubtful.size or (grains := self.space.grains) is None:
            return
        # Short decimals cannot be nearly tied without being tied, which settles most calls.
        theirs = grains[self.piles.representatives[found.points[doubtful]]]
        finest = theirs.min(axis=1, where=close[doubtful], initial=np.inf)
        finest = np.minimum(finest, grains[self.rows[queries[doubtful]]])
        gaps = self.space.smallest_gap(finest, (radii + slack)[doubtful])
        for query in doubtful[gaps <= 4 * slack[doubtful]]:
            slots = np.flatnonzero(close[query])
            piles = found.points[query, slots]
            totals = self.space.exact_totals(
                self.rows[queries[query]], self.piles.representatives[piles]
            )
            order = totals.argsort()
            nearer = self.piles.sizes[found.points[query, : slots[0]]].sum()
            last = (nearer + self.piles.sizes[piles[order]].cumsum() >= self.count).argmax()
            inside[query, slots] = totals <= totals[order[last]]

    def _pack(
        self,
        queries: Integers,
        radii: Floats,
        found: Candidates,
        sizes: Integers | None,
        inside: Booleans,
    ) -> Edges:
        if self.own:
            itself = found.points == queries[:, None]
            if sizes is None:
                inside &= ~itself
            else:
                sizes = sizes - itself
                inside &= sizes > 0
        lengths = np.einsum("ij->i", inside, dtype=np.intp)
        bounds = np.concatenate([[0], lengths.cumsum()])
        # Rounding may have left a tied neighbor just outside the radius.
        distances = np.minimum(found.distances, radii[:, None], out=found.distances)[inside]
        distances /= self.space.scale
        piles = found.points[inside].astype(np.int32)
        weights = None if sizes is None else sizes[inside].astype(np.int32)
        return Edges(queries, radii / self.space.scale, bounds, piles, distances, weights)
