"""The scenes that the steps share, and words for their facts."""

from typing import Any

import numpy as np

from lofkit.steps import Group, listing, number_text

from ..formulas import Array, gaps, right_mask, right_radii
from ..scenes import Scene, standard_groups

STANDARD = standard_groups("euclidean")

# In the second, the duplicates' LRD differs from their neighbor's, so dropping them shows.
ON_A_LINE = [Scene(rows, 2, "euclidean") for rows in ([1, 2, 3, 9], [0, 0, 2, 3, 7])]


def keeps_its_ties(scene: Scene) -> bool:
    """Whether the ties survive a root that is taken column by column."""
    d = np.hypot.reduce(np.abs(gaps(scene.points)), axis=2)
    return np.array_equal(right_mask(d, right_radii(d, scene.k)), scene.neighbors)


def hidden_edges(rng: np.random.Generator) -> list[Scene]:
    return list(filter(keeps_its_ties, STANDARD["edges"].hidden(rng)))


GROUPS = {**STANDARD, "edges": Group([*ON_A_LINE, *STANDARD["edges"].public], hidden_edges)}

NO_TIES = {name: GROUPS[name] for name in ("ordinary", "edges")}  # for steps that see no neighbors


def named(scene: Scene, values: Array, among: Any = True) -> str:
    rows = np.flatnonzero(np.broadcast_to(among, len(values)))
    return listing(f"{number_text(values[row])} ({scene.names[row]})" for row in rows)
