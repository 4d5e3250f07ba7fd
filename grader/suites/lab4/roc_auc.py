"""ROC AUC, as the outliers' share of their contests with normal points.

In the mistakes, `s` is the scores and `y` the labels.
"""

from typing import Any

import numpy as np

from lofkit.steps import Case, step

from ..formulas import Array, Function, for_each
from .anomaly_ranks import anomaly_ranks
from .cases import RANKINGS, SPLIT_RANKS, Ranking, mean_ranks, ranks_of


def auc_of(s: Array, y: Array, rank: Function = mean_ranks) -> float:
    """Mann and Whitney's rank sum: another route than the solution's contests."""
    losses = rank(s)[y].sum() - y.sum() * (y.sum() + 1) / 2
    return float((contests(y) - losses) / contests(y))


def contests(y: Array) -> Any:
    return y.sum() * (~y).sum()


def tally(s: Array, y: Array) -> list[Any]:
    """The numbers of wins, ties and losses."""
    return [(np.sign(s[y, None] - s[~y]) == sign).sum() for sign in (1, 0, -1)]


@step(
    RANKINGS,
    builds_on=[anomaly_ranks],
    forbid=["sklearn.metrics.roc_auc_score", "sklearn.metrics.roc_curve"],
)
def roc_auc(scene: Ranking) -> Case:
    scores, labels = scene.scores, scene.labels
    wins, ties, losses = tally(scores, labels)
    return scene.case(
        scores,
        labels,
        expect=auc_of(scores, labels),
        setting=f" Outliers: {scene.names(labels)}.",
        facts=[f"Contests won by the outlier: {wins}. Tied: {ties}. Lost: {losses}."],
    )


def paying(win: float, tie: float, loss: float) -> Function:
    return lambda s, y: np.dot((win, tie, loss), tally(s, y)) / contests(y)


def earned(s: Array, y: Array) -> Any:
    return np.dot((1, 0.5, 0), tally(s, y))


roc_auc.mistake(
    "ties-lose",
    "gives a tie nothing",
    "What should a detector earn that gives every point the same score?",
    paying(1, 0, 0),
)
roc_auc.mistake(
    "ties-win",
    "counts a tie as a win",
    "Should a detector that gives every point the same score be perfect?",
    paying(1, 1, 0),
)
roc_auc.mistake(
    "losses-count",
    "lets a lost contest change the total",
    "What does an outlier earn when its score is the lower one?",
    paying(1, 0.5, 0.5),
)
roc_auc.mistake(
    "backwards",
    "lets the lower score win, or swaps outliers and normal points",
    "What does your function return when every outlier has a higher score than all the others?",
    paying(0, 0.5, 1),
    paying(0, 0, 1),
)
roc_auc.mistake(
    "splits-ties",
    "lets the order of the rows decide tied contests",
    "Would your result stay the same if the rows were shuffled?",
    *for_each(SPLIT_RANKS, lambda rank, s, y: auc_of(s, y, rank)),
)
roc_auc.mistake(
    "sums-best-ranks",
    "sums ranks in which tied points do not share the mean of their places",
    "A sum of ranks gives a tie one half only under one rule for ties. Is it the rule of part 1?",
    lambda s, y: auc_of(s, y, ranks_of),
)
roc_auc.mistake(
    "meets-everyone",
    "holds contests within a group too, and not only across the two",
    "Who takes part in a contest?",
    lambda s, y: np.heaviside(s[y, None] - s, 0.5).mean(),
    lambda s, y: np.heaviside(s[y, None] - s, 0.5).sum() / contests(y),
)
roc_auc.mistake(
    "pairs-off",
    "pairs each outlier with just one normal point",
    "`zip` walks through two lists side by side. How many contests should one outlier have?",
    lambda s, y: np.heaviside(s[y, None] - s[~y], 0.5).diagonal().mean(),
    lambda s, y: np.heaviside(s[y, None] - s[~y], 0.5).trace() / contests(y),
)
roc_auc.mistake(
    "wrong-contest-count",
    "divides by something other than the number of contests",
    "With 2 outliers and 4 normal points, how many cells does the table of contests have?",
    lambda s, y: earned(s, y) / len(y),
    lambda s, y: earned(s, y) / len(y) ** 2,
    lambda s, y: earned(s, y) / y.sum(),
)
roc_auc.mistake(
    "no-division",
    "returns the total without dividing it by the number of contests",
    "Can an average of ones, halves and zeros be greater than 1?",
    earned,
)
roc_auc.mistake(
    "near-ties",
    "takes nearly equal scores for a tie",
    "When do two numbers tie, by the rules of this lab?",
    lambda s, y: auc_of(s.round(9), y),
)
