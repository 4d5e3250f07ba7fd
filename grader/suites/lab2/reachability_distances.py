"""Step 2: distances with a floor."""

import numpy as np

from lofkit.steps import Case, Numbers, step

from ..scenes import Scene
from .cases import GROUPS, named
from .euclidean_matrix import euclidean_matrix


@step(GROUPS, builds_on=[euclidean_matrix])
def reachability_distances(scene: Scene) -> Case:
    expected = np.maximum(scene.distances, scene.radii)
    return scene.case(
        scene.distances,
        scene.radii,
        expect=Numbers(expected, skip=np.eye(len(expected), dtype=bool)),
        fact=lambda row: (
            f"The distances from {scene.names[row]} are {named(scene, scene.distances[row])}.\n"
            f"The radii are {named(scene, scene.radii)}."
        ),
    )


reachability_distances.mistake(
    "own-radius",
    "uses the radius of the row's point, p",
    "In reach(p, o), whose fence is it? Does that point belong to the row or to the column?",
    lambda d, r: np.maximum(d, r[:, None]),
)
reachability_distances.mistake(
    "both-radii",
    "makes the matrix symmetric",
    "Must reach(p, o) equal reach(o, p)? Whose radius does each of them use?",
    lambda d, r: np.maximum(d, np.maximum.outer(r, r)),
    lambda d, r: np.triu(np.maximum(d, r)) + np.triu(np.maximum(d, r)).T,
)
reachability_distances.mistake(
    "minimum",
    "takes the smaller of the distance and the radius",
    "Is the radius a floor under the distance, or a ceiling over it?",
    np.minimum,
)
reachability_distances.mistake(
    "adds-radius",
    "adds the radius to the distance",
    "Should the fence change anything for a point that is far outside it?",
    np.add,
)
reachability_distances.mistake(
    "largest-radius",
    "uses the largest radius for every point",
    "Should a far-off point's radius matter to a pair that it is no part of?",
    lambda d, r: np.maximum(d, r.max()),
)
reachability_distances.mistake(
    "one-side-of-the-fence",
    "fills in only the pairs inside the fence, or only those outside it",
    "Each visitor is either inside the fence or outside. Do both cases get a value?",
    lambda d, r: np.where(d <= r, r, 0),
    lambda d, r: np.where(d < r, r, 0),
)
