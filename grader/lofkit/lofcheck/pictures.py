"""Small SVG pictures: a counterexample, and a student's plot drawn again from its markers."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .exercise import Sketch
from .values import Drawing

WIDTH, MARGIN = 340, 30
INK, FOCUS, LINK = "#333333", "#d55e00", "#0072b2"


def frame(xy: np.ndarray, even: bool) -> tuple[Callable[[Any], np.ndarray], int]:
    """A map from data to pixels that fits `xy`, and the picture's height."""
    low, span = xy.min(axis=0), np.ptp(xy, axis=0)
    height = 200 if span[1] > 0 else 80
    room = np.array([WIDTH, height]) - 2 * MARGIN
    scale = room / np.where(span > 0, span, np.inf)
    if even and span.any():
        scale = np.full(2, scale[span > 0].min())
    middle, center = low + span / 2, np.array([WIDTH, height]) / 2
    return lambda points: np.round(center + (points - middle) * scale * [1, -1], 1), height


def svg(shapes: Sequence[str], height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white" stroke="#cccccc"/>{"".join(shapes)}</svg>'
    )


def sketch_svg(sketch: Sketch, names: Sequence[str], row: int | None) -> str:
    """The points, with `row` ringed, joined to its links and inside its ball."""
    flat = sketch.points.shape[1] == 1
    if sketch.points.shape[1] > 2:
        return ""
    xy = np.hstack([sketch.points, np.zeros_like(sketch.points)]) if flat else sketch.points
    ball = np.empty((0, 2))
    if row is not None and sketch.radii is not None:
        angles = np.linspace(0, 2 * np.pi, 3 if flat else 49)[:-1]
        rays = np.round(np.column_stack([np.cos(angles), np.sin(angles)]), 12)
        ball = xy[row] + sketch.radii[row] * rays / np.linalg.norm(rays, sketch.norm, 1)[:, None]
    to_pixels, height = frame(np.vstack([xy, ball]), even=True)
    pixels, outline, shapes = to_pixels(xy), to_pixels(ball), []
    if flat:
        shapes.append(f'<path d="M8 {height / 2}H{WIDTH - 8}" stroke="#bbbbbb"/>')
        band = np.array([0, 11])
        outline = np.vstack([outline + band, outline[::-1] - band])
    if len(outline):
        corners = " ".join(f"{x},{y}" for x, y in outline)
        style = f'fill="{FOCUS}" fill-opacity=".08" stroke="{FOCUS}" stroke-dasharray="4 3"'
        shapes.append(f'<polygon points="{corners}" {style}/>')
    if row is not None:
        x, y = pixels[row]
        for x2, y2 in [] if sketch.links is None else pixels[sketch.links[row]]:
            bend = f"Q{(x + x2) / 2} {y + 8 + abs(x - x2) / 6}" if flat else "L"
            path = f"M{x} {y}{bend} {x2} {y2}"
            shapes.append(f'<path d="{path}" fill="none" stroke="{LINK}" stroke-width="1.5"/>')
        shapes.append(f'<circle cx="{x}" cy="{y}" r="8" fill="white" stroke="{FOCUS}"/>')
    labels: dict[tuple[float, float], list[str]] = {}
    for (x, y), name in zip(pixels, names):
        labels.setdefault((x, y), []).append(name)
    for (x, y), here in labels.items():
        shapes.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{INK}"/>')
        shapes.append(f'<text x="{x}" y="{y - 14:.1f}">{html.escape(", ".join(here))}</text>')
    return svg(shapes, height)


def drawing_svg(drawing: Drawing) -> str:
    marks = drawing.marks[:300].clip(-1e100, 1e100)
    if not len(marks):
        return ""
    to_pixels, height = frame(marks[:, :2], even=False)
    shapes = []
    for (x, y), (size, *paint) in zip(to_pixels(marks[:, :2]), marks[:, 2:].tolist()):
        fill, stroke = (
            "rgba({:.0f},{:.0f},{:.0f},{:.2f})".format(*(255 * c for c in rgba[:3]), rgba[3])
            for rgba in (paint[:4], paint[4:])
        )
        radius = min(max(size * 0.7, 1), 20)
        shapes.append(
            f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{fill}" stroke="{stroke}"/>'
        )
    return svg(shapes, height)
