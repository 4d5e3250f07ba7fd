"""Ranks as in a race: tied points share the better one."""

import numpy as np

from lofkit.steps import Case, step

from ..formulas import for_each
from .cases import RANKINGS, SPLIT_RANKS, Ranking, dense_ranks, ranks_of, worst_ranks


@step(RANKINGS, forbid=["scipy.stats.rankdata", "pandas.Series.rank"])
def anomaly_ranks(scene: Ranking) -> Case:
    scores = scene.scores
    facts = [f"Strictly higher scores: {scene.names(scores > score)}." for score in scores]
    return scene.case(scores, expect=ranks_of(scores), setting="", facts=facts)


anomaly_ranks.mistake(
    "lowest-first",
    "ranks from the lowest score upward",
    "Which end of the scores is the odd one?",
    *for_each((ranks_of, *SPLIT_RANKS), lambda rank, scores: rank(-scores)),
)
anomaly_ranks.mistake(
    "order-for-ranks",
    "returns the order of the rows in place of their ranks",
    "Sorting tells you which row comes first. Is that the same as the place of the first row?",
    lambda scores: np.argsort(-scores, kind="stable") + 1,
    lambda scores: np.argsort(scores, kind="stable")[::-1] + 1,
)
anomaly_ranks.mistake(
    "splits-ties",
    "gives equal scores different ranks",
    "If two points have the same score, should the order of the rows decide between them?",
    *SPLIT_RANKS,
)
anomaly_ranks.mistake(
    "ties-share-worst",
    "gives tied points the worse of their ranks",
    "Does an equal score count as a strictly higher one?",
    worst_ranks,
)
anomaly_ranks.mistake(
    "skips-no-ranks",
    "counts distinct scores in place of points",
    "If two runners share first place, which place does the next one take?",
    dense_ranks,
)
anomaly_ranks.mistake(
    "some-rivals",
    "compares each score with only some of the others",
    "A higher score can stand in any row, before or after this one. Which rows do you visit?",
    lambda scores: 1 + np.triu(scores > scores[:, None]).sum(1),
    lambda scores: 1 + np.tril(scores > scores[:, None]).sum(1),
)
anomaly_ranks.mistake(
    "near-ties",
    "rounds the scores, or otherwise treats nearly equal ones as tied",
    "When do two numbers tie, by the rules of this lab?",
    lambda scores: ranks_of(scores.round(9)),
)
anomaly_ranks.mistake(
    "reversed-result",
    "reverses the order of its result",
    "Reversing a list of ranks hands them to other points. Does entry i still belong to score i?",
    lambda scores: np.argsort(np.argsort(scores, kind="stable"))[::-1] + 1,
)
