"""Tutorial mode: the theory, then every step with this data's numbers in the formulas.

Every number shown is read from the result. Nothing is computed a second time.
"""

from collections.abc import Hashable

from lofref import display
from lofref.scores import CLASSIC, Scores
from lofref.tutorial import neighborhoods, scoring
from lofref.tutorial.document import Explanation, Picture, Section, Theory
from lofref.tutorial.lesson import Lesson

__all__ = ["EXPLAIN_ALL_UP_TO", "Explanation", "explain"]

EXPLAIN_ALL_UP_TO = 15


def explain(
    result: Scores,
    point: Hashable | None = None,
    *,
    threshold: float | None = None,
    fractions: bool = False,
    theory: bool = True,
    pictures: bool = True,
) -> Explanation:
    """Work through all points, or through `point` (a label, or a position if there are none).

    Data of more than 15 points gets its most outlying point explained. `fractions` shows simple
    ratios as 7/8. Without `theory` and `pictures`, what remains is an answer key.
    """
    if point is not None:
        row = display.row_of(result, point)
    elif len(result.points) > EXPLAIN_ALL_UP_TO:
        row = int(display.outlyingness(result).argmax())
    else:
        row = None
    threshold = result.variant.threshold if threshold is None else threshold
    lesson = Lesson(result, row, threshold, fractions)
    steps = [
        neighborhoods.distances(lesson),
        neighborhoods.k_distances(lesson),
        neighborhoods.members(lesson),
        *([scoring.reach(lesson)] if result.variant is CLASSIC else []),
        scoring.densities(lesson),
        scoring.scores(lesson),
        scoring.verdicts(lesson),
    ]
    sections = [
        scoring.idea(lesson),
        neighborhoods.data(lesson, chosen_for_reader=point is None and row is not None),
        *(Section(f"Step {n}. {step.title}", step.blocks) for n, step in enumerate(steps, 1)),
    ]
    wanted = {Theory: theory, Picture: pictures}
    kept = [
        Section(section.title, blocks)
        for section in sections
        if (blocks := [block for block in section.blocks if wanted.get(type(block), True)])
    ]
    return Explanation(display.heading(result), kept)
