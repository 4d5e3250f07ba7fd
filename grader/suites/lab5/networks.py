"""The scenes of every step, from three points to a city.

Distances are Manhattan and coordinates whole, so every tie survives the tree's arithmetic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lofkit.steps import Case, Group, Numbers, listing

from ..scenes import Scene, clusters, draw, grid, place_text

CITY_SIZE, CITY_K = 5000, 2
# A city's distance matrix takes 200 MB, and even a Boolean mask 25 MB. Its pairs take 0.2 MB as
# an array, and under a quarter of the limit as a list of tuples.
MEMORY_MB = 20
# In multiples of the 3 seconds that a call may take. Building a tree for each point needs 4 s.
CITY_PATIENCE = 4
LARGE_STAR = 40  # its radius, which makes 160 ties, in the check and in grading alike
TOLD = 10  # feedback spells out scenes of up to this many points


@dataclass(frozen=True, eq=False)
class Network(Scene):
    """A scene that never needs its distance matrix."""

    metric: str = "manhattan"
    reach_as_values: bool = True  # which of LOF's two means `owner_means` is asked for
    remark: str = ""  # what to know about a scene that is too large to spell out

    @cached_property
    def pairs(self) -> np.ndarray:
        owners = np.repeat(np.arange(len(self.points)), self.classic.cardinals)
        return np.column_stack([owners, np.concatenate(list(self.classic.neighbors))])

    @cached_property
    def reach(self) -> np.ndarray:
        distances = abs(differences(self.points, self.pairs)).sum(1)
        return np.asarray(np.maximum(distances, self.classic.k_distances[self.pairs[:, 1]]))

    def posed(
        self,
        *arguments: Any,
        value: np.ndarray,
        given: str,
        fact: Callable[[int], str],
        rows: str = "point",
    ) -> Case:
        """`rows` is what the result has a row for: "point" or "row" (of the pairs)."""
        n = len(self.points)
        if n > TOLD:
            return Case(arguments, Numbers(value), f"{n} points, with k = {self.k}.{self.remark}")
        story = given
        if any(argument is self.points for argument in arguments):
            story = f"Points 0 to {n - 1} lie at {listing(map(place_text, self.points))}.\n{given}"
        names = [f"{rows} {row}" for row in range(n)]
        return Case(arguments, Numbers(value), story, names, [*map(fact, range(len(value)))])


def differences(points: np.ndarray, pairs: np.ndarray) -> Any:
    return points[pairs[:, 0]] - points[pairs[:, 1]]


def networks(*pairs: tuple[Sequence[Any], int]) -> list[Network]:
    return [Network(rows, k) for rows, k in pairs]


def drawn(rows: Callable[[], Any], k: int, ties: bool | None = None) -> Scene:
    return draw(lambda: Network(rows(), k), ties)


def city(rng: np.random.Generator, n: int, side: int) -> Network:
    """Distinct street corners, half in a dense center and half in the suburbs around it."""
    center, suburbs = grid(rng, n // 2, side) + 2 * side, grid(rng, n // 2, 5 * side)
    return Network(rng.permutation(np.unique(np.vstack([center, suburbs]), axis=0)), CITY_K)


def cities(size: int) -> Group:
    """The large public city repeats one district, so that lofcheck.json stays small."""
    district = city(np.random.default_rng(0), 24, 6)
    offsets = np.arange(size // len(district.points))[:, None, None] * (1000, 0)
    return Group(
        [district],
        lambda rng: [city(rng, size, 300)],
        large=[Network(np.vstack(district.points + offsets), CITY_K)],
        memory_mb=MEMORY_MB,
        patience=CITY_PATIENCE,
    )


def star(rng: np.random.Generator, radius: int, k: int) -> Network:
    """A point with 4 * radius others equally far from it: more ties than any fixed reserve."""
    square = np.indices((2 * radius + 1,) * 2).reshape(2, -1).T - radius
    points = rng.permutation(square[np.isin(np.abs(square).sum(axis=1), (0, radius))])
    center = np.flatnonzero(~points.any(axis=1))[0]
    return Network(points, k, remark=f" All the others are equally far from point {center}.")


GROUPS = {
    "ordinary": Group(
        networks(
            ([0, 1, 3], 1),
            ([(0, 4), (3, 0), (4, 2), (9, 5)], 2),
            ([9, 0, 4, 1, 20], 2),
            ([(7, 1), (0, 0), (6, 6), (1, 10), (19, 4)], 3),
        ),
        lambda rng: [
            drawn(lambda: np.rint(clusters(rng, 20) * 1000), 3, ties=False),
            drawn(lambda: np.rint(clusters(rng, 45) * 1000), 6, ties=False),
        ],
    ),
    "ties": Group(
        [
            *networks(
                ([0, 1, 3, 5], 1),
                ([0, 1, 2, 4, 8], 2),
                ([(2, 2), (0, 2), (3, 1), (2, 4), (5, 1)], 1),
            ),
            star(np.random.default_rng(0), 8, 2),
        ],
        lambda rng: [
            drawn(lambda: grid(rng, 40, 9), 3, ties=True),
            star(rng, LARGE_STAR, 3),
        ],
        large=[star(np.random.default_rng(0), LARGE_STAR, 1)],
    ),
    "edges": Group(
        networks(
            ([0, 0, 1, 3, 7], 2),
            ([0, 2, 3], 2),
            ([(-4, 1, 2), (3, -1, 0), (5, 2, -6), (-2, -7, 1), (4, 0, 9)], 2),
            ([(0, 0, 0), (-1, 0, 4), (0, -2, 1), (3, 1, 9)], 1),
        ),
        lambda rng: [
            drawn(lambda: grid(rng, 25, 9)[rng.permutation([*range(25), 0, 0, 1, 2])], 3),
            drawn(lambda: grid(rng, 25, 90, columns=1) - 45, 1),
            drawn(lambda: grid(rng, 12, 9, columns=5) - 4, 11),
        ],
    ),
    # Half a city shows a distance matrix (50 MB), and leaves time to sort each row in Python.
    "cities": cities(CITY_SIZE // 2),
}
# For the steps that invite a Boolean mask, which only this size shows.
WHOLE_CITIES = {"cities": cities(CITY_SIZE)}


def pairs_text(pairs: np.ndarray) -> str:
    return " ".join(f"({owner}, {other})" for owner, other in pairs[: TOLD**2].tolist())
