"""Exam variants of equal difficulty, as pages to print."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import resources

import jinja2
import numpy as np
import pandas as pd

import lofref
from lofkit.errors import UserError
from lofref.tutorial import explain

from ..paper import K, Recipe

NAMES = "ABCDEF"  # the personal exercises have five points, so no exam can be one of them


@dataclass(frozen=True)
class Exam:
    """The `threshold` lies in the gap that the recipe leaves beside its one outlier."""

    recipe: Recipe
    method: Callable[..., lofref.ClassicLOF | lofref.SimplifiedLOF]
    threshold: float

    def variants(self, seed: str, count: int) -> list[pd.DataFrame]:
        rng = np.random.RandomState(list(hashlib.sha256(seed.encode(errors="replace")).digest()))
        found = list(itertools.islice(self.recipe.datasets(rng), count))
        if len(found) < count:
            raise UserError(
                f"Only {len(found)} variants of this difficulty were found. Ask for fewer."
            )
        columns = ["x", "y"][: self.recipe.columns]
        return [pd.DataFrame(points, index=list(NAMES), columns=columns) for points in found]

    def key(self, points: pd.DataFrame) -> str:
        result = self.method(points, k=K)
        return explain(
            result, threshold=self.threshold, fractions=True, theory=False, pictures=False
        ).html()


EXAMS = {
    "lof": Exam(Recipe(True, len(NAMES), columns=1, side=25, largest=60), lofref.lof, 1.5),
    "ard": Exam(
        Recipe(False, len(NAMES), columns=2, side=8, largest=60), lofref.simplified_lof, 0.65
    ),
}


def pages(exam: Exam, variants: Sequence[pd.DataFrame]) -> dict[str, str]:
    """The sheets and the keys. A mark on both tells one set from another."""
    source = resources.files(__package__).joinpath("worksheet.html").read_text(encoding="utf-8")
    templates = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = templates.from_string(source)
    mark = hashlib.sha256(str(variants[0].to_numpy().tolist()).encode()).hexdigest()[:4].upper()
    shared = {"exam": exam, "variants": variants, "k": K, "mark": mark}
    return {part: template.render(part=part, **shared) for part in ("sheets", "keys")}
