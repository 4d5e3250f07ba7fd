"""Scenes in which points repeat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..scenes import Scene, grid


def scenes(*pairs: tuple[Sequence[Any], int]) -> list[Scene]:
    return [Scene(rows, k, "manhattan") for rows, k in pairs]


def with_duplicates(
    rng: np.random.Generator, sizes: Sequence[int], k: int, columns: int = 2, unit: float = 1
) -> Scene:
    """Distinct points, the first of which occur `sizes` times, shuffled."""
    distinct = grid(rng, 16, 40 if columns == 1 else 7, columns) * unit
    counts = [*sizes, *[1] * (len(distinct) - len(sizes))]
    return Scene(rng.permutation(np.repeat(distinct, counts, axis=0)), k, "manhattan")


def occurrences(points: np.ndarray) -> Any:
    """How often each row occurs."""
    return (points[:, None] == points).all(axis=2).sum(axis=1)
