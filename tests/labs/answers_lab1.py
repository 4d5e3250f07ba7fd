"""Answers to lab 1 as students write them: right ones, and wrong ones with their diagnosis."""

import textwrap

PARAMETERS = {
    "distance_matrix": "points",
    "k_distances": "distances, k",
    "neighborhoods": "distances, radii",
    "cardinals": "neighbors",
    "densities": "distances, neighbors",
    "average_relative_densities": "density, neighbors",
    "flag_outliers": "ards, threshold",
    "plot_outliers": "ax, points, flags",
    "simplified_lof": "points, k",
}


def cell(step, body):
    """A whole answer cell from a function's body. A lambda stands for itself."""
    if body.startswith("lambda"):
        return f"{step} = {body}\n"
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"def {step}({PARAMETERS[step]}):\n{body}\n"


def pipeline(k="k", first="density", result="table"):
    return f"""
        d = distance_matrix(points)
        radii = k_distances(d, {k})
        mask = neighborhoods(d, radii)
        count = cardinals(mask)
        density = densities(d, mask)
        ard = average_relative_densities({first}, mask)
        table = pd.DataFrame(dict(cardinal=count, density=density, ard=ard))
        return {result}
        """


FIRST_K = "(d + 1e30 * np.eye(len(d))).argsort().argsort() < k"

