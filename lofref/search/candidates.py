"""The interface that all search methods share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofref.arrays import Floats, Integers
from lofref.metrics import Metric
from lofref.parallel import cores


@dataclass(frozen=True, eq=False)
class Problem:
    """For each query, find the `count` nearest points and all that may be tied with the last."""

    points: Floats  # distinct, and sorted by their first column
    queries: Floats
    count: int
    metric: Metric
    slack: Callable[[Integers, Floats], Floats]  # (queries, radii) -> the width of a tie

    @property
    def is_small(self) -> bool:
        """Whether one scan is over before trials, threads or importing SciPy could pay off."""
        size, columns = self.points.shape
        return bool(max(len(self.queries), size) ** 2 * (columns + 10) <= 2e7)

    def distances(self, queries: Integers) -> Floats:
        return self.metric.matrix(self.queries.take(queries, axis=0), self.points)

    def measure(self, queries: Integers, points: Integers) -> Floats:
        """The distance from each query to the point at the same position."""
        size, lengths = 2**15 // self.points.shape[1], []
        for own, others in zip(portions(queries, size), portions(points, size), strict=True):
            differences = self.queries.take(own, axis=0)
            differences -= self.points.take(others, axis=0)
            lengths.append(self.metric.length(differences))
        return np.concatenate(lengths)

    def sample(self, size: int) -> Integers:
        """Evenly spread queries."""
        size = min(size, len(self.queries))
        return (2 * np.arange(size) + 1) * len(self.queries) // (2 * size)

    @cached_property
    def probe(self) -> "Probe":
        queries = self.sample(8)
        distances = self.distances(queries)
        radii = np.partition(distances, self.count - 1)[:, self.count - 1]
        return Probe(queries, distances, radii + self.slack(queries, radii))


class Probe(NamedTuple):
    """A few queries measured against all points, to judge how best to search for the rest."""

    queries: Integers
    distances: Floats
    radii: Floats

    def within(self, factor: float) -> float:
        """The mean number of points within a multiple of the k-distance."""
        return np.count_nonzero(self.distances <= factor * self.radii[:, None]) / len(self.queries)


class Candidates(NamedTuple):
    """One row for each query, nearest first. Short rows are padded with infinite distances."""

    points: Integers
    distances: Floats
    horizon: Floats  # a point that was left out is at least this far away

    @classmethod
    def sorting(cls, points: Integers, distances: Floats, horizon: Floats) -> "Candidates":
        if (distances[:, 1:] >= distances[:, :-1]).all():
            return cls(points, distances, horizon)
        order = np.argsort(distances, axis=1)
        order += np.arange(0, distances.size, distances.shape[1])[:, None]
        return cls(points.take(order), distances.take(order), horizon)


class Searcher(ABC):
    """Proposes candidates. A query whose horizon is too close is tried again."""

    needs_width = True  # otherwise it sees for itself how many points can be neighbors

    def __init__(self, problem: Problem, fallback: "Searcher | None" = None) -> None:
        self.problem, self._fallback = problem, fallback

    @abstractmethod
    def nearest(self, queries: Integers, width: int) -> Candidates:
        """The `width` nearest points, or else all that can be neighbors."""

    @property
    def fallback(self) -> "Searcher":
        """The searcher for scattered queries, such as those that need a second try."""
        return self._fallback or self

    def batches(self) -> list[Integers]:
        return portions(self.order(), self.batch_size())

    def order(self) -> Integers:
        """The order in which the queries are best asked."""
        return np.argsort(self.problem.queries[:, 0], kind="stable")

    def batch_size(self) -> int:
        """Enough queries to outweigh Python's overhead, and few enough to stay in the cache."""
        queries = len(self.problem.queries)
        rounds = math.ceil(queries * self.problem.count / 2**17 / cores())
        return max(math.ceil(queries / (rounds * cores())), min(400, 2**17 // self.problem.count))

    def running(self) -> AbstractContextManager[object]:
        """Held while `nearest` is being called, often from several threads."""
        return nullcontext()


def portions(queries: Integers, size: int) -> list[Integers]:
    size = max(size, 1)
    return [queries[start : start + size] for start in range(0, len(queries), size)]
