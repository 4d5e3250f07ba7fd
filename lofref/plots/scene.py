"""Drawing scored points, whichever detector scored them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.transforms import offset_copy

from lofref.arrays import Booleans, Floats, Integers
from lofref.display import rounded
from lofref.plots.labels import place_labels
from lofref.plots.plane import Plane
from lofref.scores import Scores

MOST_SIZED = 20_000  # markers of one size draw many times faster
LABEL_ALL_UP_TO = 15
MOST_LABELS = 8

INLIER, OUTLIER, INK = "#7fb6dc", "#b23a00", "#222222"


@dataclass(frozen=True, eq=False)
class Scene:
    """Scored points, whichever detector scored them."""

    plane: Plane
    name: Callable[[int], str]
    score_name: str
    scores: Floats
    outlyingness: Floats
    marked: Booleans
    marked_as: str
    threshold: float | None = None

    @property
    def on_line(self) -> bool:
        return len(self.plane.directions) == 1

    @property
    def positions(self) -> Floats:
        """One column leaves the vertical axis to the score; infinite ones sit above the rest."""
        if not self.on_line:
            return self.plane.positions
        top = self.scores[np.isfinite(self.scores)].max(initial=self.threshold or 0)
        return np.column_stack([self.plane.positions, np.minimum(self.scores, 1.2 * top)])


def draw_points(ax: Axes, scene: Scene) -> Integers:
    """Draw the points and return the rows that deserve a label, the most deserving first."""
    count = len(scene.scores)
    ranked = np.argsort(-scene.outlyingness, kind="stable")
    positions, areas = scene.positions, _areas(scene)
    for flag, label, marker, color in (
        (False, "other points", "o", INLIER),
        (True, scene.marked_as, "^", OUTLIER),
    ):
        rows = ranked[scene.marked[ranked] == flag]
        ax.scatter(
            x=positions[rows, 0],
            y=positions[rows, 1],
            s=areas[rows] if len(rows) <= MOST_SIZED else areas[rows].min(),
            marker=marker,
            color=color,
            edgecolors="white" if flag else "#33668c",
            linewidths=0.5 if count <= 2000 else 0,
            label=f"{label} ({len(rows):,})",
            zorder=3 + flag,
            rasterized=count > 2000,
        )

    ax.spines[["top", "right"]].set_visible(False)
    # Names come from users' files, so "$" in them must not start a formula.
    across, up, *_ = *scene.plane.axis_names, scene.score_name
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    _frame(ax, scene, positions)
    if scene.on_line:
        if count <= LABEL_ALL_UP_TO:
            ax.vlines(positions[:, 0], 0, positions[:, 1], color="#cccccc", linewidth=1)
        if scene.threshold is not None:
            ax.axhline(scene.threshold, color=OUTLIER, linestyle="--", lw=1, label="threshold")
    else:
        ax.plot([], [], " ", label="larger marker = more outlying")
        narrow, wide = np.sort(np.ptp(positions, axis=0))
        if wide < 8 * narrow and wide > 1e-20:  # distances look true, unless that flattens the data
            ax.set_aspect("equal", adjustable="datalim")
    return ranked if count <= LABEL_ALL_UP_TO else ranked[scene.marked[ranked]][:MOST_LABELS]


def _frame(ax: Axes, scene: Scene, positions: Floats) -> None:
    """Make room for these positions and their labels. Equal axes would override plain margins."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    if scene.on_line:
        low[1], high[1] = 0, max(high[1], scene.threshold or 0)
    room = (high - low) / 10
    ax.update_datalim([low - room * [1, not scene.on_line], high + room])
    ax.margins(0)


def _areas(scene: Scene) -> Floats:
    """Marker areas that grow with outlyingness, and shrink as the page fills."""
    smallest = float(np.clip(4000 / len(scene.scores), 4, 45))
    finite = scene.outlyingness[np.isfinite(scene.outlyingness)]
    low, high = np.median(finite), finite.max()
    if scene.on_line or low == high:
        return np.where(scene.marked, smallest + 40, smallest)
    share = np.clip((scene.outlyingness - low) / (high - low), 0, 1)
    areas: Floats = smallest + share**2 * (150 + 2 * smallest)
    return np.where(scene.marked, np.maximum(areas, smallest + 25), areas)


def draw_neighborhood(
    ax: Axes, scene: Scene, result: Scores, row: int, labeled: Integers
) -> Integers:
    """Draw the ball of radius k-distance and ring the neighbors; return the rows to label."""
    radius, positions = result.k_distances[row], scene.positions
    neighbors = result.neighbors[row][np.argsort(result.neighbors.distances(row), kind="stable")]
    shown, center = positions[neighbors[:500]], positions[row]
    shadow = "shadow of the " if scene.plane.is_projection else ""
    label = f"{shadow}ball of radius {rounded(radius, 4)} around {scene.name(row)}"
    fill: dict[str, Any] = {
        "facecolor": "#00000012",
        "edgecolor": INK,
        "linewidth": 0.8,
        "label": label,
    }
    if scene.on_line:
        outline = center + np.array([[-radius, 0], [radius, 0]])
        ax.axvspan(*outline[:, 0], **fill)
    else:
        outline = scene.plane.ball(row, radius, result.metric)
        ax.fill(*outline.T, **fill)
        spokes = [(center, end) for end in shown]
        ax.add_collection(LineCollection(spokes, colors="#888888", linewidths=0.6))
    is_crowded = len(positions) > LABEL_ALL_UP_TO
    rings: dict[str, Any] = {"facecolors": "none", "edgecolors": INK, "zorder": 5}
    ax.scatter(
        shown[:, 0],
        shown[:, 1],
        s=70 if is_crowded else 150,
        linewidths=0.8,
        label=f"neighbors ({len(neighbors):,})",
        **rings,
    )
    ax.scatter(center[0], center[1], s=330, marker="s", linewidths=1.6, **rings)
    if scene.plane.is_projection:  # a shadow can dwarf the data
        outline = outline.clip(positions.min(axis=0), positions.max(axis=0))
    # Among many points the ball would be a speck, so the view shrinks to it.
    ax.ignore_existing_data_limits = bool(is_crowded and radius > 0)
    _frame(ax, scene, np.vstack([outline, shown]))
    if is_crowded:
        labeled = neighbors if len(neighbors) <= MOST_LABELS else neighbors[:0]
    return np.concatenate([[row], labeled[labeled != row]])


def add_legend(ax: Axes) -> None:
    """Below the axes, where it hides no point."""
    below = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-34, units="points")
    legend = ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=3,
        frameon=False,
        fontsize="small",
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    for handle in legend.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set_sizes([50])


def add_labels(ax: Axes, scene: Scene, rows: Integers) -> None:
    texts = [f"{scene.name(row)}: {rounded(scene.scores[row], 3)}" for row in rows]
    place_labels(ax, scene.positions, rows, texts, bold=scene.marked)
