"""Step 5: refusing bad input with a message that helps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lofkit.steps import Case, Group, Numbers, Raises, step

from ..formulas import Array, Function
from ..scenes import clusters


@dataclass(frozen=True)
class Request:
    rows: Any
    k: float


def spoiled(rng: np.random.Generator, *values: float) -> Request:
    points = clusters(rng, 30, 3)
    points[rng.choice(30, len(values), replace=False), rng.integers(0, 3, len(values))] = values
    return Request(points, 4)


def with_each_k(rng: np.random.Generator) -> list[Request]:
    n = int(rng.integers(12, 40))
    return [Request(clusters(rng, n), k) for k in (-2, 0, 1, 3.5, n - 1, n, n + 5)]


# Each group has inputs to accept and inputs to refuse, so refusing everything earns nothing.
REQUESTS = {
    "coordinates": Group(
        [
            Request([(0, 1), (2.5, 3), (4, 4)], 1),
            Request([(0, 1), (2, 3), (np.nan, 4), (5, 5)], 1),
            Request([(0, 1), (2, 3), (4, 4), (5, np.inf)], 1),
            Request([(0, -np.inf), (2, 3), (4, np.nan)], 1),
            Request([(1, 1), (1, 1), (-2, 0)], 1),
            Request([(np.nan, 1), (2, 3), (4, 4)], 1),
            Request([(0, 1), (2, 3), (-np.inf, 4)], 1),
            Request([(0, 1), (np.nan, np.nan), (4, 4), (np.inf, 5)], 1),
            Request([(0, 1), (2, np.nan), (np.nan, 4)], 1),
            Request([(0, 1, 2, 3), (4, 5, 6, 7)], 1),
        ],
        lambda rng: [
            spoiled(rng, *values) for values in ([], [np.nan], [np.inf], [np.nan, -np.inf, np.nan])
        ],
    ),
    "values of k": Group(
        [Request([(0, 1), (2, 3), (4, 4), (9, 5)], k) for k in (3, 4, 0, -1, 1.5, 7, 1)],
        with_each_k,
    ),
    "flat arrays": Group(
        [
            Request([1, 2, 3, 9], 2),
            Request([1, np.nan, 3], 1),
            Request([1, 2, 3], 3),
            Request([np.inf, 2], 1),
            Request([[1], [2], [5]], 2),
        ],
        lambda rng: [Request(rng.normal(size=20), k) for k in (1, 19, 20)],
    ),
}


def as_table(points: Array) -> Array:
    return points.reshape(len(points), -1)


@step(REQUESTS)
def checked_points(request: Request) -> Case:
    points, k = np.array(request.rows, float), request.k
    n, table = len(points), as_table(points)
    story = f"points = {points.tolist() if n <= 10 else f'{n} rows'}, with k = {k}."
    names = [f"row {row}" for row in range(n)]
    if bad := np.flatnonzero(~np.isfinite(table).all(axis=1)).tolist():
        return Case((points, k), Raises("ValueError", [f"row {bad[0]}"]), story, names)
    if k not in range(1, n):
        return Case((points, k), Raises("ValueError", [f"1 to {n - 1}"]), story, names)
    return Case((points, k), Numbers(table), story, names)


def checking(
    shape: Function = as_table,
    is_bad: Function = lambda table: ~np.isfinite(table),
    row: Function = lambda bad: np.argwhere(bad)[0, 0],
    allows: Function = lambda k, n: k in range(1, n),
) -> Function:
    """Input checks that are right except for what is given."""

    def check(points: Array, k: float) -> Any:
        table = shape(points)
        if (bad := is_bad(table)).any():
            raise ValueError(f"row {row(bad)}")
        if not allows(k, len(table)):
            raise ValueError(f"1 to {len(table) - 1}")
        return table

    return check


checked_points.mistake(
    "allows-infinity",
    "finds NaN but not every infinity",
    "How far apart are two points that both have an infinite coordinate? Does your test find -inf?",
    checking(is_bad=np.isnan),
    checking(is_bad=lambda table: np.isnan(table) | (table == np.inf)),
)
checked_points.mistake(
    "allows-nan",
    "does not find NaN",
    "What does np.nan == np.nan give? Which test is true of a NaN?",
    checking(is_bad=np.isinf),
    checking(is_bad=lambda table: table == np.inf),
)
checked_points.mistake(
    "wrong-row",
    "does not name the row in the way that was asked",
    'Does your message say "row" and then the first row with any bad value, counted from 0?',
    checking(row=lambda bad: ""),
    checking(row=lambda bad: np.argwhere(bad)[-1, 0]),
    checking(row=lambda bad: np.argwhere(bad)[0, 1]),
    checking(row=np.argmax),
)
checked_points.mistake(
    "allows-k-equal-n",
    "accepts a k of n or more",
    "How many other points does each of n points have?",
    checking(allows=lambda k, n: k in range(1, n + 1)),
)
checked_points.mistake(
    "refuses-good-k",
    "refuses k = 1 or k = n - 1",
    "Try both on four points. Does your test include the two ends of the range?",
    checking(allows=lambda k, n: k in range(1, n - 1)),
    checking(allows=lambda k, n: k in range(2, n)),
)
checked_points.mistake(
    "allows-small-k",
    "accepts a k below 1",
    "What is the mean distance to no neighbors?",
    checking(allows=lambda k, n: k in range(n)),
    checking(allows=lambda k, n: k % 1 == 0 and k < n),
)
checked_points.mistake(
    "allows-fractional-k",
    "accepts a k that is not whole",
    "Which point is the 1.5th nearest?",
    checking(allows=lambda k, n: 1 <= k < n),
)
checked_points.mistake(
    "not-a-column",
    "does not turn a flat array into one column",
    "How many points are 1, 2, 3, 9, and how many coordinates has each?",
    checking(shape=np.asarray),
    checking(shape=np.atleast_2d),
)
