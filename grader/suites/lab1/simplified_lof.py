"""Step 9: the whole method."""

from typing import Any

from lofkit.steps import Case, Columns, Numbers, step

from ..formulas import Array, nearest, right_ards
from ..pipeline import Pipeline
from ..scenes import Scene
from .average_relative_densities import average_relative_densities
from .cardinals import cardinals
from .cases import GROUPS, METRIC, neighbors_fact
from .densities import densities
from .distance_matrix import distance_matrix
from .k_distances import k_distances
from .neighborhoods import neighborhoods


def chained(own: Any, points: Array, k: int) -> Any:
    distances = own.distance_matrix(points)
    neighbors = own.neighborhoods(distances, own.k_distances(distances, k))
    density = own.densities(distances, neighbors)
    ards = own.average_relative_densities(density, neighbors)
    return table(own.cardinals(neighbors), density, ards)


def table(cardinal: Any, density: Any, ard: Any) -> Any:
    import pandas as pd

    return pd.DataFrame({"cardinal": cardinal, "density": density, "ard": ard})


PARTS = [distance_matrix, k_distances, neighborhoods, cardinals, densities]


@step(GROUPS, builds_on=[*PARTS, average_relative_densities], chain=chained)
def simplified_lof(scene: Scene) -> Case:
    result = scene.simplified
    columns = {"cardinal": result.cardinals, "density": result.densities, "ard": result.ards}
    expect = Columns({name: Numbers(values) for name, values in columns.items()})
    return scene.case(scene.points, scene.k, expect=expect, fact=neighbors_fact(scene), links=True)


right = Pipeline(
    METRIC, reach=lambda d, r: d, result=lambda x, m: table(m.sum(1), x, right_ards(x, m))
)

simplified_lof.mistake(
    "shifts-k",
    "passes on k + 1 or k - 1",
    "Only the R package's K counts the point itself. Which k does your k_distances expect?",
    *right.shifting_k(1),
    *right.shifting_k(-1),
)
simplified_lof.mistake(
    "drops-ties",
    "keeps exactly k neighbors, even when more are tied",
    "Which of your functions already handles ties?",
    right.but(neighbors=lambda d, r, k: nearest(d, k)),
)
