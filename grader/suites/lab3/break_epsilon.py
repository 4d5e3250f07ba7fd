"""Step 7: an input on which scikit-learn's epsilon changes LOF."""

from lofkit.steps import Student

from . import faulty
from .counterexamples import Attempt, add_near_misses, counterexample, placed
from .rules import rules_without_ties

break_epsilon = counterexample("break_epsilon", rules_without_ties)


def judge_epsilon(student: Student, group: str) -> None:
    attempt = Attempt.of(student, break_epsilon)
    points, k = attempt.scene.points, attempt.scene.k
    attempt.demand_difference(
        *(group, "LOF", "too-far" if attempt.scene.radii.min() > 1e-9 else "same-ratios"),
        program=faulty.lof_with_epsilon(points, k),
        definition=faulty.lof_of_first_k(points, k),  # right, since there is no tie
    )


break_epsilon.mistake(
    "too-far",
    "returns points on which the epsilon makes no visible difference",
    "How small must the distances be before adding 1e-10 changes their ratios?",
    placed([0, 1, 1.1], 1),
    placed([0, 1, 1.1], 1, power=-6),
)
break_epsilon.mistake(
    "same-ratios",
    "returns points whose densities change, but hardly their ratios",
    "LOF compares a point with its neighbors. Can you give those very different mean reaches?",
    placed([0, 1], 1, power=-14),
)
add_near_misses(break_epsilon, placed([0, 1, 1.8], 1, -14), placed([0, 1, 9], 1, -14))
