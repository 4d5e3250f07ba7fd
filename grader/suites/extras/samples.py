"""The sample class of `lofkit demo`: for each student, the cells of lab 1 that differ from ours."""

from textwrap import dedent

from lofkit.course import Lab
from lofkit.steps import pick_variant

from ..personal import simplified_by_hand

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


def by_hand(student_id: str) -> str:
    """A right answer for the points that this id picks."""
    lists = simplified_by_hand.reference(pick_variant(simplified_by_hand.pool, student_id))
    cardinals, densities, ards = (values.round(3).tolist() for values in lists)
    return f"""
        def by_hand():
            return {{
                "id": "{student_id}",
                "cardinals": {cardinals},
                "densities": {densities},
                "ards": {ards},
            }}
        """


SAMPLES: dict[str, dict[str, str]] = {
    student_id: {
        name: dedent(source).strip()
        for name, source in {"by_hand": by_hand(student_id), **WRITTEN, **cells}.items()
    }
    for student_id, cells in MISTAKES.items()
}


def personal_answers(lab: Lab, student_id: str) -> dict[str, str]:
    """The cells that answer a built lab's personal steps rightly for this id."""
    return {"by_hand": dedent(by_hand(student_id)).strip()} if lab.name == "lab1" else {}


def sample_class(lab: Lab) -> dict[str, dict[str, str]]:
    return SAMPLES
