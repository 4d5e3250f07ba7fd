"""The sample class of `lofkit demo`: for each student, the cells of lab 1 that differ from ours."""

import functools
from collections.abc import Callable
from pathlib import Path
from textwrap import dedent
from typing import Any

from lofkit.course import Lab
from lofkit.lofcheck.exercise import Exercises
from lofkit.lofcheck.personal import Personal

from ..lab1 import by_hand as lab1
from ..lab2 import by_hand as lab2
from ..lab3.counterexamples import placed
from ..lab4.one_more_point import answering
from ..personal import ByHand

MISTAKES: dict[str, dict[str, str]] = {
    "sample-right": {},
    "sample-euclidean": {
        "distance_matrix": """
            def distance_matrix(points):
                return np.array([np.sqrt(((points - p) ** 2).sum(axis=1)) for p in points])
            """,
    },
    "sample-counts-itself": {
        "k_distances": """
            def k_distances(distances, k):
                return np.array([sorted(row)[k - 1] for row in distances])
            """,
    },
    "sample-drops-ties": {
        "neighborhoods": """
            def neighborhoods(distances, radii):
                mask = np.zeros(distances.shape, dtype=bool)
                for i, row in enumerate(distances):
                    for j in np.argsort(row, kind="stable"):
                        if j != i:
                            mask[i, j] = True
                            if row[j] == radii[i]:
                                break
                return mask
            """,
        "why_ties": "Ties are rare in real data, so I think that either rule is fine.",
    },
    "sample-divides-by-k": {
        "densities": """
            def densities(distances, neighbors):
                k = cardinals(neighbors).min()
                return k / (distances * neighbors).sum(axis=1)
            """,
    },
    "sample-upside-down": {
        "average_relative_densities": """
            def average_relative_densities(density, neighbors):
                return np.array([density[row].mean() for row in neighbors]) / density
            """,
        "flag_outliers": """
            def flag_outliers(ards, threshold):
                return ards > threshold
            """,
    },
    "sample-epsilon": {
        "densities": """
            def densities(distances, neighbors):
                mean = (distances * neighbors).sum(axis=1) / cardinals(neighbors)
                return 1 / (mean + 1e-12)
            """,
    },
}

WRITTEN = {
    "why_ties": "My classmate gets 1 in the first order and 1/2 in the second, and our rule gives "
    "2/3. At 0.6, reversing the rows would turn the point into an outlier, with the same data.",
    "why_relative": "P is denser than Q, so a cutoff that catches P catches Q too. But P is much "
    "less dense than its neighbors, and Q is like its own. In meters the densities are 1000 times "
    "smaller. The ARDs stay, because the factor cancels.",
}

SAMPLES = {
    student: {name: dedent(source).strip() for name, source in (WRITTEN | cells).items()}
    for student, cells in MISTAKES.items()
}


def on_paper(exercise: ByHand) -> Callable[[Any], dict[str, Any]]:
    keys = [column.key for column in exercise.columns]
    return lambda points: {
        key: values.round(3).tolist()
        for key, values in zip(keys, exercise.reference(points), strict=True)
    }


# For each personal step, a right answer from a student's data.
SOLVERS: dict[str, dict[str, Callable[[Any], dict[str, Any]]]] = {
    "lab1": {"by_hand": on_paper(lab1.on_paper)},
    "lab2": {"by_hand": on_paper(lab2.on_paper)},
    "lab3": {
        "break_row_order": placed([0, 1, -1, 1.25], 1),
        "break_epsilon": placed([0, 1, 1.1], 1, power=-14),
        "break_columns": placed([(0, 0, 9), (1, 0, 0), (2, 0, 0)], 1),
        "break_last_row": placed([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], 1),
        "break_own_neighbor": placed([0, 1, 0, 1.125, 1.25], 2),
    },
    "lab4": {"one_more_point": answering("rescue", "ripple")},
}


@functools.lru_cache(maxsize=8)
def data_in(built: Path, changed: int) -> dict[str, Personal]:
    return Exercises(built).personal


def personal_answers(lab: Lab, student_id: str) -> dict[str, str]:
    """The cells that answer a built lab's personal steps rightly for this id."""
    built = lab.source / "lofcheck.json"
    answers = {
        step: {"id": student_id, **SOLVERS[lab.name][step](personal.data(student_id))}
        for step, personal in data_in(built, built.stat().st_mtime_ns).items()
    }
    return {step: f"def {step}():\n    return {answer!r}" for step, answer in answers.items()}


def sample_class(lab: Lab) -> dict[str, dict[str, str]]:
    return {student: personal_answers(lab, student) | cells for student, cells in SAMPLES.items()}
