"""Points that were written in decimals, known exactly by their whole units."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from lofkit.steps import Case

from ..scenes import Scene


@dataclass(frozen=True)
class Decimals:
    """Points whose coordinates are exactly `units` / 10**`places`."""

    units: Any
    places: int
    k: int = 1

    @property
    def whole(self) -> np.ndarray:
        return np.reshape(self.units, (len(self.units), -1)).astype(float)

    @property
    def scene(self) -> Scene:
        return Scene(self.whole / 10**self.places, self.k, "manhattan")


def written(*rows: Any, places: int, k: int = 1) -> Decimals:
    units = [[int(Decimal(repr(x)).scaleb(places)) for x in np.ravel(row).tolist()] for row in rows]
    return Decimals(units, places, k)


def to_units(points: np.ndarray, places: int) -> np.ndarray:
    return np.asarray(np.rint(points * 10**places))


def in_full(scene: Scene, case: Case, setting: str) -> Case:
    """Tell the story with every digit, since the last ones are what this lab is about."""
    if len(scene.points) > 10:
        return case
    rows = [[np.format_float_positional(x, trim="-") for x in row] for row in scene.points]
    places = [row[0] if len(row) == 1 else f"({', '.join(row)})" for row in rows]
    named = ", ".join(map("{} = {}".format, scene.names, places))
    return replace(case, story=f"Points {named}, with {setting}.")
