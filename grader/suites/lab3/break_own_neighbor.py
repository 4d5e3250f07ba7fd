"""Step 10: an input on which a point is taken for its own neighbor."""

from lofkit.steps import Student

from . import faulty
from .counterexamples import Attempt, add_near_misses, counterexample, placed
from .duplicates import occurrences

break_own_neighbor = counterexample("break_own_neighbor")


def judge_own_neighbor(student: Student, group: str) -> None:
    attempt = Attempt.of(student, break_own_neighbor)
    scene = attempt.scene
    attempt.demand_difference(
        *(group, "ARD", "" if occurrences(scene.points).max() > 1 else "no-copy"),
        program=faulty.ards_with_own_density(scene.points, scene.k),
        definition=scene.simplified.ards,
    )


break_own_neighbor.mistake(
    "no-copy",
    "returns points that are all distinct",
    "The program looks up rows by their distance from p. At which distance does it find p?",
    placed([0, 1, 3, 7, 15], 2),
)
add_near_misses(break_own_neighbor, placed([0, 1, 0, 3, 7], 2), placed([0, 1, 3, 9, 9], 2))
