"""Step 9: an input on which a tie runs past the last distance."""

from lofkit.steps import Student

from . import faulty
from .counterexamples import Attempt, add_elsewhere, counterexample, placed, table
from .rules import rules_for_a_long_tie

break_last_row = counterexample("break_last_row", rules_for_a_long_tie)


def judge_last_row(student: Student) -> None:
    attempt = Attempt.of(student, break_last_row)
    scene = attempt.scene
    crashes = faulty.runs_past_last_row(scene.points, scene.k)
    shown = f"The definition's cardinals:\n{table(cardinal=scene.simplified.cardinals)}"
    if not crashes.any():
        raise attempt.wrong("tie-ends-early", f"The program does not crash. {shown}")
    if not crashes[attempt.at].any():
        raise attempt.wrong("elsewhere", f"The program crashes, but not at P. {shown}")


break_last_row.mistake(
    "tie-ends-early",
    "returns points that each have some point outside their neighborhood",
    "What is the cardinal of a point whose sorted distances never rise after the k-th?",
    placed([0, 1, 2, 3, 4], 1),
)
add_elsewhere(break_last_row, placed([(0, 0), (1, 0), (2, 0), (1, 1), (1, -1)], 1))
