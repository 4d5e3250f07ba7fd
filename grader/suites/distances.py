"""The table of distances of labs 1 and 2: its case, and the known mistakes of each metric."""

import numpy as np

from lofkit.steps import Case, Numbers, Step

from .formulas import gaps, right_distances
from .scenes import Scene


def distances_case(scene: Scene) -> Case:
    # |p|^2 + |q|^2 - 2 p.q is a right answer, though it leaves noise in the squared distance.
    # The root magnifies that noise near 0. Short coordinates multiply exactly and leave none.
    is_short = np.array_equal(scene.points.astype(np.float32), scene.points)
    is_noisy = scene.metric == "euclidean" and not is_short
    slack = 1e-7 * float(np.linalg.norm(scene.points, axis=1).max()) if is_noisy else 0
    return scene.case(scene.points, expect=Numbers(scene.distances, slack=slack), setting="")


def add_distance_mistakes(step: Step, metric: str) -> None:
    step.mistake(
        "two-columns",
        "takes every point to have exactly two coordinates",
        "What happens to a third coordinate? And if there is just one?",
        lambda p: right_distances(p[:, :2], metric),
        lambda p: right_distances(p[:, [0, 1]], metric),
    )
    step.mistake(
        "flat-list",
        "returns each pair's distance once, in one long list, as SciPy's pdist does",
        "Later steps look up row i and column j. What shape do they need?",
        lambda p: right_distances(p, metric)[np.triu_indices(len(p), 1)],
    )
    if metric == "manhattan":
        add_manhattan_mistakes(step)
    if metric == "euclidean":
        add_euclidean_mistakes(step)


def add_manhattan_mistakes(step: Step) -> None:
    step.mistake(
        "euclidean",
        "measures the straight-line (Euclidean) distance",
        "How far is it from (0, 0) to (3, 4) if you must follow the streets?",
        lambda p: right_distances(p, "euclidean"),
        lambda p: right_distances(p[:, [0, 1]], "euclidean"),
    )
    step.mistake(
        "no-abs",
        "lets differences be negative",
        "Can a distance be below zero? Should it matter which point you subtract from which?",
        lambda p: gaps(p).sum(2),
        lambda p: -gaps(p).sum(2),
    )
    step.mistake(
        "abs-of-sum",
        "adds up the differences first and takes the absolute value afterward",
        "Should 3 blocks east and 3 blocks south cancel each other?",
        lambda p: abs(gaps(p).sum(2)),
    )


def add_euclidean_mistakes(step: Step) -> None:
    step.mistake(
        "manhattan",
        "adds up the absolute differences",
        "That is Manhattan distance. Does your square root come before the sum or after it?",
        right_distances,
    )
    step.mistake(
        "halves",
        "halves the squared distance in place of taking its root",
        "Which does Python do first in x ** 1 / 2, the power or the division?",
        lambda p: (gaps(p) ** 2).sum(2) / 2,
    )
    step.mistake(
        "squares-the-sum",
        "adds the differences first and squares afterward",
        "Should a step to the left cancel a step upward?",
        lambda p: abs(gaps(p).sum(2)),
    )
