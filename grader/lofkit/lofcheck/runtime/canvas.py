"""Axes for a student to draw on, and the markers that they hold afterwards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..values import Axes, Drawing


class Canvas:
    """One figure, wiped between calls, since a new one costs more than a whole check."""

    def __init__(self) -> None:
        self.ax: Any = None
        self.elsewhere: Any = None

    def call(self, function: Any, arguments: Sequence[Any]) -> Any:
        """The function's result, or its drawing if one of the arguments stands for axes."""
        for position, argument in enumerate(arguments):
            if isinstance(argument, Axes):
                return self.draw(function, arguments, position)
        return function(*arguments)

    def draw(self, function: Any, arguments: Sequence[Any], position: int) -> Drawing:
        """Call `function` with empty axes as the argument at `position`."""
        import matplotlib.pyplot as plt

        ax = self.empty_axes()
        plt.sca(self.elsewhere if arguments[position].only else ax)
        others = set(plt.get_fignums())
        show, plt.show = plt.show, lambda *args, **kwargs: None
        try:
            function(*arguments[:position], ax, *arguments[position + 1 :])
        finally:
            plt.show = show
            for number in set(plt.get_fignums()) - others:
                plt.close(number)
        artists = sorted(ax.get_children(), key=lambda artist: artist.get_zorder())
        rows = [rows for artist in artists if artist.get_visible() for rows in markers(artist)]
        marks = np.vstack([np.empty((0, 11)), *rows])
        return Drawing(marks[np.isfinite(marks).all(axis=1)])

    def empty_axes(self) -> Any:
        import matplotlib.pyplot as plt

        ax = self.ax
        if ax is None or not plt.get_fignums() or plt.gcf().axes != [ax, self.elsewhere]:
            self.close()
            self.ax, self.elsewhere = plt.figure().subplots(2)
            return self.ax
        for each in (ax, self.elsewhere):
            for artist in [*each.collections, *each.lines, *each.patches, *each.texts]:
                artist.remove()
            each.containers.clear()
        ax.set_prop_cycle(None)
        return ax

    def close(self) -> None:
        if self.ax is not None:
            import matplotlib.pyplot as plt

            plt.close(self.ax.figure)
            self.ax = None


def markers(artist: Any) -> Iterator[np.ndarray]:
    """The rows of a `Drawing` for what `scatter`, `plot` or a circle patch drew."""
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba
    from matplotlib.lines import Line2D
    from matplotlib.patches import Circle

    places: np.ndarray
    style: tuple[Any, Any, Any]
    if isinstance(artist, PathCollection):
        artist.update_scalarmappable()
        places = np.ma.filled(np.ma.asarray(artist.get_offsets(), dtype=float), np.nan)
        style = np.sqrt(artist.get_sizes()), artist.get_facecolor(), artist.get_edgecolor()
    elif isinstance(artist, Line2D) and str(artist.get_marker()).strip().lower() not in (
        "none",
        "",
    ):
        places = np.asarray(artist.get_xydata(), dtype=float)
        colors = artist.get_markerfacecolor(), artist.get_markeredgecolor()
        face, edge = (to_rgba(color, artist.get_alpha()) for color in colors)
        style = artist.get_markersize(), face, edge
    elif isinstance(artist, Circle):
        places = np.array([artist.center], dtype=float)
        style = 6 + artist.radius, artist.get_facecolor(), artist.get_edgecolor()
    else:
        return
    # matplotlib cycles through short lists of sizes and colors, as np.resize does.
    columns = [np.resize(part, (len(places), width)) for part, width in zip(style, (1, 4, 4))]
    yield np.hstack([places, *columns])
