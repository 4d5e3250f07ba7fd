"""Answers to lab 5 as students write them: right ones, and wrong ones with their diagnosis."""

import textwrap

PARAMETERS = {
    "tree_radii": "points, k",
    "neighbor_pairs": "points, radii",
    "pair_reach": "points, radii, pairs",
    "owner_means": "pairs, values",
    "lof_at_scale": "points, k",
}


def cell(step, body):
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"def {step}({PARAMETERS[step]}):\n{body}\n"


def looped(ball="sorted(tree.query_ball_point(p, radii[i], p=1))", end="pairs"):
    return f"""
        tree = KDTree(points)
        pairs = []
        for i, p in enumerate(points):
            for j in {ball}:
                if j != i:
                    pairs.append((i, j))
        return {end}
    """


def batched(pair="(p, o)", keep="o != p", asked="radii, p=1", ball="ball", end="sorted(pairs)"):
    return f"""
        balls = KDTree(points).query_ball_point(points, {asked})
        pairs = [{pair} for p, ball in enumerate(balls) for o in {ball} if {keep}]
        return np.reshape({end}, (-1, 2))
    """


def reserving(count):
    return f"""
        d, rows = KDTree(points).query(points, min({count}, len(points)), p=1)
        pairs = np.c_[np.nonzero(d <= radii[:, None])[0], rows[d <= radii[:, None]]]
        return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)
    """


def reached(ending):
    return f"p, o = pairs.T\ngaps = points[p] - points[o]\nreturn {ending}"


def grouped(ending):
    return f"p, o = pairs.T\nsums, counts = np.bincount(p, values), np.bincount(p)\nreturn {ending}"


def chained(ending, k="k"):
    return f"""
        r = tree_radii(points, {k})
        pairs = neighbor_pairs(points, r)
        each = pair_reach(points, r, pairs)
        reach = owner_means(pairs, each)
        p, o = pairs[:, 0], pairs[:, 1]
        return {ending}
    """


right = {
    "tree_radii": [
        # This import takes more memory than the limit, which must not count.
        """
        from sklearn.neighbors import BallTree
        return BallTree(points, metric="manhattan").query(points, k + 1)[0][:, -1]
        """,
        "return KDTree(points).query(points, [k + 1], p=1)[0].ravel()",
        "tree = KDTree(points)\nreturn [tree.query(p, k + 1, p=1)[0][-1] for p in points]",
        "return pd.DataFrame(KDTree(points, 3).query(points, k + 1, p=1)[0]).max(axis=1)",
        """
        from scipy.spatial import cKDTree
        rows = cKDTree(points).query(points, k + 1, p=1)[1][:, -1]
        points -= points[rows]
        return np.abs(points).sum(axis=1).astype(int)
        """,
        """
        from scipy.spatial.distance import cdist
        starts = range(0, len(points), 100)
        blocks = (cdist(points[i : i + 100], points, "cityblock") for i in starts)
        return np.concatenate([np.partition(d, k)[:, k].copy() for d in blocks])
        """,
    ],
    "neighbor_pairs": [
        looped(),
        looped("tree.query_ball_point(p, radii[i] + 0.5, p=1)", end="np.array(sorted(pairs))"),
        looped(
            "np.flatnonzero(sum(abs(points.T - p[:, None])) <= radii[i])", end="np.array(pairs)"
        ),
        """
        balls = pd.Series(KDTree(points).query_ball_point(points, radii, p=1)).explode()
        return balls[balls != balls.index].astype(int).reset_index()
        """,
        """
        tree, width = KDTree(points), 2
        while True:
            d, rows = tree.query(points, width, p=1)
            if (d[:, -1] > radii).all():
                break
            width *= 2
        owners, slots = np.nonzero((d <= radii[:, None]) & (rows != np.arange(len(d))[:, None]))
        return np.unique(np.c_[owners, rows[owners, slots]], axis=0)
        """,
    ],
    "pair_reach": [
        "return [max(radii[o], np.abs(points[p] - points[o]).sum()) for p, o in pairs]",
        "return np.abs(np.diff(points[pairs], axis=1)).sum(axis=(1, 2)).clip(radii[pairs[:, 1]])",
        reached("pd.DataFrame({'gap': abs(gaps).sum(1), 'radius': radii[o]}).max(axis=1)"),
        """
        from scipy.spatial import minkowski_distance
        d = minkowski_distance(points[pairs[:, 0]], points[pairs[:, 1]], 1)
        return np.where(d > radii[pairs[:, 1]], d, radii[pairs[:, 1]])
        """,
        """
        reach = np.zeros(len(pairs))
        for i in range(len(pairs)):
            for column in range(points.shape[1]):
                reach[i] += abs(points[pairs[i][0]][column] - points[pairs[i][1]][column])
            if reach[i] < radii[pairs[i][1]]:
                reach[i] = radii[pairs[i][1]]
        return reach
        """,
    ],
    "owner_means": [
        "return pd.Series(values).groupby(pairs[:, 0]).mean()",
        "return [values[pairs[:, 0] == p].mean() for p in range(pairs.max() + 1)]",
        """
        _, starts, counts = np.unique(pairs[:, 0], return_index=True, return_counts=True)
        return np.add.reduceat(values, starts) / counts
        """,
        """
        groups = {}
        for (owner, _), value in zip(pairs, values):
            groups.setdefault(owner, []).append(value)
        return np.array([sum(reversed(group)) / len(group) for group in groups.values()])
        """,
        """
        values /= np.bincount(pairs[:, 0])[pairs[:, 0]]
        means = np.zeros(pairs[-1, 0] + 1)
        np.add.at(means, pairs[:, 0], values)
        return means
        """,
    ],
    "lof_at_scale": [
        chained("owner_means(pairs, reach[p] / reach[o])"),
        chained("reach * owner_means(pairs, 1 / reach[o])"),
        chained("list(reach * owner_means(pairs, np.array([1 / reach[j] for j in o])))"),
        chained("pd.Series(1 / reach[o]).groupby(p).mean() * reach"),
        """
        tree = KDTree(points)
        r = tree.query(points, k + 1, p=1)[0][:, k]
        near = [[j for j in ball if j != i]
                for i, ball in enumerate(tree.query_ball_point(points, r, p=1))]
        lrd = np.array([
            1 / np.mean([max(r[j], np.abs(points[i] - points[j]).sum()) for j in near[i]])
            for i in range(len(points))
        ])
        return [lrd[rows].mean() / own for rows, own in zip(near, lrd)]
        """,
    ],
}

