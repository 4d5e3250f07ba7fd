"""Draw the pictures of lab 1: python solutions/figures/draw_lab1.py"""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from PIL import Image

import lofref

INK, BLUE, ORANGE = "#333333", "#0072b2", "#d55e00"
TURN = np.linspace(0, 2 * np.pi, 200)
BALLS = {
    "manhattan": np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]),
    "euclidean": np.column_stack([np.cos(TURN), np.sin(TURN)]),
}


def plane(x: tuple[int, int], y: tuple[int, int], height: float) -> Axes:
    ax = plt.figure(figsize=(6, height), layout="constrained").add_subplot()
    ax.set(xlim=x, ylim=y, aspect="equal")
    ax.locator_params(integer=True)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def dots(ax: Axes, points: np.ndarray, names: Sequence[str] = "") -> None:
    ax.scatter(points[:, 0], points[:, 1], s=24, color=INK, zorder=3)
    for name, (x, y) in zip(names, points, strict=False):
        ax.annotate(name, (x, y), (0, 7), textcoords="offset points", ha="center", size=12)


def neighborhood(ax: Axes, points: np.ndarray, row: int, metric: str, color: str) -> str:
    """Draw one point's ball for k = 2 and a ring around each neighbor. Returns the radius."""
    result = lofref.simplified_lof(points, k=2, metric=metric)
    marked = result.neighbors.mask()[row]
    radius = result.distance_matrix()[row, marked].max()
    corners, dashes = points[row] + radius * BALLS[metric], "--" if color == ORANGE else "-"
    ax.add_patch(Polygon(corners, facecolor=(color, 0.08), edgecolor=color, linestyle=dashes))
    ax.scatter(points[marked, 0], points[marked, 1], s=110, facecolor="none", edgecolor=color)
    return f"{round(radius, 2):g}"


def local() -> Axes:
    """The same points as REGION in the lab."""
    ax = plane((-1, 18), (0, 10), 3.4)
    city = [(x, y) for x in (0, 0.5, 1, 1.5) for y in (4, 4.5, 5, 5.5)]
    farms = [(x, y) for x in (9, 13, 17) for y in (1, 5, 9)]
    dots(ax, np.array([(3.5, 5), (13, 5), *city, *farms]), "PQ")
    ax.text(0.75, 2.9, "city", ha="center", style="italic", size=12)
    ax.text(13, 2.9, "farmland", ha="center", style="italic", size=12)
    return ax


def seven() -> Axes:
    ax = plane((0, 16), (0, 13), 4)
    dots(ax, lofref.datasets.load("seven_points").to_numpy(), "ABCDEFG")
    return ax


def neighborhoods(metric: str) -> Axes:
    ax = plane((-3, 15), (-4, 13), 4.8)
    points = lofref.datasets.load("seven_points").to_numpy()
    dots(ax, points, ["A", "B", "", "D", "E", "F", "G"])
    ax.annotate("C", points[2], (-10, -16), textcoords="offset points", ha="center", size=12)
    for name, row, color, x, y in (("A", 0, ORANGE, 6, -1.5), ("D", 3, BLUE, 6.9, 3.9)):
        radius = neighborhood(ax, points, row, metric, color)
        ax.text(x, y, f"around {name}: radius {radius}", color=color, size=11)
    return ax


def ties(metric: str) -> Axes:
    ax = plane((0, 10), (0, 6), 3.2)
    third = (4, 4) if metric == "manhattan" else (4.2, 4.6)
    points = np.array([(3, 3), (3, 2), (1, 3), third, (5, 3), (7, 1), (8, 5)])
    dots(ax, points, "P")
    neighborhood(ax, points, 0, metric, ORANGE)
    ax.text(5.7, 2.6, "k = 2\nk-distance 2\ncardinal 4", size=11)
    ax.set(xticks=range(11), yticks=range(7), axisbelow=True)
    ax.grid(color="#e6e6e6")
    return ax


def main() -> None:
    pictures: dict[str, Callable[[], Axes]] = {"local": local, "seven": seven}
    for metric in BALLS:
        pictures[f"neighborhoods-{metric}"] = partial(neighborhoods, metric)
        pictures[f"ties-{metric}"] = partial(ties, metric)
    for name, draw in pictures.items():
        draw()
        png = io.BytesIO()
        plt.savefig(png, dpi=100)
        plt.close()
        small = Image.open(png).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE)
        small.save(Path(__file__).with_name(f"lab1-{name}.png"), optimize=True)


if __name__ == "__main__":
    main()