RIGHT_BODIES = {
    "distance_matrix": [
        """
        n = len(points)
        result = np.zeros((n, n))
        for i in range(n):
            for j in range(i):
                result[i, j] = result[j, i] = np.sum(np.abs(points[i] - points[j]))
        return result
        """,
        "return [[sum(abs(a - b) for a, b in zip(p, q)) for q in points] for p in points]",
        "from scipy.spatial.distance import cdist\nreturn cdist(points, points, 'cityblock')",
        "lambda points: np.linalg.norm(points[:, None] - points, ord=1, axis=-1)",
        "return sum(abs(np.subtract.outer(column, column)) for column in points.T[::-1])",
        "return pd.DataFrame([np.abs(points - p).sum(axis=1) for p in points])",
    ],
    "k_distances": [
        "return [sorted(row)[k] for row in distances]",
        "np.fill_diagonal(distances, np.inf)\ndistances.sort()\nreturn distances[:, k - 1]",
        "lambda distances, k: np.partition(distances, k, axis=0)[k]",
        "return pd.DataFrame(distances).apply(lambda row: row.nsmallest(k + 1).max(), axis=1)",
        "return np.array([np.sort(np.delete(r, i))[k - 1] for i, r in enumerate(distances)])",
        "return distances[np.arange(len(distances)), distances.argsort()[:, k]]",
    ],
    "neighborhoods": [
        """
        n = len(radii)
        return [[i != j and distances[i, j] <= radii[i] for j in range(n)] for i in range(n)]
        """,
        "np.fill_diagonal(distances, np.inf)\nreturn distances <= radii.reshape(-1, 1)",
        "lambda d, r: (d <= r).T & ~np.eye(len(r), dtype=bool)",
        "return pd.DataFrame(distances).le(radii, axis=0) & (np.eye(len(radii)) == 0)",
        "return np.ma.array(distances, mask=np.eye(len(radii))) <= radii[:, None]",
        "return ((distances - radii[:, None] <= 0) - np.eye(len(radii))).astype(bool)",
    ],
    "cardinals": [
        "return [sum(1 for marked in row if marked) for row in neighbors]",
        "lambda neighbors: np.count_nonzero(neighbors, axis=1)",
        "return neighbors @ np.ones(len(neighbors))",
        "return pd.DataFrame(neighbors).sum(axis='columns')",
        "return np.bincount(np.nonzero(neighbors)[0])",
    ],
    "densities": [
        "return [1 / row[marked].mean() for row, marked in zip(distances, neighbors)]",
        "return 1 / np.ma.array(distances, mask=~neighbors).mean(axis=1)",
        "distances[~neighbors] = np.nan\nreturn np.nanmean(distances, axis=1) ** -1",
        "lambda d, m: 1 / np.average(d, axis=1, weights=m)",
        "return 1 / pd.DataFrame(distances).where(neighbors).mean(axis=1)",
        """
        result = []
        for i, count in enumerate(cardinals(neighbors)):
            mean = 0
            for j in reversed(range(len(distances))):
                if neighbors[i][j]:
                    mean += distances[i][j] / count
            result.append(1 / mean)
        return np.array(result)
        """,
    ],
    "average_relative_densities": [
        "return [own / density[marked].mean() for own, marked in zip(density, neighbors)]",
        "lambda density, neighbors: density * neighbors.sum(1) / (neighbors @ density)",
        "return 1 / np.mean(density / density[:, None], axis=1, where=neighbors)",
        "return density / np.ma.array(neighbors * density, mask=~neighbors).mean(axis=1)",
        "density /= neighbors @ density / cardinals(neighbors)\nreturn pd.Series(density)",
    ],
    "flag_outliers": [
        "return [True if ard < threshold else False for ard in ards]",
        "lambda ards, threshold: np.less(ards, threshold)",
        "return ~(ards >= threshold)",
        "return pd.Series(ards).lt(threshold)",
        "ards -= threshold\nreturn np.where(ards < 0, True, False)",
    ],
    "plot_outliers": [
        "ax.scatter(points[:, 0], points[:, 1], c=flags)",
        "lambda ax, p, flags: ax.scatter(*p.T[:2], c=np.where(flags, 'red', 'gray'))",
        """
        for point, flag in zip(points, flags):
            ax.plot(point[0], point[1], "ro" if flag else "bo")
        """,
        """
        ax.scatter(points[:, 0], points[:, 1], label="all")
        ax.scatter(points[flags, 0], points[flags, 1], s=120, facecolors="none", edgecolors="r")
        ax.set_title("Outliers")
        return ax
        """,
        """
        table = pd.DataFrame(points)
        table.plot.scatter(0, 1, c=["red" if flag else "blue" for flag in flags], ax=ax)
        """,
    ],
    "simplified_lof": [
        pipeline(),
        pipeline(result="table[['ard', 'density', 'cardinal']].assign(radius=radii)"),
        pipeline(result="pd.DataFrame(np.c_[count, density, ard], columns=table.columns)"),
        pipeline(result="table.set_axis(range(1, len(table) + 1))"),
        """
        from scipy.spatial.distance import pdist, squareform
        d = squareform(pdist(points, "cityblock"))
        np.fill_diagonal(d, np.inf)
        near = [np.flatnonzero(row <= sorted(row)[k - 1]) for row in d]
        density = np.array([1 / row[each].mean() for row, each in zip(d, near)])
        return pd.DataFrame(
            {"cardinal": len(each), "density": own, "ard": own / density[each].mean()}
            for own, each in zip(density, near)
        )
        """,
    ],
}


def pair_loop(entry, start="np.zeros((n, n))", columns="range(n)"):
    return f"""
        n = len(points)
        result = {start}
        for i in range(n):
            for j in {columns}:
                p, q = points[i], points[j]
                result[i][j] = {entry}
        return result
        """


def row_loop(entry, start="np.zeros(n)", rows="range(n)"):
    return f"""
        n = len(neighbors)
        result = {start}
        for i in {rows}:
            near = neighbors[i]
            result[i] = {entry}
        return result
        """


def no_diagonal(mask):
    return f"mask = {mask}\nnp.fill_diagonal(mask, False)\nreturn mask"


