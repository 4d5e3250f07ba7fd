"""Step 8: an input on which reading only two columns changes ARD."""

import numpy as np

from lofkit.steps import Student

from . import faulty
from .counterexamples import Attempt, add_near_misses, counterexample, placed

break_columns = counterexample("break_columns")


def judge_columns(student: Student, group: str) -> None:
    attempt = Attempt.of(student, break_columns)
    scene = attempt.scene
    cause = "harmless-column" if np.ptp(scene.points[:, 2:], axis=0).any() else "nothing-to-ignore"
    attempt.demand_difference(
        *(group, "ARD", cause),
        program=faulty.ards_of_two_columns(scene.points, scene.k),
        definition=scene.simplified.ards,
    )


break_columns.mistake(
    "nothing-to-ignore",
    "returns points that do not differ in a third column",
    "What does a column add to the distances if it is missing, or the same for all points?",
    placed([(0, 0), (1, 0), (9, 9)], 1),
    placed([(0, 0, 5), (1, 0, 5), (9, 9, 5)], 1),
)
break_columns.mistake(
    "harmless-column",
    "returns points whose third column hardly changes any ratio of densities",
    "Stretching all distances alike changes no ARD. Can you move one point alone?",
    placed([(0, 0, 0), (1, 0, 1), (2, 0, 2)], 1),
)
add_near_misses(
    break_columns,
    placed([(0, 0, 0.5), (1, 0, 0), (2, 0, 0)], 1),
    placed([(0, 0, 0), (1, 0, 0), (2, 0, 9)], 1),
)
