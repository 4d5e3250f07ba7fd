"""A seventh point that moves the LOF of D. Any number that does what is asked is right.

A student's id picks six points, A to F, that lie as the lab's do: a tight group, a pair, a loner.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import lofref
from lofkit.steps import AnyNumbers, OneOf, PersonalStep, Shifted, Student, Wrong

from ..paper import Layout

SIX = np.array([1, 2, 3, 7, 8, 12])
C, D = 2, 3
RESCUED, NOTICEABLE = 0.95, 0.01
NEAR = np.arange(-10, 40)  # holds every whole answer for points from 0


def outcomes(points: np.ndarray) -> dict[str, np.ndarray]:
    """For each number in NEAR, whether it does each task or makes each mistake."""
    before = Layout.of(points[:, None])
    after = Layout.of(np.column_stack([np.tile(points, (len(NEAR), 1)), NEAR])[..., None])
    old, new = (each.scores(each.lrds(each.radii))[..., D] for each in (before, after))
    keeps_c, is_neighbor = after.neighbors[:, D, C], after.neighbors[:, D, -1]
    moves = np.abs(new - old) > NOTICEABLE + 1e-9
    return {
        "rescue": new < RESCUED - 1e-9,
        "ripple": moves & ~is_neighbor,
        "still-too-sparse": (new > RESCUED + 1e-9) & ~keeps_c,
        "keeps-dense-neighbor": (new > RESCUED + 1e-9) & keeps_c,
        "is-a-neighbor": is_neighbor & (new > RESCUED),
        "no-ripple": (new == old) & ~is_neighbor,
    }


def shapes() -> Iterator[np.ndarray]:
    """Points with the neighbors of the lab's six, and about as many whole answers."""
    neighbors = Layout.of(SIX[:, None]).neighbors
    for gaps in itertools.product((1, 2), (1, 2), range(4, 9), (1, 2, 3), range(4, 9)):
        points = np.cumsum([0, *gaps])
        if (Layout.of(points[:, None]).neighbors == neighbors).all():
            found = outcomes(points)
            if 2 <= found["rescue"].sum() <= 4 and 6 <= found["ripple"].sum() <= 12:
                yield points


def choices() -> Shifted:
    """Spread widely, so that one student's numbers seldom come near another's points."""
    start = Shifted(OneOf(range(100, 10_000, 100)), OneOf(range(100)))
    return Shifted(OneOf(np.array(list(shapes()))), start)


one_more_point = PersonalStep(
    "one_more_point",
    {"rescue": AnyNumbers("a number"), "ripple": AnyNumbers("a number")},
    choices,
    SIX + 20,
    was_shared=True,
)


def rescue_fault(points: np.ndarray, added: str, after: lofref.ClassicLOF) -> Wrong | None:
    if round(after.scores[D], 9) < RESCUED:
        return None
    score = f"the LOF of {points[D]} is {after.scores[D]:.3f}"
    found = f"With {added} added, {score}, and not below {RESCUED}."
    if after.neighbors.mask()[D, C]:
        advice = f"{points[C]} is still one of its neighbors. How dense does it look beside that?"
        return Wrong(f"{found} {advice}", mistake="keeps-dense-neighbor")
    advice = "It is free of the dense group. Where in a small group does LOF fall below 1?"
    return Wrong(f"{found} {advice}", mistake="still-too-sparse")


def ripple_fault(points: np.ndarray, added: str, after: lofref.ClassicLOF) -> Wrong | None:
    if after.neighbors.mask()[D, -1]:
        advice = "Which points lie within its k-distance, ties included?"
        text = f"The new point {added} is a neighbor of {points[D]}. {advice}"
        return Wrong(text, mistake="is-a-neighbor")
    if round(abs(after.scores[D] - lofref.lof(points, k=2).scores[D]), 9) <= NOTICEABLE:
        return Wrong(
            f"With {added} added, the LOF of {points[D]} is {after.scores[D]:.3f}, within "
            f"{NOTICEABLE} of what it was. Which k-distances do its neighbors' LRDs depend on?",
            mistake="no-ripple",
        )
    return None


def fault(points: np.ndarray, number: float, task: str) -> Wrong | None:
    """Why a number does not do the task, which is "rescue" or "ripple"."""
    near = np.clip(number, -1e9, 1e9)  # farther out it changes nothing, and could overflow
    find = {"rescue": rescue_fault, "ripple": ripple_fault}[task]
    return find(points, f"{number:.15g}", lofref.lof([*points, near], k=2))


def judge_point(student: Student, task: str) -> None:
    answer, own = one_more_point.answer(student)
    points = SIX if own is None else own
    if wrong := fault(points, answer[task], task):
        swapped = {"rescue": answer["ripple"], "ripple": answer["rescue"]}
        if not any(fault(points, number, other) for other, number in swapped.items()):
            wrong = Wrong("Each of your numbers does the other one's task.", mistake="swapped")
        does = next(each.does for each in one_more_point.mistakes if each.id == wrong.mistake)
        raise Wrong(f"Your points are {', '.join(map(str, points))}.\n{wrong}", wrong.mistake, does)


def answering(rescue: str, ripple: str) -> Callable[[np.ndarray], dict[str, Any]]:
    """An answer for any student, whose two numbers have these outcomes."""

    def answer(points: np.ndarray) -> dict[str, Any]:
        found = outcomes(points - points[0])
        tasks = {"rescue": rescue, "ripple": ripple}
        return {task: int(points[0] + NEAR[found[kind]][-1]) for task, kind in tasks.items()}

    return answer


one_more_point.mistake(
    "swapped",
    "swaps the two numbers",
    f"Which of them is to bring the LOF of D below {RESCUED}?",
    answering("ripple", "rescue"),
)
one_more_point.mistake(
    "still-too-sparse",
    "frees D from the dense group, but leaves it no denser than its new neighbors",
    "Where in a small group does LOF fall below 1?",
    answering("still-too-sparse", "ripple"),
)
one_more_point.mistake(
    "keeps-dense-neighbor",
    "leaves C among the neighbors of D",
    "How dense does D look beside C?",
    answering("keeps-dense-neighbor", "ripple"),
)
one_more_point.mistake(
    "is-a-neighbor",
    "makes the ripple point a neighbor of D",
    "Which points lie within the k-distance of D, ties included?",
    answering("rescue", "is-a-neighbor"),
)
one_more_point.mistake(
    "no-ripple",
    "adds a point that leaves the LOF of D as it was",
    "Which k-distances do the LRDs of C and E depend on?",
    answering("rescue", "no-ripple"),
)
