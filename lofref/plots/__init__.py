"""Pictures of scores. Shape, size and lightness carry the meaning, so no color vision is needed."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lofref import display
from lofref.plots.plane import Plane
from lofref.plots.scene import (
    LABEL_ALL_UP_TO,
    Scene,
    add_labels,
    add_legend,
    draw_neighborhood,
    draw_points,
)
from lofref.scores import Scores

FIGURE_SIZE = (7.2, 5.2)
DETECTORS = {
    "k_distance": "k-distance",
    "ard": "ARD",
    "lof": "LOF",
    "isolation_forest": "Isolation Forest",
}


def new_figure(size: tuple[float, float] = FIGURE_SIZE) -> Figure:
    """A figure that pyplot does not know of, so it opens no window and needs no closing."""
    return Figure(figsize=size, layout="constrained")


def plot(
    result: Scores,
    threshold: float | None = None,
    *,
    point: Hashable | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the scores and mark the outliers; with `point`, draw its neighborhood too.

    One column is drawn against the score, two as they are, and more by principal components.
    """
    row = None if point is None else display.row_of(result, point)
    return plot_row(result, threshold, row, ax)


def plot_row(result: Scores, threshold: float | None, row: int | None, ax: Axes | None) -> Axes:
    """As `plot`, with the point given by its row position."""
    variant = result.variant
    threshold = variant.threshold if threshold is None else threshold
    focus = None if row is None else np.append(row, result.neighbors[row])
    scene = Scene(
        Plane.of(result.points, result.columns, focus),
        lambda row: display.name_of(result, row),
        variant.score,
        result.steps.scores,
        display.outlyingness(result),
        result.outliers(threshold),
        f"outlier: {variant.score} {variant.sign} {threshold:g}",
        threshold,
    )
    if ax is None:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots(figsize=FIGURE_SIZE, layout="constrained")
    ax.set_title(display.heading(result))
    labeled = draw_points(ax, scene)
    if row is not None:
        labeled = draw_neighborhood(ax, scene, result, row, labeled)
    add_legend(ax)
    add_labels(ax, scene, labeled)
    return ax


def plot_scores(points: pd.DataFrame, scores: pd.DataFrame) -> Figure:
    """One panel for each detector in `scores`, with its most outlying points marked.

    `scores` is the table of `lofref.detectors.compare`, or some of its columns.
    """
    detectors = [name for name in DETECTORS if name in scores]
    count = len(detectors)
    grid = (-(-count // 2), min(count, 2))
    figure = new_figure(FIGURE_SIZE if count == 1 else (11.5, 4.4 * grid[0]))
    plane = Plane.of(points.to_numpy(float), list(map(str, points)))
    top = 1 if len(points) <= LABEL_ALL_UP_TO else 5
    panels = []
    for number, name in enumerate(detectors, start=1):
        values = scores[name].to_numpy(float)
        outlyingness = -values if name == "ard" else values
        scene = Scene(
            plane,
            lambda row: display.point_name(points.index[row]),
            DETECTORS[name],
            values,
            outlyingness,
            outlyingness >= np.sort(outlyingness)[-top],
            "most outlying",
        )
        ax = figure.add_subplot(*grid, number, title=DETECTORS[name])
        panels.append((ax, scene, draw_points(ax, scene)))
        add_legend(ax)
    for panel in panels:
        add_labels(*panel)
    return figure
