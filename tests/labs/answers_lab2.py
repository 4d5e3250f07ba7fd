"""Answers to lab 2 as students might write them. Each is the source of a whole cell."""

import textwrap

SIGNATURES = {
    "euclidean_matrix": "points",
    "reachability_distances": "distances, radii",
    "mean_reachability": "reach, neighbors",
    "local_reachability_densities": "mean_reach",
    "lof_scores": "lrd, neighbors",
    "lof": "points, k",
}


def cell(step, body):
    """A body becomes a function. Text that defines the step itself is the whole cell."""
    body = textwrap.dedent(body).strip()
    if f"def {step}(" in body or body.startswith(f"{step} = "):
        return body
    return f"def {step}({SIGNATURES[step]}):\n{textwrap.indent(body, '    ')}"


def whole(
    distances="euclidean_matrix(points)",
    radii="np.array([sorted(row)[k] for row in d])",
    mask="(d <= r.reshape(-1, 1)) & (np.eye(len(d)) == 0)",
    reach="reachability_distances(d, r)",
    result="lof_scores(local_reachability_densities(mean), m)",
):
    lines = [f"d = {distances}", f"r = {radii}", f"m = {mask}"]
    return "\n".join([*lines, f"mean = mean_reachability({reach}, m)", f"return {result}"])


FROM_LAB_1 = """
def k_distances(distances, k):
    return np.array([np.sort(np.delete(row, i))[k - 1] for i, row in enumerate(distances)])

def neighborhoods(distances, radii):
    n = len(radii)
    return np.array([[i != j and distances[i, j] <= radii[i] for j in range(n)] for i in range(n)])
"""
USING_LAB_1 = whole(radii="k_distances(d, k)", mask="neighborhoods(d, r)")

RIGHT_BODIES = {
    "euclidean_matrix": [
        "import math\nreturn [[math.dist(p, q) for q in points] for p in points]",
        "from scipy.spatial.distance import cdist\nreturn cdist(points, points)",
        "from scipy.spatial.distance import pdist, squareform\nreturn squareform(pdist(points))",
        "from sklearn.metrics import pairwise_distances\nreturn pairwise_distances(points)",
        "euclidean_matrix = lambda x: np.linalg.norm(x[None] - x[:, None], axis=-1)",
        """
        squares = (points**2).sum(axis=1)
        return np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))
        """,
        """
        gram = points @ points.T
        return np.abs(np.diag(gram)[:, None] - 2 * gram + np.diag(gram)) ** 0.5
        """,
        """
        total = np.zeros((len(points), len(points)))
        for column in points.T[::-1]:
            total += np.subtract.outer(column, column) ** 2
        return total**0.5
        """,
    ],
    "reachability_distances": [
        "return [[max(d, r) for d, r in zip(row, radii)] for row in distances]",
        "return np.where(distances < radii, radii, distances)",
        "return pd.DataFrame(distances).clip(lower=pd.Series(radii), axis=1)",
        "reachability_distances = lambda d, r: np.clip(d, r, None)",
        "return np.maximum(distances, radii, out=distances)",
        "return np.maximum(distances, radii) * (1 - np.eye(len(radii)))",
        "return np.ma.array(np.maximum(distances, radii), mask=np.eye(len(radii)))",
    ],
    "mean_reachability": [
        "return [row[mask].mean() for row, mask in zip(reach, neighbors)]",
        "return (reach * neighbors).sum(1) / neighbors.sum(1)",
        "return np.ma.array(reach, mask=~neighbors).mean(axis=1)",
        "return pd.DataFrame(reach).where(neighbors).mean(axis=1)",
        "reach[~neighbors] = np.nan\nreturn np.nanmean(reach, axis=1)",
        "mean_reachability = lambda r, m: np.average(r, axis=1, weights=m)",
    ],
    "local_reachability_densities": [
        "return 1 / mean_reach",
        "return [1 / x for x in mean_reach]",
        "return pd.Series(mean_reach) ** -1",
        "local_reachability_densities = lambda m: np.exp(-np.log(m))",
        "mean_reach **= -1\nreturn mean_reach",
    ],
    "lof_scores": [
        "return [lrd[mask].mean() / own for own, mask in zip(lrd, neighbors)]",
        "return (lrd / lrd[:, None]).mean(axis=1, where=neighbors)",
        "return pd.DataFrame(neighbors * lrd).where(neighbors).mean(axis=1) / lrd",
        "return np.ma.array(np.tile(lrd, (len(lrd), 1)), mask=~neighbors).mean(1) / lrd",
        "lof_scores = lambda x, m: m.dot(x) / (x * m.sum(1))",
        "lrd /= lrd.max()\nreturn (neighbors * lrd).sum(1) / neighbors.sum(1) / lrd",
    ],
    "lof": [
        whole(),
        whole("np.hypot.reduce(abs(points[:, None] - points), axis=2)"),
        FROM_LAB_1 + cell("lof", USING_LAB_1),
        cell("lof", USING_LAB_1) + FROM_LAB_1,
        FROM_LAB_1 + USING_LAB_1,
        whole(result="pd.Series(mean * (m @ (1 / mean)) / m.sum(1))"),
        "from sklearn.metrics import pairwise_distances\n" + whole("pairwise_distances(points)"),
        """
        import math
        rows = range(len(points))
        d = [[math.dist(p, q) for q in points] for p in points]
        r = [sorted(row)[k] for row in d]
        near = [[o for o in rows if o != p and d[p][o] <= r[p]] for p in rows]
        lrd = [len(near[p]) / sum(max(r[o], d[p][o]) for o in near[p]) for p in rows]
        return [sum(lrd[o] / lrd[p] for o in near[p]) / len(near[p]) for p in rows]
        """,
    ],
}

