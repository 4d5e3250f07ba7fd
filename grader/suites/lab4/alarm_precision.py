"""The share of true outliers among the alarms that a budget allows.

In the mistakes, `s` is the scores, `y` the labels and `b` the budget.
"""

import numpy as np

from lofkit.steps import Case, step

from ..formulas import Array, for_each
from .anomaly_ranks import anomaly_ranks
from .cases import RANKINGS, SPLIT_RANKS, Ranking, dense_ranks, mean_ranks, ranks_of


def alarms(s: Array, b: int) -> Array:
    return np.asarray(s >= np.sort(s)[-b])


@step(RANKINGS, builds_on=[anomaly_ranks])
def alarm_precision(scene: Ranking) -> Case:
    raised = alarms(scene.scores, scene.budget)
    return scene.case(
        *(scene.scores, scene.labels, scene.budget),
        expect=scene.labels[raised].mean(),
        setting=f" Outliers: {scene.names(scene.labels)}. The budget is {scene.budget}.",
        facts=[f"Alarms: {scene.names(raised)}."],
    )


alarm_precision.mistake(
    "divides-by-budget",
    "divides by the budget in place of the number of alarms",
    "With a tie at the last place, how many alarms are there?",
    lambda s, y, b: y[alarms(s, b)].sum() / b,
)
alarm_precision.mistake(
    "recall",
    "divides by the number of outliers",
    "That is the share of the outliers that were found. Of what is precision a share?",
    lambda s, y, b: y[alarms(s, b)].sum() / y.sum(),
)
alarm_precision.mistake(
    "divides-by-n",
    "divides by the number of points",
    "Do the points without an alarm belong in this share?",
    lambda s, y, b: y[alarms(s, b)].sum() / len(y),
)
alarm_precision.mistake(
    "counts-hits",
    "counts the true alarms without dividing by the number of alarms",
    "Can a share be greater than 1? If you do divide, print the denominator.",
    lambda s, y, b: y[alarms(s, b)].sum(),
)
alarm_precision.mistake(
    "all-outliers",
    "counts every outlier, with an alarm or without",
    "Should an outlier that got no alarm raise the precision?",
    lambda s, y, b: y.sum() / alarms(s, b).sum(),
)
alarm_precision.mistake(
    "accuracy",
    "counts every point on which alarm and label agree",
    "That is how accuracy counts. Do the points without an alarm belong in precision?",
    lambda s, y, b: np.mean(alarms(s, b) == y),
)
alarm_precision.mistake(
    "cuts-ties",
    "raises exactly as many alarms as the budget",
    "Two points tie for the last alarm. What is the rank of each?",
    *for_each(SPLIT_RANKS, lambda rank, s, y, b: y[rank(s) <= b].mean()),
)
alarm_precision.mistake(
    "skips-no-ranks",
    "counts distinct scores against the budget",
    "If two points share rank 1, is there a rank 2?",
    lambda s, y, b: y[dense_ranks(s) <= b].mean(),
)
alarm_precision.mistake(
    "strictly-below-budget",
    "leaves out the points that take the last place of the budget",
    "With a budget of 1, who should get an alarm?",
    lambda s, y, b: y[ranks_of(s) < b].mean(),
    lambda s, y, b: np.nan_to_num(y[ranks_of(s) < b].mean()),
)
alarm_precision.mistake(
    "lowest-first",
    "raises alarms for the lowest scores",
    "Which end of the scores is the odd one?",
    *for_each((ranks_of, *SPLIT_RANKS), lambda rank, s, y, b: y[rank(-s) <= b].mean()),
)
alarm_precision.mistake(
    "by-row",
    "picks the alarms, or their threshold, by position in the rows",
    "Would shuffling the rows change your result? If you sort, do the labels move too?",
    lambda s, y, b: y[:b].mean(),
    lambda s, y, b: y[np.sort(ranks_of(s)) <= b].mean(),
)
alarm_precision.mistake(
    "counts-from-the-bottom",
    "counts the budget from the low end, and raises alarms above that place",
    "Sorting puts the lowest score first. Should a larger budget bring more alarms, or fewer?",
    lambda s, y, b: y[s >= np.sort(s)[b - 1]].mean(),
    lambda s, y, b: y[s >= np.sort(s)[b]].mean(),
)
alarm_precision.mistake(
    "other-tie-rule",
    "gives tied points the mean of their ranks",
    "Which rank do tied points share in part 1?",
    lambda s, y, b: y[mean_ranks(s) <= b].mean(),
)