wrong = {
    "tree_radii": [
        ("return KDTree(points).query(points, k + 1)[0][:, -1]", "euclidean"),
        ("return KDTree(points).query(points, k, p=1)[0][:, -1]", "finds-itself"),
        ("return KDTree(points).query(points, k + 1, p=1)[1][:, -1]", "row-numbers"),
        ("return KDTree(points).query(points, k + 1, p=1)[0]", "not-combined"),
        (
            """
            from scipy.spatial.distance import cdist
            return [np.partition(row, k)[k] for row in cdist(points, points, "cityblock")]
            """,
            "too-much-memory",
        ),
        ("return KDTree(points).query(points, k + 1, p=1)[0][:, 1:].mean(1)", "mean-distance"),
        ("return KDTree(points).query(points, k + 1, p=1)[0][:, 1]", "always-nearest"),
        ("return KDTree(points).query(points, k + 1, p=1)[0][:, k] + 1e-6", "nearly-right"),
        ("return KDTree(points).query(points, k + 1, p=np.inf)[0].max(1)", None),
        ("return KDTree(points).query(points, k + 2, p=1)[0][:, -1]", "one-too-far"),
        (
            "return KDTree(np.unique(points, axis=0)).query(points, k + 1, p=1)[0][:, k]",
            "extra-operation",
        ),
        ("return KDTree(points).query(points, k + 1, p=1)[0][k]", "wrong-axis"),
    ],
    "neighbor_pairs": [
        (batched(keep="True"), "counts-itself"),
        (batched(keep="points[o].tolist() != points[p].tolist()"), "drops-copies"),
        (batched(asked="radii"), "euclidean"),
        (batched(ball="ball[1:]", keep="True"), "drops-first"),
        (batched().rstrip() + ".T", "transposed"),
        (looped("tree.query_ball_point(p, radii[i], p=1)"), "unsorted"),
        (reserving(20), "fixed-reserve"),
        (reserving(150), "rows-missing"),
        (
            """
            mask = np.zeros((len(points), len(points)), bool)
            for i, ball in enumerate(KDTree(points).query_ball_point(points, radii, p=1)):
                mask[i, ball] = True
            np.fill_diagonal(mask, False)
            return np.argwhere(mask)
            """,
            "too-much-memory",
        ),
        (batched(pair="(o, p)"), "columns-swapped"),
        (batched(keep="o > p"), "rows-missing"),
        (batched(asked="radii - 1e-9, p=1"), "strictly-inside"),
    ],
    "pair_reach": [
        ("return radii[pairs[:, 1]]", "ignores-argument"),
        ("return np.ptp(points[pairs], axis=1).sum(1).clip(radii[pairs[:, 0]])", "owners-radius"),
        (
            "return np.linalg.norm(np.ptp(points[pairs], axis=1), axis=1).clip(radii[pairs[:, 1]])",
            "euclidean",
        ),
        (reached("abs(gaps).sum(1)"), "ignores-argument"),
        (reached("np.minimum(radii[o], abs(gaps).sum(1))"), "wrong-function"),
        (reached("np.maximum(radii[o], abs(gaps.sum(1)))"), "signs-cancel"),
        (reached("np.maximum(radii[o], gaps.sum(1))"), "signs-cancel"),
        (reached("np.maximum(radii[o], abs(gaps[:, 0]) + abs(gaps[:, 1]))"), "two-columns"),
        (reached("np.max([radii[o], radii[p], abs(gaps).sum(1)], axis=0)"), "both-radii"),
        (reached("np.maximum(radii[o], abs(gaps).sum())"), "wrong-axis"),
        (reached("np.maximum(radii[o], abs(p - o))"), "row-numbers"),
    ],
    "owner_means": [
        ("return pd.Series(values).groupby(pairs[:, 0]).sum()", "wrong-function"),
        ("return pd.Series(values).groupby(pairs[:, 1]).mean()", "by-neighbor"),
        (
            """
            total = np.zeros(pairs.max() + 1)
            total[pairs[:, 0]] += values
            return total / np.bincount(pairs[:, 0])
            """,
            "keeps-last",
        ),
        ("return pd.Series(values).groupby(pairs[:, 0]).median()", "wrong-function"),
        (grouped("sums / (len(pairs) / len(sums))"), "same-count"),
        ("return np.mean(values)", "ignores-argument"),
        (grouped("sums / counts.min()"), "same-count"),
        (grouped("sums / np.bincount(o, minlength=len(sums))"), "wrong-variable"),
        (grouped("(sums / counts).astype(np.float32)"), "single-precision"),
        (grouped("np.bincount(p, values.astype(int)) / counts"), "extra-operation"),
        (grouped("np.bincount(p, values[o]) / counts"), "values-of-points"),
        (
            "own = pairs[:, 0] == np.arange(pairs.max() + 1)[:, None]\n"
            "return own @ values / own.sum(1)",
            "too-much-memory",
        ),
    ],
    "lof_at_scale": [
        (chained("owner_means(pairs, reach[o]) / reach"), "no-inverse"),
        (chained("reach / owner_means(pairs, reach[o])"), "ratio-of-reaches"),
        (chained("reach * owner_means(pairs, 1 / reach[p])"), "owners-density"),
        (chained("1 / reach"), "stops-at-lrd"),
        (chained("1 / reach / owner_means(pairs, 1 / reach[o])"), "upside-down"),
        (chained("(reach * owner_means(pairs, 1 / reach[o])).round(2)"), "rounds"),
        (chained("(reach + 1e-6) * owner_means(pairs, 1 / (reach[o] + 1e-6))"), "nearly-right"),
        (
            chained("owner_means(pairs, (x := owner_means(pairs, 1 / each))[o]) / x"),
            "wrong-input",
        ),
        (chained("reach * np.bincount(p, 1 / reach[o]) / k"), "divides-by-k"),
        (
            chained("reach * owner_means(pairs, 1 / reach[o])", "min(k + 1, len(points) - 1)"),
            "shifts-k",
        ),
        (chained("owner_means(pairs, 1 / reach[o])"), "stops-at-mean"),
        (chained("reach[p] / reach[o]"), "one-for-each-pair"),
    ],
}

RIGHT = {step: [cell(step, body) for body in bodies] for step, bodies in right.items()}
WRONG = {step: [(cell(step, body), id) for body, id in pairs] for step, pairs in wrong.items()}
EQUIVALENT = set()
