"""The rules that lab 3 prints for counterexamples. Students' checks run these very functions."""

import math
from typing import Any

from .faulty import exact_distances

MOST_POINTS, MOST_COLUMNS = 8, 3
Own = dict[str, int] | None


def rows_of(answer: dict[str, Any]) -> Any:
    return answer["points"].reshape(len(answer["points"]), -1)


def common_rules(answer: dict[str, Any], own: Own) -> bool | str:
    rows, k = rows_of(answer).tolist(), float(answer["k"])
    if k not in range(1, len(rows)):
        return f"k must be a whole number from 1 to n - 1. Yours is {k:g}, and n = {len(rows)}."
    if len(rows[0]) > MOST_COLUMNS:
        return f"A point may have at most {MOST_COLUMNS} columns, and yours have {len(rows[0])}."
    if odd := [x for row in rows for x in row if x and not 1e-15 <= abs(x) <= 1e15]:
        return f"Each coordinate must be 0, or between 1e-15 and 1e15 in size. You have {odd[0]:g}."
    if max(map(rows.count, rows)) > k:
        return "No point may occur more than k times, since its density would be infinite."
    if own is None:
        return True
    found = [rows[0][0], rows[1][0]]
    units = (10.0**power for power in range(-20, 16))
    if not any(all(map(math.isclose, found, (own["P"] * u, own["Q"] * u))) for u in units):
        return (
            f"Your first two points must start with your P = {own['P']} and Q = {own['Q']}, or "
            f"with both times one power of ten. They start with {found[0]:g} and {found[1]:g}."
        )
    to_q, *to_others = exact_distances(rows_of(answer))[0, 1:]
    if sum(distance < to_q for distance in to_others) >= k:
        return (
            f"Q must be a neighbor of P. With k = {k:g}, other points are nearer and push it out."
        )
    return True


def rules_without_ties(answer: dict[str, Any], own: Own) -> bool | str:
    if (broken := common_rules(answer, own)) is not True:
        return broken
    k = int(answer["k"])
    for number, row in enumerate(map(sorted, exact_distances(rows_of(answer)))):
        if row[k] in row[k + 1 :]:
            return f"This step allows no tie at a k-distance, and row {number} (from 0) has one."
    return True


def rules_for_a_long_tie(answer: dict[str, Any], own: Own) -> bool | str:
    if (broken := common_rules(answer, own)) is not True:
        return broken
    n, k = len(answer["points"]), int(answer["k"])
    if n < 5 or k > 2:
        return f"Use at least 5 points, and k = 1 or 2. You have {n} points and k = {k}."
    return True
