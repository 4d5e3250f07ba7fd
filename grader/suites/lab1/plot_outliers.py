"""Step 8: the picture. Drawing is slow, so there are few cases."""

from typing import Any

import numpy as np

from lofkit.steps import Axes, Case, Colored, Group, listing, step

from ..formulas import Array
from .cases import scene_of
from .flag_outliers import FIVE, Cut, random_cut

PLOTS = {
    "ordinary": Group([Cut(FIVE, 0.6)], lambda rng: [random_cut(rng, 0.5)]),
    "edges": Group(
        [
            Cut(scene_of([(0, 1), (2, 0), (3, 2)], 1), 0.1),
            Cut(scene_of([(-6, 5, 9), (0, 1, 2), (1, -1, 3), (2, 0, 1)], 2), 0.5),
        ],
        lambda rng: [random_cut(rng, 0.5, columns=4)],
    ),
}


@step(PLOTS)
def plot_outliers(cut: Cut) -> Case:
    scene, flags = cut.scene, cut.flags
    flagged = listing(scene.names[row] for row in np.flatnonzero(flags))
    expect = Colored(scene.points, flags)
    return scene.case(
        Axes(only=True), scene.points, flags, expect=expect, setting=f". Flagged: {flagged}"
    )


def scatter(ax: Any, x: Array, y: Array, flags: Array) -> Any:
    return ax.scatter(x, y, c=np.where(flags, "red", "blue"))


plot_outliers.mistake(
    "no-markers",
    "leaves `ax` without markers",
    "Do you draw on the axes that you were given? And markers, or only a line?",
    lambda ax, p, flags: None,
)
plot_outliers.mistake(
    "one-color",
    "shows all points in one color",
    "Do the flags decide the color? If so, does a later call paint over the outliers?",
    lambda ax, p, flags: ax.scatter(p[:, 0], p[:, 1]),
)
plot_outliers.mistake(
    "only-outliers",
    "draws only the outliers",
    "Can a reader see that a point lies apart without seeing the others?",
    lambda ax, p, flags: ax.scatter(p[flags, 0], p[flags, 1]),
)
plot_outliers.mistake(
    "no-outliers",
    "draws only the points that are not flagged",
    "Where do the flagged points get drawn?",
    lambda ax, p, flags: ax.scatter(p[~flags, 0], p[~flags, 1]),
)
plot_outliers.mistake(
    "swapped-axes",
    "swaps x and y",
    "Which column is x, and which argument of scatter is x?",
    lambda ax, p, flags: scatter(ax, p[:, 1], p[:, 0], flags),
)
plot_outliers.mistake(
    "last-columns",
    "draws the last column in place of one of the first two",
    "With three columns, which two should be drawn?",
    lambda ax, p, flags: scatter(ax, p[:, -2], p[:, -1], flags),
    lambda ax, p, flags: scatter(ax, p[:, 0], p[:, -1], flags),
)
plot_outliers.mistake(
    "row-numbers",
    "draws coordinates against the row number",
    "Given one array, ax.plot makes up the x values. Do you pass both x and y?",
    lambda ax, p, flags: scatter(ax, np.arange(len(p)), p[:, 1], flags),
    lambda ax, p, flags: [ax.plot(p[~flags], "bo"), ax.plot(p[flags], "ro")],
)
plot_outliers.mistake(
    "rows-for-columns",
    "takes the first two rows as x and y",
    "Is points[0] the first point or the first column?",
    lambda ax, p, flags: ax.scatter(p[0], p[1]),
    lambda ax, p, flags: [ax.scatter(part[0], part[1]) for part in (p[~flags], p[flags])],
)
