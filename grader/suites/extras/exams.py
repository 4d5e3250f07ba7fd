"""Exam variants of equal difficulty, as pages to print."""

import hashlib
import itertools
import math
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import resources

import jinja2
import numpy as np
import pandas as pd

import lofref
from lofkit.errors import UserError
from lofref.tutorial import explain

from ..paper import K, Layout, Recipe

NAMES = "ABCDEF"  # the personal exercises have five points, so no exam can be one of them
CANDIDATES = 2_000
ROUNDING = 0.0005  # the most that rounding to three places moves a number


def unlike_first(
    datasets: Iterable[np.ndarray], trait: Callable[[np.ndarray], Hashable]
) -> Iterator[np.ndarray]:
    """Those that repeat an earlier one's `trait` wait until no others are left."""
    seen, repeats = set(), []
    for points in datasets:
        if (own := trait(points)) in seen:
            repeats.append(points)
        else:
            seen.add(own)
            yield points
    yield from repeats


@dataclass(frozen=True)
class Exam:
    """The `threshold` lies in the gap that the recipe leaves beside its one outlier."""

    recipe: Recipe
    method: Callable[..., lofref.ClassicLOF | lofref.SimplifiedLOF]
    threshold: float

    def variants(self, seed: str, count: int) -> list[pd.DataFrame]:
        rng = np.random.RandomState(list(hashlib.sha256(seed.encode(errors="replace")).digest()))
        datasets = itertools.islice(self.recipe.datasets(rng), CANDIDATES)
        # A glance at a neighbor's sheet should give away neither the outlier's score nor the rest.
        unlike = unlike_first(datasets, self.score_set)
        unlike = unlike_first(
            unlike, lambda points: self.score_set(points)[-1 if self.recipe.classic else 0]
        )
        found = list(itertools.islice(unlike, count))
        if len(found) < count:
            raise UserError(
                f"Only {len(found)} variants of this difficulty were found. Ask for fewer."
            )
        columns = ["x", "y"][: self.recipe.columns]
        return [pd.DataFrame(points, index=list(NAMES), columns=columns) for points in found]

    def densities(self, layout: Layout) -> np.ndarray:
        return (
            layout.lrds(layout.radii) if self.recipe.classic else layout.densities(layout.cardinals)
        )

    def score_set(self, points: np.ndarray) -> tuple[float, ...]:
        layout = Layout.of(points)
        score = layout.scores if self.recipe.classic else layout.ards
        return tuple(np.sort(score(self.densities(layout))).round(9))

    def accepted(self, points: pd.DataFrame) -> list[tuple[float, float]]:
        """Where each score can end if every step on the way is rounded to three places."""
        layout = Layout.of(points.to_numpy())
        errors = np.array([[-ROUNDING], [ROUNDING]])  # a row for the least, and one for the most
        density = 1 / (1 / self.densities(layout) - errors) + errors
        around = layout.around(density) + errors
        ratio = around / density[::-1] if self.recipe.classic else density / around[::-1]
        low, high = 1000 * (ratio + errors)
        return [(math.floor(a) / 1000, math.ceil(b) / 1000) for a, b in zip(low, high, strict=True)]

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


def variants_on(page: str) -> list[str]:
    return re.findall(r"<article.*?</article>", page, re.DOTALL)
