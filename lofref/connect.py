"""Build the neighbor graph: the one place where k-distance and N(p) are decided exactly."""

from dataclasses import dataclass

import numpy as np

from lofref import search
from lofref.arrays import Booleans, Floats, Integers
from lofref.graph import Edges, Graph, require_room
from lofref.parallel import in_parallel
from lofref.search.candidates import Candidates, Problem, Searcher, portions
from lofref.space import Space
from lofref.unique_rows import UniqueRows


def connect(space: Space, unique: UniqueRows, k: int, new_rows: Integers | None = None) -> Graph:
    """The neighborhoods, among the distinct points, of each of them or else of the `new_rows`."""
    own = new_rows is None
    rows = unique.representatives if new_rows is None else new_rows
    # A point of the data finds itself too, so it looks for one point more.
    rule = _NeighborRule(space, unique, rows, count=k + own, own=own)
    points = space.coordinates.take(unique.representatives, axis=0)
    problem = Problem(
        points=points,
        queries=points if own else space.coordinates[rows],
        count=min(rule.count, len(unique)),
        metric=space.metric,
        slack=lambda queries, radii: space.slack(rows[queries], radii),
    )
    require_room(len(rows), k * len(unique) // len(unique.order), k)
    searcher = search.choose_searcher(problem)
    width = rule.count + 1  # one spare candidate shows that no tie follows
    with searcher.running():
        if len(rows) > (1000 if searcher.needs_width else 10_000):
            # See how common ties are: asking twice costs more than asking for a few too many.
            pilot = rule.edges(searcher.fallback, problem.sample(32), 2 * width)
            lengths = np.sort(np.concatenate([np.diff(block.bounds) for block in pilot]))
            require_room(len(rows), lengths[len(lengths) // 2], k)
            width = max(width, int(lengths[-3]) + own + 1)
        found = in_parallel(lambda batch: rule.edges(searcher, batch, width), searcher.batches())
    return Graph([block for blocks in found for block in blocks])


@dataclass(frozen=True, eq=False)
class _NeighborRule:
    """N(p) is every other point within the distance at which `count` points are reached."""

    space: Space
    unique: UniqueRows
    rows: Integers  # where each query lies in the space
    count: int
    own: bool  # whether query i is distinct point i

    def edges(self, searcher: Searcher, queries: Integers, width: int) -> list[Edges]:
        found = searcher.nearest(queries, min(width, len(self.unique)))
        if len(self.unique) == len(self.unique.order):
            sizes, radii = None, found.distances[:, self.count - 1].copy()
        else:
            sizes = self.unique.sizes.take(found.points)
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
            found = Candidates(*(part.compress(complete, 0) for part in found))
            sizes = None if sizes is None else sizes[complete]
        if len(queries):
            self._check_resolution(queries, radii, found)
            inside = found.distances <= (radii + slack)[:, None]
            if slack.any():
                self._resolve_near_ties(queries, found, radii, slack, inside)
            blocks.append(self._pack(queries, radii, found, sizes, inside))
        return blocks

    def _check_resolution(self, queries: Integers, radii: Floats, found: Candidates) -> None:
        """Refuse a k-distance that is only zero, or nearly so, for want of range in floats."""
        tiny = np.flatnonzero(radii < self.space.resolution)
        if not tiny.size or self.space.on_grid:
            return
        query, slot = np.nonzero(found.distances[tiny] < self.space.resolution)
        rows = self.rows[queries[tiny[query]]]
        others = self.unique.representatives[found.points[tiny[query], slot]]
        distinct = (self.space.values[rows] != self.space.values[others]).any(axis=1)
        if distinct.any():
            raise ValueError(
                f"rows {rows[distinct][0]} and {others[distinct][0]} differ by less than "
                f"{self.space.resolution / self.space.scale:.0e}, the limit for data of this "
                "size; round or rescale the data"
            )

    def _resolve_near_ties(
        self, queries: Integers, found: Candidates, radii: Floats, slack: Floats, inside: Booleans
    ) -> None:
        """Take out of `inside` the points that exact arithmetic puts beyond the k-distance."""
        close = inside & (found.distances > (radii - slack)[:, None])
        doubtful = np.flatnonzero(np.einsum("ij->i", close, dtype=np.intp) > 1)
        if not doubtful.size or (grains := self.space.grains) is None:
            return
        # Short decimals cannot be nearly tied without being tied, which settles most cases.
        theirs = grains[self.unique.representatives[found.points[doubtful]]]
        finest = theirs.min(axis=1, where=close[doubtful], initial=np.inf)
        finest = np.minimum(finest, grains[self.rows[queries[doubtful]]])
        gaps = self.space.smallest_gap(finest, (radii + slack)[doubtful])
        for query in doubtful[gaps <= 4 * slack[doubtful]]:
            slots = np.flatnonzero(close[query])
            points = found.points[query, slots]
            totals = self.space.exact_totals(
                self.rows[queries[query]], self.unique.representatives[points]
            )
            order = totals.argsort()
            nearer = self.unique.sizes[found.points[query, : slots[0]]].sum()
            last = (nearer + self.unique.sizes[points[order]].cumsum() >= self.count).argmax()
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
        points = found.points[inside].astype(np.int32)
        weights = None if sizes is None else sizes[inside].astype(np.int32)
        return Edges(queries, radii / self.space.scale, bounds, points, distances, weights)
