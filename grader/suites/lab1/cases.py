"""The scenes that the steps share, and words for their facts."""

from collections.abc import Callable
from typing import Any

from lofkit.steps import listing, number_text

from ..formulas import Array
from ..scenes import Scene, standard_groups

# Or "euclidean". The cases, the personal exercise and the prose of lab 1 follow.
METRIC = "manhattan"
GROUPS = standard_groups(METRIC)


def scene_of(rows: Any, k: int) -> Scene:
    return Scene(rows, k, METRIC)


def numbers(values: Array) -> str:
    return listing(map(number_text, values))


def neighbors_fact(scene: Scene) -> Callable[[int], str]:
    return lambda row: f"Its neighbors: {scene.neighbor_names(row)}."
