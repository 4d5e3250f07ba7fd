"""Known mistakes in a mean over each point's neighbors, which five steps of labs 1 to 3 take."""

import numpy as np

from lofkit.steps import Step

from .formulas import Function, for_each, mean, mean_by_k, total


def add_mean_mistakes(step: Step, terms: str, finish: Function) -> None:
    """For a step `(values, neighbors)` that returns `finish(means, values)`."""

    def finished(*means: Function) -> list[Function]:
        return for_each(means, lambda wrong, x, m: finish(wrong(x, m), x))

    step.mistake(
        "divides-by-k",
        "divides by k in place of the number of neighbors",
        f"With a tie, how many {terms} go into the sum? Is that number the same for every point?",
        *finished(mean_by_k, lambda x, m: total(x, m) / m[0].sum()),
        *finished(lambda x, m: total(x, m) / 2),  # the k of the worked examples
    )
    step.mistake(
        "divides-by-n",
        "divides by the number of all points",
        "A mean over a whole row counts the zeros of the non-neighbors. How many terms belong?",
        *finished(lambda x, m: total(x, m) / len(m)),
    )
    step.mistake(
        "sum-for-mean",
        f"uses the sum of the {terms} in place of their mean",
        "Should a second neighbor, just like the first, change the result?",
        *finished(total),
    )
    step.mistake(
        "wrong-axis",
        "reads down a column where it should read along a row",
        "The mask is not symmetric. Row i marks the neighbors of point i. What does column i mark?",
        *finished(
            lambda x, m: mean(x, m.T),
            lambda x, m: total(x, m.T) / m.sum(1),
            lambda x, m: total(x, m) / m.sum(0),
            lambda x, m: np.where(m, x, 0).sum(0) / m.sum(0),
        ),
    )
    step.mistake(
        "running-total",
        f"carries its sum of the {terms} over from one point to the next",
        "At which moment should the total go back to zero?",
        *finished(lambda x, m: total(x, m).cumsum() / m.sum(1)),
    )