WRONG_BODIES = {
    "distance_matrix": [
        (pair_loop("np.sqrt(np.sum((p - q) ** 2))"), "euclidean"),
        (pair_loop("abs(p[0] - q[0]) + abs(p[1] - q[1])"), "two-columns"),
        (pair_loop("abs(p[0] - q[0]) + abs(p[-1] - q[-1])"), "fails-on-columns"),
        (pair_loop("abs(sum(p - q))"), "abs-of-sum"),
        (pair_loop("sum(q - p)"), "no-abs"),
        (pair_loop("np.abs(p - q).max()"), "wrong-function"),
        (pair_loop("np.abs(p - q).sum()", start="np.zeros((n, n), dtype=int)"), "whole-numbers"),
        (pair_loop("np.abs(p - q).sum()", start="np.zeros((n, n), 'f4')"), "single-precision"),
        (pair_loop("np.abs(p - q).sum()", start="[[0] * n] * n"), "shared-rows"),
        (pair_loop("np.abs(p - q).sum()", columns="range(i + 1, n)"), "half-table"),
        (pair_loop("np.abs(p - q).sum()", columns="range(n - 1)"), "off-by-one"),
        (pair_loop("round(np.abs(p - q).sum(), 2)"), "rounds"),
        (pair_loop("np.abs(p - q).sum() if i != j else np.inf"), "diagonal"),
        (pair_loop("np.abs(p - q).sum() + 1e-12"), "nearly-right"),
        ("return np.abs(points[:, None] - points[None]).sum(axis=0)", "wrong-axis"),
        ("return np.abs(points[:, None] - points[None])", "not-combined"),
        (
            "from scipy.spatial.distance import pdist\nreturn pdist(points, 'cityblock')",
            "flat-list",
        ),
        ("return np.abs(points - points.T)", "shapes-mismatch"),
        (
            """
            out = np.zeros((len(points), len(points)))
            for c in points.T:
                out = abs(c[:, None] - c)
            return out
            """,
            "overwrites-total",
        ),
        (
            """
            return [
                [sum(abs(abs(a) - abs(b)) for a, b in zip(p, q)) for q in points] for p in points
            ]
            """,
            "fails-on-negatives",
        ),
        (
            """
            out = []
            for p in points:
                row, total = [], 0
                for q in points:
                    total += abs(p - q).sum()
                    row.append(total)
                out.append(row)
            return out
            """,
            "running-total",
        ),
    ],
    "k_distances": [
        ("return np.sort(distances, axis=1)[:, k - 1]", "counts-itself"),
        ("return [sorted(row)[k + 1] for row in distances]", "one-too-far"),
        ("np.sort(distances)\nreturn distances[:, k]", "unsorted"),
        ("return np.sort(distances, axis=0)[:, k]", "wrong-axis"),
        ("return np.argsort(distances)[:, k]", "returns-index"),
        ("return [sorted(row, reverse=True)[k - 1] for row in distances]", "from-the-far-end"),
        ("return [sorted(set(row))[k] for row in distances]", "merges-equal-distances"),
        ("return [sorted(d for d in row if d)[k - 1] for row in distances]", "drops-duplicates"),
        ("return np.sort(distances)[:, 1 : k + 1]", "not-combined"),
        ("return np.sort(distances)[:, 1 : k + 1].mean(axis=1)", "combines-k-distances"),
        ("return np.sort(distances)[:, 2]", "ignores-argument"),
        ("for row in distances:\n    return sorted(row)[k]", "returns-in-loop"),
        (
            """
            out = np.arange(len(distances))
            for i, row in enumerate(distances):
                out[i] = sorted(row)[k]
            return out
            """,
            "whole-numbers",
        ),
    ],
    "neighborhoods": [
        ("return distances <= radii[:, None]", "includes-itself"),
        (no_diagonal("distances < radii[:, None]"), "strict"),
        (no_diagonal("distances <= radii"), "transposed"),
        (no_diagonal("distances >= radii[:, None]"), "wrong-operator"),
        (no_diagonal("np.isclose(distances, radii[:, None])"), "only-the-boundary"),
        (no_diagonal("distances <= radii[:, None] + 1e-10"), "tolerance"),
        (no_diagonal("distances <= radii.mean()"), "one-radius"),
        (no_diagonal("np.where(distances <= radii[:, None], 1.0, 0.0)"), "numbers-for-booleans"),
        ("return (distances <= radii[:, None]) & (distances != 0)", "drops-duplicates"),
        ("return np.fill_diagonal(distances <= radii[:, None], False)", "no-return"),
        (
            "return [list(np.where(row <= r)[0]) for row, r in zip(distances, radii)]",
            "returns-indices",
        ),
        (
            """
            mask = np.zeros(distances.shape, dtype=bool)
            for i, row in enumerate(distances):
                for j in np.argsort(row, kind="stable"):
                    if j != i:
                        mask[i, j] = True
                        if row[j] == radii[i]:
                            break
            return mask
            """,
            "drops-ties",
        ),
        (
            """
            out = np.zeros(distances.shape, dtype=bool)
            for i in range(len(radii)):
                for j in range(len(radii)):
                    if i != j and distances[i, j] <= radii[i]:
                        out[i, j] = out[j, i] = True
            return out
            """,
            "symmetric",
        ),
    ],
    "cardinals": [
        ("return sum(neighbors)", "wrong-axis"),
        ("return neighbors.sum()", "one-number"),
        ("return neighbors.sum(axis=1) - 1", "off-by-one"),
        ("return neighbors.sum(axis=1) + 1", "counts-itself"),
        ("return [len(row) for row in neighbors]", "wrong-function"),
        ("return [len(np.where(row)) for row in neighbors]", "constant-result"),
        ("return [neighbors[0].sum()] * len(neighbors)", "same-for-all"),
        ("print(neighbors.sum(axis=1))", "no-return"),
        (
            """
            out, count = [], 0
            for row in neighbors:
                for x in row:
                    count += int(x)
                out.append(count)
            return out
            """,
            "running-total",
        ),
        ("return (~neighbors).sum(axis=1)", "extra-operation"),
    ],
    "densities": [
        (row_loop("cardinals(neighbors).min() / distances[i, near].sum()"), "divides-by-k"),
        (
            row_loop("1 / np.sort(distances[i, near])[: neighbors.sum(1).min()].mean()"),
            "drops-ties",
        ),
        (row_loop("distances[i, near].mean()"), "no-inverse"),
        (row_loop("1 / distances[i, near].sum()"), "sum-for-mean"),
        (row_loop("1 / distances[i, near].sum() / near.sum()"), "wrong-operator"),
        (row_loop("np.mean(1 / distances[i, near])"), "inverts-each-distance"),
        (row_loop("1 / np.mean(distances[i] * near)"), "divides-by-n"),
        (row_loop("1 / distances[i].mean()"), "all-points"),
        (row_loop("1 / distances[near].mean()"), "whole-rows"),
        (row_loop("1 / distances[i, neighbors[:, i]].mean()"), "wrong-axis"),
        (row_loop("1 / (distances[i, near].mean() + 1e-10)"), "epsilon"),
        (row_loop("1 / max(distances[i, near].mean(), 1e-12)"), "nearly-right"),
        (row_loop("round(1 / distances[i, near].mean(), 3)"), "rounds"),
        (row_loop("1 / round(distances[i, near].mean(), 2)"), "extra-operation"),
        (row_loop("1 / distances[i, near].mean()", start="np.array([0] * n)"), "whole-numbers"),
        (row_loop("1 / distances[i, near].mean()", rows="range(n - 1)"), "off-by-one"),
        ("return 1 / distances[neighbors].mean()", "one-number"),
        ("return 1 / np.ma.array(distances, mask=neighbors).mean(axis=1)", "reversed-sense"),
        ("return [1 / row[row > 0].mean() for row in distances * neighbors]", "drops-duplicates"),
        ("return (neighbors / distances).mean(axis=1)", "not-a-number"),
        ("return [1 / max(d[m]) for d, m in zip(distances, neighbors)]", "one-neighbor"),
        ("return (neighbors.sum(1) / (distances * neighbors).sum(1).cumsum())", "running-total"),
    ],
    "average_relative_densities": [
        (row_loop("density[near].mean() / density[i]"), "upside-down"),
        (row_loop("np.mean(density[i] / density[near])"), "mean-of-ratios"),
        (row_loop("density[i] / density[near].sum()"), "sum-for-mean"),
        (row_loop("density[i] / density[near].sum() / near.sum()"), "wrong-operator"),
        (
            row_loop("density[i] / (density[near].sum() / min(cardinals(neighbors)))"),
            "divides-by-k",
        ),
        (row_loop("density[i] / (density * near).mean()"), "divides-by-n"),
        (row_loop("density[i] / np.median(density[near])"), "wrong-function"),
        (row_loop("density[i] / np.mean([density[i], *density[near]])"), "includes-itself"),
        (row_loop("density[i] / density[near].mean()", start="density"), "changes-argument"),
        (row_loop("density[i] / (density[near].mean() + 1e-12)"), "nearly-right"),
        (row_loop("round(density[i] / density[near].mean(), 4)"), "rounds"),
        (row_loop("density[near].mean()"), "neighbors-only"),
        (row_loop("density[i] / np.mean([density[j] for j in map(int, near)])"), "wrong-variable"),
        ("return density / density.mean()", "global-mean"),
        ("return density / (density @ neighbors / cardinals(neighbors))", "wrong-axis"),
        (
            "return density / np.mean(neighbors * density[:, None], 1, where=neighbors)",
            "own-density",
        ),
        (
            """
            return (density / (neighbors @ density / neighbors.sum(axis=1))).astype(np.float32)
            """,
            "single-precision",
        ),
    ],
    "flag_outliers": [
        ("return ards <= threshold", "not-strict"),
        ("return ards > threshold", "reversed"),
        ("return ards < 0.5", "ignores-argument"),
        ("return np.where(ards < threshold)[0]", "positions-for-booleans"),
        ("return [ard for ard in ards if ard < threshold]", "returns-scores"),
        ("return [1 if ard < threshold else 0 for ard in ards]", "numbers-for-booleans"),
        ("return ards.round(2) < threshold", "tolerance"),
        ("for ard in ards:\n    return ard < threshold", "returns-in-loop"),
    ],
    "plot_outliers": [
        ("plt.scatter(points[:, 0], points[:, 1], c=flags)\nplt.show()", "draws-elsewhere"),
        ("ax.scatter(points[:, 0], points[:, 1])", "one-color"),
        ("ax.scatter(points[:, 1], points[:, 0], c=flags)", "swapped-axes"),
        ("ax.scatter(points[flags, 0], points[flags, 1], c='red')", "only-outliers"),
        ("ax.scatter(points[:, -2], points[:, -1], c=flags)", "last-columns"),
        ("ax.scatter(range(len(points)), points[:, 1], c=flags)", "row-numbers"),
        ("for point in points:\n    ax.scatter(point[0], point[1])", "ignores-argument"),
        ("x, y = points.T\nax.scatter(x, y, c=flags)", "unpacking"),
        ("frame = pd.DataFrame(points)[~flags]\nax.scatter(frame[0], frame[1])", "no-outliers"),
        ("ax.scatter(points[0], points[1])", "rows-for-columns"),
        ("ax.plot(*points[~flags, :2].T)\nax.plot(*points[flags, :2].T)", "no-markers"),
    ],
    "simplified_lof": [
        (pipeline(k="k + 1"), "shifts-k"),
        (pipeline(k="k - 1"), "off-by-one"),
        (pipeline(k="2"), "ignores-argument"),
        (pipeline(first="count"), "wrong-variable"),
        (pipeline(result="table.round(3)"), "rounds"),
        (pipeline(result="table.sort_values('ard')"), "extra-operation"),
        (pipeline(result="table.assign(density=ard, ard=density)"), "wrong-columns"),
        (pipeline(result="table.assign(ard=ard < 0.5)"), "booleans-for-numbers"),
        (pipeline(result="count, density, ard"), "wrong-container"),
        (pipeline(result="print(table)"), "no-return"),
        (pipeline().replace("k_distances(d, k)", "np.full(len(d), k)"), "wrong-input"),
        (
            pipeline().replace("neighborhoods(d, radii)", FIRST_K),
            "drops-ties",
        ),
    ],
}

RIGHT = {step: [cell(step, body) for body in bodies] for step, bodies in RIGHT_BODIES.items()}
WRONG = {
    step: [(cell(step, body), mistake) for body, mistake in answers]
    for step, answers in WRONG_BODIES.items()
}
EQUIVALENT = set()
