"""A result with the wrong shape, order or rows."""

from __future__ import annotations

from collections import Counter
from operator import itemgetter
from typing import Any

import numpy as np

from ...values import same
from ..rule import Rule
from .pair import Pairs, holds, maps, whenever_wrong, wrong_pairs


def parts_of(value: Any) -> list[Any]:
    """The rows of an array, the items of a list or the words of a text, fit for comparing."""
    if isinstance(value, np.ndarray):
        return [row.tobytes() for row in coarse(value)]
    if isinstance(value, list):
        return [
            coarse(part).tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
            for part in value
        ]
    return list(value.encode(errors="replace").split())


def coarse(numbers: np.ndarray) -> Any:
    """To about 7 digits, and without negative zeros."""
    return numbers.astype(np.float32) + np.float32(0)


def is_part_of(few: Any, many: Any) -> bool:
    return len(parts_of(few)) < len(parts_of(many)) and not (
        Counter(parts_of(few)) - Counter(parts_of(many))
    )


def other_axis(pairs: Pairs) -> str:
    """One entry for each column of an argument, where one for each row is due, or the reverse."""

    def fits(y: Any, e: Any, arguments: Any) -> bool:
        shapes = [each.shape for each in arguments if isinstance(each, np.ndarray)]
        sizes = (*y.shape, *e.shape)
        return y.ndim == 1 and y.shape != e.shape and (sizes in shapes or sizes[::-1] in shapes)

    reshaped = [p for p in wrong_pairs(pairs) if holds(lambda y, e: y.shape != e.shape, p.arrays)]
    if len({p.yours.shape for p in reshaped}) > 1 and all(
        fits(p.yours, p.expected, p.arguments) for p in reshaped
    ):
        return "Your result runs along the other side of the table. Which axis should disappear?"
    return ""


def ragged(y: Any, e: Any) -> bool:
    return isinstance(y, list) and isinstance(e, np.ndarray) and len({len(row) for row in y}) > 1


def depth(value: Any) -> int:
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else int(value.ndim)


def flat(value: Any) -> Any:
    parts = map(flat, value) if isinstance(value, list) else [value.ravel()]
    return np.concatenate([[], *parts])


SHAPE_RELATIONS = (
    Rule(
        "transposed",
        "swaps the rows and columns of its result",
        maps(
            "Your result is the expected one with rows and columns swapped.\n"
            "What should one row stand for? Which index comes first?",
            np.transpose,
        ),
    ),
    Rule(
        "extra-axis",
        "gives the right values with an axis of length 1 too many or too few",
        whenever_wrong(
            "Your values are right, but the shapes differ by an axis of length 1.\n"
            "Is there a pair of brackets, a slice or a `keepdims` too many or too few?",
            lambda y, e: y.shape != e.shape and same(y.squeeze(), e.squeeze()),
            "arrays",
        ),
    ),
    Rule(
        "flattened",
        "lays all rows end to end",
        whenever_wrong(
            "Your values are right, but they lie in one flat row.\n"
            "Where should each new row begin, and where do you collect it?",
            lambda y, e: depth(e) > 1 and same(y, flat(e)),
        ),
    ),
    Rule(
        "one-part-only",
        "gives only the first or the last row or item",
        maps(
            "Only the first or the last part of your result is there.\n"
            "Is each part stored inside the loop, and the whole returned after it?",
            *map(itemgetter, (0, -1, slice(1), slice(-1, None))),
        ),
    ),
    Rule(
        "skips-an-end",
        "leaves out the first or the last row or item",
        whenever_wrong(
            "Your result lacks its first or its last part, and the rest is right.\n"
            "Where do your loops and slices start and stop? A range stops before its end.",
            lambda y, e: len(e) > 1 and (same(y, e[1:]) or same(y, e[:-1])),
        ),
    ),
    Rule(
        "half-table",
        "fills only half of its table",
        maps(
            "One side of the diagonal is right, and the other is empty or absent.\n"
            "If you visit each pair once, where else does its value belong?",
            *(np.triu, np.tril, lambda e: np.triu(e, 1), lambda e: np.tril(e, -1)),
            lambda e: e[np.triu_indices_from(e, 1)],
        ),
    ),
    Rule(
        "shared-rows",
        "gives the last row in place of every row",
        maps(
            "Every row of your result is the right last row.\n"
            "Are the rows separate lists, or one list that stands there several times?",
            lambda e: np.broadcast_to(e[-1, :], e.shape),
        ),
    ),
    Rule(
        "reordered",
        "gives the right values in another order",
        whenever_wrong(
            "The values are right, but their order is not.\n"
            "Which order does the step ask for? Does something sort or reverse them, or fail to?",
            lambda y, e: (
                sorted(parts_of(y)) == sorted(parts_of(e))
                and parts_of(y) != parts_of(e)
                and len(set(parts_of(e))) > 1
            ),
        ),
    ),
    Rule(
        "one-number",
        "gives one value where each row needs its own",
        whenever_wrong(
            "You return one value for the whole input, but each row or item needs its own.\n"
            "Does a sum, mean or test run over everything at once, for lack of an axis or a loop?",
            lambda y, e: depth(y) == 0 < depth(e),
        ),
    ),
    Rule("wrong-axis", "works along the wrong axis", other_axis),
    Rule(
        "rows-missing",
        "leaves out some rows or items",
        whenever_wrong(
            "What your result holds is right, but some of it is missing.\n"
            "What do the missing ones have in common? Does a condition or a merge drop them?",
            is_part_of,
        ),
    ),
    Rule(
        "rows-extra",
        "gives rows or items that do not belong",
        whenever_wrong(
            "All that is expected is in your result, and more besides.\n"
            "What do the extra ones have in common? Where should they be left out?",
            lambda y, e: is_part_of(e, y),
        ),
    ),
    Rule(
        "broadcast-to-table",
        "combines a column with a row, which makes a table",
        whenever_wrong(
            "Your result is a square table, with the expected values on its diagonal.\n"
            "Where does a shape (n, 1) meet a shape (n,)? What does broadcasting make of them?",
            lambda y, e: y.shape == (*e.shape, len(e)) and same(y.diagonal(), e),
            "arrays",
        ),
    ),
    Rule(
        "not-combined",
        "returns several values where they should be combined into one",
        whenever_wrong(
            "Your result has an axis too many: several values stand where one should.\n"
            "Is a last sum, mean or choice missing? Or does a whole array stand for one entry?",
            lambda y, e: depth(y) > depth(e),
        ),
    ),
    Rule(
        "over-combined",
        "combines values that should stay apart",
        whenever_wrong(
            "Your result has an axis too few: one value stands where several should.\n"
            "Which values do you add up or pick from, though the step wants each of them?",
            lambda y, e: 0 < depth(y) < depth(e) and len(y) in (len(e), len(e[0])),
        ),
    ),
    Rule(
        "uneven-rows",
        "gives rows of different lengths in place of a table",
        whenever_wrong(
            "Your rows differ in length. Does each get an entry for every column?", ragged
        ),
    ),
)