WRONG_BODIES = {
    "euclidean_matrix": [
        ("return np.sqrt((points[:, None] - points) ** 2).sum(2)", "manhattan"),
        ("return [[sum((p - q) ** 2) for q in points] for p in points]", "squared"),
        ("return [[np.sqrt(sum(p - q) ** 2) for q in points] for p in points]", "squares-the-sum"),
        (
            "return [[np.hypot(p[0] - q[0], p[1] - q[1]) for q in points] for p in points]",
            "two-columns",
        ),
        ("from scipy.spatial.distance import pdist\nreturn pdist(points)", "flat-list"),
        ("return np.linalg.norm(points[:, None] - points, axis=2).round(4)", "rounds"),
        ("return np.sqrt(((points[:, None] - points) ** 2).sum(2) + 1e-12)", "nearly-right"),
        ("return [[sum((p - q) ** 2) ** 1 / 2 for q in points] for p in points]", "halves"),
        (
            "return [[np.linalg.norm(p[:2] - q[:2]) for q in points] for p in points]",
            "two-columns",
        ),
        (
            """
            frame = pd.DataFrame(points)
            return np.array([((frame - p) ** 2).mean(axis=1) ** 0.5 for p in points])
            """,
            "wrong-function",
        ),
        (
            """
            size = np.linalg.norm(points, axis=1)
            return abs(size[:, None] - size)
            """,
            None,
        ),
        (
            """
            out = np.zeros((len(points), len(points)))
            for i in range(len(points)):
                for j in range(i):
                    out[i, j] = np.linalg.norm(points[i] - points[j])
            return out
            """,
            "half-table",
        ),
        (
            "s = (points**2).sum(1)\nreturn (s[:, None] + s - points @ points.T) ** 0.5",
            None,
        ),
    ],
    "reachability_distances": [
        ("return np.maximum(distances, radii[:, None])", "own-radius"),
        ("return np.clip(distances, None, radii)", "minimum"),
        ("return np.maximum(distances, np.maximum.outer(radii, radii))", "both-radii"),
        ("return np.maximum(distances, radii).astype(int)", "whole-numbers"),
        ("return max(distances, radii)", "max-of-arrays"),
        ("return distances + radii", "adds-radius"),
        ("return np.maximum(distances, radii.max())", "largest-radius"),
        ("return np.where(distances <= radii, radii, 0)", "one-side-of-the-fence"),
        ("return (distances > radii) * distances + (distances < radii) * radii", "boundary"),
        ("return np.where(distances < radii[:, None], radii, distances)", "wrong-axis"),
    ],
    "mean_reachability": [
        ("return (reach * neighbors).mean(axis=1)", "divides-by-n"),
        ("return reach.mean(axis=1)", "all-points"),
        ("return (reach * neighbors).sum(1) / 2", "divides-by-k"),
        ("return (reach * neighbors).sum(0) / neighbors.sum(0)", "wrong-axis"),
        ("return [reach[neighbors[p], p].mean() for p in range(len(reach))]", "reach-reversed"),
        ("return neighbors.sum(1) / (reach * neighbors).sum(1)", "inverts-early"),
        ("return np.mean(reach[neighbors])", "one-number"),
        (
            """
            out, total = [], 0
            for row, m in zip(reach, neighbors):
                total += row[m].sum()
                out.append(total / m.sum())
            return out
            """,
            "running-total",
        ),
        (
            """
            return [sum(r for r, x in zip(row, m) if x) for row, m in zip(reach, neighbors)]
            """,
            "sum-for-mean",
        ),
        (
            """
            out = np.zeros_like(neighbors.sum(axis=1))
            for p, m in enumerate(neighbors):
                out[p] = reach[p, m].mean()
            return out
            """,
            "whole-numbers",
        ),
        (
            """
            return [row[m.astype(int)].mean() for row, m in zip(reach, neighbors)]
            """,
            "extra-operation",
        ),
    ],
    "local_reachability_densities": [
        ("return 1 / (mean_reach + 1e-10)", "epsilon"),
        ("return 1 / np.mean(mean_reach)", "one-number"),
        ("return 1 // mean_reach", "whole-numbers"),
        ("print(1 / mean_reach)", "no-return"),
        ("return [round(1 / x, 2) for x in mean_reach]", "rounds"),
        ("return len(mean_reach) / mean_reach", "scaled"),
        ("return np.array(mean_reach)", "returns-argument"),
        ("return 1 / np.maximum(mean_reach, 1e-6)", "nearly-right"),
        ("return np.reciprocal(mean_reach, dtype=np.float32)", "single-precision"),
        ("return mean_reach * -1", "wrong-operator"),
    ],
    "lof_scores": [
        ("return [own / lrd[m].mean() for own, m in zip(lrd, neighbors)]", "upside-down"),
        ("return neighbors @ lrd / lrd", "sum-for-mean"),
        ("return lrd.mean() / lrd", "all-points"),
        ("return lrd @ neighbors / neighbors.sum(0) / lrd", "wrong-axis"),
        ("return neighbors @ lrd / neighbors.sum(1) * lrd", "wrong-operator"),
        ("return np.round(neighbors @ lrd / neighbors.sum(1) / lrd, 2)", "rounds"),
        ("return (neighbors * lrd[:, None]).sum(axis=1) / neighbors.sum(axis=1) / lrd", "own-lrd"),
        (
            "return [pd.Series(lrd)[m].median() / x for x, m in zip(lrd, neighbors)]",
            "wrong-function",
        ),
        ("return (neighbors * lrd).mean(axis=1) / lrd", "divides-by-n"),
        (
            """
            out = []
            for x, m in zip(lrd, neighbors):
                for other in lrd[m]:
                    total = other
                out.append(total / m.sum() / x)
            return out
            """,
            None,
        ),
        ("return -(neighbors @ lrd) / neighbors.sum(axis=1) / lrd", "negated"),
        (
            "for p, m in enumerate(neighbors):\n    lrd[p] = lrd[m].mean() / lrd[p]\nreturn lrd",
            "changes-argument",
        ),
        ("return [lrd[m].mean() for m in neighbors]", "no-comparison"),
        ("return [lrd[m].mean() / lrd for m in neighbors]", "other-divisor"),
    ],
    "lof": [
        (whole(distances="abs(points[:, None] - points).sum(2)"), "manhattan"),
        (whole(radii="np.sort(d)[:, k - 1]"), "k-too-small"),
        (whole(mask="d <= r[:, None]"), "counts-self"),
        (whole(mask="(d <= r[:, None]) & (d != 0)"), "drops-duplicates"),
        (whole(mask="(d <= r) & (np.eye(len(d)) == 0)"), "mask-transposed"),
        (whole(reach="d"), "skips-reach"),
        (whole(result="lof_scores(mean, m)"), "skips-lrd"),
        (USING_LAB_1, "undefined-name"),
        ("return np.ones(len(points))", "ignores-argument"),
        (
            whole(mask="(np.maximum(d, r) <= r[:, None]) & ~np.eye(len(d), dtype=bool)"),
            "neighbors-by-reach",
        ),
        (
            whole(mask="(d + 1e30 * np.eye(len(d))).argsort(kind='stable').argsort() < k"),
            "drops-ties",
        ),
        (whole(result="local_reachability_densities(mean)"), "stops-at-lrd"),
        (whole(radii="np.array([np.unique(row)[k] for row in d])"), "wrong-input"),
        (whole(radii="d.sort() or d[:, k]"), "sorts-in-place"),
        (whole(radii="np.sort(d)[:, k + 1]"), "k-too-large"),
        (whole(mask="(d < r[:, None]) & (np.eye(len(d)) == 0)"), "strict-radius"),
    ],
}

RIGHT = {step: [cell(step, body) for body in bodies] for step, bodies in RIGHT_BODIES.items()}
WRONG = {
    step: [(cell(step, body), mistake) for body, mistake in answers]
    for step, answers in WRONG_BODIES.items()
}
