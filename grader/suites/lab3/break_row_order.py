"""Step 6: an input on which keeping exactly k neighbors makes the order of the rows matter."""

from lofkit.steps import Student

from . import faulty
from .counterexamples import Attempt, add_near_misses, counterexample, placed

break_row_order = counterexample("break_row_order")


def judge_row_order(student: Student, group: str) -> None:
    attempt = Attempt.of(student, break_row_order)
    scene = attempt.scene
    attempt.demand_difference(
        *(group, "LOF", "harmless-tie" if scene.has_ties else "no-tie"),
        forward=faulty.lof_of_first_k(scene.points, scene.k),
        reversed=faulty.lof_of_first_k(scene.points[::-1], scene.k)[::-1],
        definition=scene.classic.scores,
    )


break_row_order.mistake(
    "no-tie",
    "returns points with no tie at any k-distance",
    "When does the program have a choice of neighbors at all?",
    placed([0, 1, 3, 7], 1),
)
break_row_order.mistake(
    "harmless-tie",
    "returns points with a tie whose outcome makes no difference",
    "What must differ between the two tied neighbors, for the choice to show in a score?",
    placed([0, 1, -1], 1),
)
add_near_misses(break_row_order, placed([0, 1, -1, 1.9], 1), placed([0, 1, 4, 7], 1))
