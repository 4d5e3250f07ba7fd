"""Draw lab 4's pictures, and store the Isolation Forest scores that its handouts hold."""

import io
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

import lofref

# The suites of this course, or of this checkout.
ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "grader")]
from suites.lab4 import handouts  # noqa: E402

BLUE, ORANGE, GRAY = "#0072b2", "#d55e00", "#777777"


def blank(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(6.2, height), dpi=100, layout="constrained")
    ax = figure.add_subplot()
    ax.axis("off")
    return figure, ax


def save(figure: Figure, name: str) -> None:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    picture = Image.open(buffer).convert("RGB").quantize(48, Image.Quantize.FASTOCTREE)
    picture.save(Path(__file__).with_name(f"lab4-{name}.png"), optimize=True)


def number_line(ax: Axes, values: np.ndarray) -> None:
    ax.plot([values[0] - 0.3, values[-1] + 0.3], [0, 0], color=GRAY, linewidth=1)
    ax.scatter(values, np.zeros_like(values), color="black", s=45, zorder=3)


def six_points() -> Figure:
    """Whom 7 and 12 are compared with."""
    values = handouts.points_of("six_points")[:, 0]
    result = lofref.lof(values, k=2)
    figure, ax = blank(2.3)
    number_line(ax, values)
    bends = {3: 0.28, 8: 0.45, 7: 0.55}
    for row, color, style in ((3, ORANGE, "-"), (5, BLUE, "--")):
        for neighbor in values[result.neighbors.mask()[row]]:
            bend = bends[int(neighbor)]
            arrow = {
                "arrowstyle": "-|>",
                "color": color,
                "linestyle": style,
                "linewidth": 1.5,
                "shrinkA": 5,
                "shrinkB": 5,
                "connectionstyle": f"arc3,rad={bend * np.sign(values[row] - neighbor)}",
            }
            ax.annotate("", (neighbor, 0), (values[row], 0), arrowprops=arrow)
    ax.text(5, 0.65, "neighbors of 7", color=ORANGE, ha="center")
    ax.text(9.5, 1.1, "neighbors of 12", color=BLUE, ha="center")
    lines = {"point": values, "k-distance": result.k_distances, "LRD": result.lrd}
    for depth, (label, numbers) in enumerate(lines.items(), start=1):
        ax.text(0.3, -0.45 * depth, label, ha="right", color=GRAY)
        for x, number in zip(values, numbers, strict=True):
            weight = "bold" if label == "point" else "normal"
            text = str(Fraction(number).limit_denominator(99))
            ax.text(x, -0.45 * depth, text, ha="center", weight=weight)
    ax.set(xlim=(-1.6, 12.6), ylim=(-1.5, 1.5))
    return figure


def cuts() -> Figure:
    """Each gap's chance of being cut on the way to isolating 3."""
    values, x = handouts.points_of("four_points")[:, 0], 3
    figure, ax = blank(2.3)
    number_line(ax, values)
    for value in values:
        ax.text(value, 0.3, f"{value:g}", ha="center", weight="bold")
    ax.scatter([x], [0], s=220, facecolor="none", edgecolor="black")
    for level, (low, high) in enumerate(pairwise(values), start=1):
        start, end = min(low, x), max(high, x)
        ax.plot([start, end], [-level / 2] * 2, color=BLUE, marker="|", markersize=14)
        ax.barh(-level / 2, high - low, left=low, height=0.17, color=ORANGE, zorder=3)
        ax.text(9.4, -level / 2, f"{high - low:g} / {end - start:g}", va="center")
    ax.text(9.4, -0.1, "chance", color=GRAY)
    ax.text(1, -2.05, "Thick bar: the gap. Between the ticks: from 3 to the gap's far end.")
    ax.set(xlim=(0.5, 10.4), ylim=(-2.2, 0.6))
    return figure


def pairs() -> Figure:
    """ROC AUC as the outliers' share of all contests."""
    outliers, normal = [9, 4], [1, 3, 4, 6]
    outcomes = {1: ("win: 1", "#9ecae9"), 0: ("tie: ½", "#e3e3e3"), -1: ("loss: 0", "white")}
    figure, ax = blank(1.9)
    for row, own in enumerate(outliers):
        ax.text(-0.6, row, f"outlier with score {own}", ha="right", va="center")
        for column, other in enumerate(normal):
            text, color = outcomes[int(np.sign(own - other))]
            ax.barh(row, 1, left=column - 0.5, height=1, color=color, edgecolor=GRAY)
            ax.text(column, row, text, ha="center", va="center")
    for column, other in enumerate(normal):
        ax.text(column, -0.7, str(other), ha="center", weight="bold")
    ax.text(1.5, -1.25, "normal point with score", ha="center")
    ax.set(xlim=(-2.3, 3.7), ylim=(1.6, -1.7))
    return figure


def forest_scores(name: str) -> pd.DataFrame:
    points = handouts.points_of(name)
    forests = [lofref.detectors.isolation_forest(points, seed=seed) for seed in range(10)]
    return pd.DataFrame({"data": name, "forest": np.mean(forests, axis=0).round(handouts.PLACES)})


def main() -> None:
    for name, draw in {"six-points": six_points, "cuts": cuts, "pairs": pairs}.items():
        save(draw(), name)
    forests = pd.concat(map(forest_scores, ("six_points", *handouts.TABLES)))
    handouts.FOREST_FILE.write_bytes(handouts.csv_bytes(forests))


if __name__ == "__main__":
    main()
