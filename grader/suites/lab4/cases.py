"""What lab 4's steps share: lettered rows, scores with labels, and the rules for tied ranks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lofkit.steps import Case, Group, Numbers, listing, number_text

from ..scenes import TINY

Rng = np.random.Generator


def names_of(rows: Sequence[Any] | np.ndarray) -> list[str]:
    return list("ABCDEFGHIJ"[: len(rows)]) if len(rows) <= 10 else []


def labeled(texts: Iterable[str]) -> str:
    return ", ".join(map("{} = {}".format, "ABCDEFGHIJ", texts))


# Scores and labels: the scenes of anomaly_ranks, roc_auc and alarm_precision.


@dataclass(frozen=True, eq=False)
class Ranking:
    """A detector's scores, the true outliers among them, and a budget of alarms."""

    scores: np.ndarray
    labels: np.ndarray
    budget: int

    def case(self, *arguments: Any, expect: Any, setting: str, facts: Sequence[str]) -> Case:
        names = names_of(self.scores)
        if not names:
            return Case(arguments, Numbers(expect), f"{len(self.scores)} scores.")
        scores = labeled(number_text(score, digits=15) for score in self.scores)
        return Case(arguments, Numbers(expect), f"Scores {scores}.{setting}", names, facts)

    def names(self, chosen: np.ndarray) -> str:
        return listing(name for name, yes in zip(names_of(chosen), chosen, strict=False) if yes)


def ranking(scores: Sequence[float], outliers: str, budget: int) -> Ranking:
    """`outliers` holds their names, as in "AC"."""
    labels = [name in outliers for name in names_of(scores)]
    return Ranking(np.array(scores, dtype=float), np.array(labels), budget)


def drawn_ranking(rng: Rng, scores: np.ndarray, budget: int | None = None) -> Ranking:
    """Shuffled, with outliers that lean toward the high scores, as under a fair detector."""
    scores, n = rng.permutation(scores).astype(float), len(scores)
    leaning = rng.normal(ranks_of(scores), n / 3)
    labels = leaning <= np.sort(leaning)[rng.integers(3, n // 2)]
    return Ranking(scores, labels, budget or int(rng.integers(3, n // 2)))


def ordinary_rankings(rng: Rng) -> list[Ranking]:
    return [drawn_ranking(rng, rng.lognormal(size=n)) for n in rng.integers(15, 60, 3)]


def tied_rankings(rng: Rng) -> list[Ranking]:
    return [drawn_ranking(rng, rng.integers(2, 8, n) / 4) for n in rng.integers(20, 60, 3)]


def edge_rankings(rng: Rng) -> list[Ranking]:
    """Free of ties, so that a mistake about ties is not charged here again."""
    n = int(rng.integers(15, 30))
    return [
        drawn_ranking(rng, -rng.lognormal(size=n), budget=1),
        drawn_ranking(rng, rng.normal(size=n) * TINY),
        drawn_ranking(rng, 1 + np.arange(n) * TINY),
        drawn_ranking(rng, rng.normal(size=n), budget=n),
    ]


# The public ties are so ordered that NumPy's default, unstable argsort treats them as a stable one
# does, with AVX2 and AVX-512 too. That lets mistakes which use it be recognized.
RANKINGS = {
    "ordinary": Group(
        [
            ranking([2, 7, 4], "C", 2),
            ranking([2.4, 0.5, 2.1], "A", 1),
            ranking([3, 8, 1, 6, 4], "BE", 3),
            ranking([1.5, 0.5, 4, 2.5, 3], "ADE", 3),
            ranking([5, 1, 9, 3, 7], "AC", 4),
            ranking([0.9, 1.1, 3.2, 1, 2.4, 1.3, 0.8, 1.7], "BCE", 2),
            ranking([2.6, 7.5, 0.4, 2.2, 5.1, 9.3, 1.2, 6.4, 3.7, 4.9], "ABFJ", 6),
        ],
        ordinary_rankings,
    ),
    "ties": Group(
        [
            ranking([5, 9, 5, 2], "AB", 2),
            ranking([1, 1, 1], "B", 1),
            ranking([4, 3, 2, 4, 1], "AB", 3),
            ranking([3, 3, 6, 1, 3], "CE", 2),
            ranking([2, 5, 2, 5, 1], "AB", 2),
            ranking([6, 2, 6, 2, 4], "ABC", 1),
            ranking([7, 4, 4, 1, 4], "BC", 2),
            ranking([9, 4, 6, 4, 3, 1], "AB", 3),
        ],
        tied_rankings,
    ),
    "edges": Group(
        [
            ranking([1, 2], "A", 1),
            ranking([-3, -1, -2, 0], "BC", 4),
            ranking([-0.5, -4, -2], "A", 1),
            ranking([1 + 2e-13, 1, 1 + 3e-13, 1 + 1e-13], "CD", 1),
            ranking([1e-18, 4e-18, 2e-18, 3e-18], "BC", 1),
        ],
        edge_rankings,
    ),
}


def ranks_of(scores: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(-scores), -scores) + 1


def worst_ranks(scores: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(-scores), -scores, side="right")


def mean_ranks(scores: np.ndarray) -> np.ndarray:
    return np.asarray((ranks_of(scores) + worst_ranks(scores)) / 2)


def dense_ranks(scores: np.ndarray) -> np.ndarray:
    return np.unique(-scores, return_inverse=True)[1] + 1


# Sorting leaves tied scores in one of two orders, and so gives them different ranks.
SPLIT_RANKS = (
    lambda scores: np.argsort(np.argsort(-scores, kind="stable")) + 1,
    lambda scores: len(scores) - np.argsort(np.argsort(scores, kind="stable")),
)
