"""Step 3: the points of infinite density."""

import numpy as np

from lofkit.steps import Case, Flags, Group, number_text, step

from ..formulas import gaps, right_distances
from ..scenes import TINY, Scene
from .duplicates import occurrences, scenes, with_duplicates

GROUPS = {
    "ordinary": Group(
        scenes(([5, 5, 5, 5, 8], 2), ([0, 1, 3], 1), ([(2, 2), (0, 1), (2, 2), (2, 2), (5, 0)], 1)),
        lambda rng: [with_duplicates(rng, [6, 7], 3), with_duplicates(rng, [5], 2, columns=1)],
    ),
    "edges": Group(
        scenes(
            ([4, 0, 4, 9, 4], 2),
            ([0, 0, 1, 3], 2),
            ([(0, 1), (0, 2), (1, 1), (1, 2), (2, 1)], 1),
            ([(1, 1, 0), (1, 1, 5), (3, 0, 2), (3, 0, 2)], 1),
            ([0, 1e-20, 2e-20, 1], 1),
            ([10**12, 10**12 + 1, 5], 1),
            ([9, 2, 9, 2, 9], 1),
            ([(1, 2), (2, 1), (-1, 2), (0, 3), (4, 4)], 1),
            ([(1, 2), (1, 2), (2, 1), (1, 5), (3, 3)], 1),
            ([6, 1, 6, 6, 1], 3),
            ([2, 7, 2, 2, 2], 1),
            ([(3, 1), (0, 2), (3, 1), (5, 5), (0, 2), (3, 1), (0, 2), (3, 2), (3, 1), (5, 5)], 2),
            ([7, 7, 7], 2),
        ),
        lambda rng: [
            with_duplicates(rng, [3, 4, 5, 2], 3),
            with_duplicates(rng, [2, 3], 1, columns=4),
            with_duplicates(rng, [2, 3], 2, unit=TINY),
        ],
    ),
}


@step(GROUPS)
def piled_up(scene: Scene) -> Case:
    return scene.case(
        *(scene.points, scene.k),
        expect=Flags(np.isinf(scene.classic.lrd)),
        fact=lambda row: f"Its k-distance is {number_text(scene.classic.k_distances[row])}.",
    )


piled_up.mistake(
    "pile-too-small",
    "already flags a point that occurs k times",
    "If a point occurs k times, how many others lie at distance 0? Where is the k-th nearest?",
    lambda p, k: occurrences(p) >= k,
)
piled_up.mistake(
    "any-copy",
    "flags points that have a copy, whatever k is",
    "With k = 2, does a single copy make the k-distance 0?",
    lambda p, k: occurrences(p) > 1,
)
piled_up.mistake(
    "part-of-a-pile",
    "flags only some of the points of a pile",
    "Can copies of one point have different densities?",
    lambda p, k: np.tril(right_distances(p) == 0).sum(1) > k,
    lambda p, k: np.triu(right_distances(p) == 0).sum(1) > k,
)
piled_up.mistake(
    "some-columns",
    "compares single coordinates where it should compare whole points",
    "In how many columns must two points agree to be at distance 0?",
    lambda p, k: (gaps(p) == 0).any(2).sum(1) > k,
    lambda p, k: (gaps(p) == 0).sum((1, 2)) > k,
    lambda p, k: occurrences(p[:, :1]) > k,
)
piled_up.mistake(
    "nearly-equal",
    "takes points that are very close for copies",
    "Is the density of distinct points infinite, however close they are?",
    lambda p, k: np.isclose(p[:, None], p).all(2).sum(1) > k,
    lambda p, k: (right_distances(p) < 1e-9).sum(1) > k,
)
piled_up.mistake(
    "distinct-places",
    "returns one flag for each distinct place",
    "How many rows has your result, and how many has `points`?",
    lambda p, k: np.unique(p, axis=0, return_counts=True)[1] > k,
)
