"""Step 2: each point's radius."""

import numpy as np

from lofkit.steps import Case, Numbers, step

from ..formulas import distinct_radii, right_radii
from ..scenes import Scene
from .cases import GROUPS, numbers
from .distance_matrix import distance_matrix


@step(GROUPS, builds_on=[distance_matrix])
def k_distances(scene: Scene) -> Case:
    def fact(row: int) -> str:
        others = np.delete(scene.distances[row], row)
        return f"Its distances to the other points are {numbers(others)}."

    return scene.case(scene.distances, scene.k, expect=Numbers(scene.radii), fact=fact, ball=True)


k_distances.mistake(
    "counts-itself",
    "stops one neighbor too early, as if the point were its own nearest neighbor",
    "What stands at position 0 of a sorted row? Is that another point?",
    lambda d, k: right_radii(d, k - 1),
)
k_distances.mistake(
    "one-too-far",
    "goes one neighbor too far",
    "Positions start at 0. With k = 1, which position do you read, and what stands there?",
    lambda d, k: right_radii(d, k + 1),
    lambda d, k: right_radii(d, min(k + 1, len(d) - 1)),
)
k_distances.mistake(
    "unsorted",
    "picks from a row that is not sorted",
    "Is the k-th point in the table the k-th nearest? If you sort, do you keep the result?",
    lambda d, k: d[:, k],
    lambda d, k: d[:, k - 1],
    lambda d, k: [np.delete(row, i)[k - 1] for i, row in enumerate(d)],
)
k_distances.mistake(
    "from-the-far-end",
    "counts from the farthest point",
    "At which end of your sorted row are the nearest points?",
    lambda d, k: right_radii(d, -k),
    lambda d, k: right_radii(d, -k - 1),
    lambda d, k: right_radii(d, -1),
)
k_distances.mistake(
    "returns-index",
    "returns which point is the k-th nearest, not how far away it is",
    "What is the difference between sort and argsort?",
    lambda d, k: np.argsort(d, kind="stable")[:, k],
)
k_distances.mistake(
    "combines-k-distances",
    "averages or adds up the distances to the nearest points",
    "The k-distance is a radius that just reaches the k-th neighbor. Which one distance is that?",
    lambda d, k: np.sort(d)[:, 1 : k + 1].mean(1),
    lambda d, k: np.sort(d)[:, 1 : k + 1].sum(1),
)
k_distances.mistake(
    "drops-duplicates",
    "throws away every distance of zero",
    "The point itself is at distance 0. Can another point be there too?",
    lambda d, k: [np.sort(row[row > 0])[k - 1] for row in d],
)
k_distances.mistake(
    "merges-equal-distances",
    "counts equal distances only once",
    "If two points are both 1 away, how far away is the second nearest point?",
    distinct_radii,
    lambda d, k: [np.unique(row)[: k + 1][-1] for row in d],
)
