"""Answers to lab 3 as students write them: right ones, and wrong ones with their diagnosis."""

import textwrap

PARAMETERS = {
    "whole_units": "points, places",
    "exact_cardinals": "points, k, places",
    "piled_up": "points, k",
    "robust_scores": "lrd, neighbors",
    "checked_points": "points, k",
}


def cell(step, body):
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"def {step}({PARAMETERS[step]}):\n{body}\n"


def counted(convert="whole_units(points, places)", inside="d <= r", less=1, radius="s[:, [k]]"):
    return f"""
        x = {convert}
        d = np.abs(x[:, None, :] - x[None, :, :]).sum(axis=-1)
        s = np.sort(d)
        r = {radius}
        return np.count_nonzero({inside}, axis=1) - {less}
    """


def gate(bad="~np.isfinite(x)", wrong_k="k < 1 or k >= n or k != int(k)", row="rows[0]", end="x"):
    return f"""
        x = points[:, None] if points.ndim == 1 else points
        n = len(x)
        rows = np.where({bad})[0]
        if len(rows):
            raise ValueError("Row %d is not finite" % ({row}))
        if {wrong_k}:
            raise ValueError("Choose k from 1 to %d." % (n - 1))
        return {end}
    """


def scored(ending):
    return f"""
        around = np.array([np.mean(lrd[np.flatnonzero(row)]) for row in neighbors])
        {ending}
    """


def by_table(mean, start="0"):
    return f"""
        scores, total = [], 0
        for i, near in enumerate(neighbors):
            total = {start} + lrd[near].sum()
            scores.append(1 if np.isinf(lrd[i]) else {mean} / lrd[i])
        return scores
    """


right = {
    "whole_units": [
        "return np.round(points * 10.0**places)",
        "return [[round(x * 10**places) for x in row] for row in points]",
        "return np.floor(points / 10.0**-places + 0.5)",
        "points *= 10**places\nreturn pd.DataFrame(points).round().astype('int64')",
        "return [[int(f'{x:.{places}f}'.replace('.', '')) for x in row] for row in points]",
        """
        from decimal import Decimal
        return [[Decimal(str(x)) * 10**places for x in row] for row in points]
        """,
    ],
    "exact_cardinals": [
        counted(),
        counted(inside="d < r + 0.5"),
        counted("points", "d.round(places) <= r.round(places)"),
        counted("points", "d <= r + 0.5 * 10.0**-places"),
        """
        from fractions import Fraction
        rows = [[Fraction(str(x)) for x in row] for row in points]
        result = []
        for i, p in enumerate(rows):
            ds = [sum(abs(a - b) for a, b in zip(p, o)) for j, o in enumerate(rows) if j != i]
            radius = sorted(ds)[k - 1]
            result.append(sum(d <= radius for d in ds))
        return result
        """,
        """
        from scipy.spatial.distance import cdist
        d = cdist(*[whole_units(points, places)] * 2, "cityblock")
        np.fill_diagonal(d, np.inf)
        return pd.Series((d.T <= np.sort(d)[:, k - 1]).sum(axis=0))
        """,
    ],
    "piled_up": [
        "return [points.tolist().count(row) >= k + 1 for row in points.tolist()]",
        "return np.sort(np.abs(points[:, None] - points).sum(axis=2))[:, k] == 0",
        """
        _, which, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
        return counts[which.ravel()] > k
        """,
        """
        rows = pd.Series(map(str, points.tolist()))
        return rows.map(rows.value_counts()) > k
        """,
        """
        from scipy.spatial import KDTree
        return KDTree(points).query(points, k + 1)[0][:, -1] == 0
        """,
    ],
    "robust_scores": [
        scored("return np.where(np.isinf(lrd), 1, around / lrd)"),
        scored("return np.nan_to_num(around / lrd, nan=1, posinf=np.inf)"),
        scored("return pd.Series(around / lrd).fillna(1)"),
        """
        return [
            1 if own == float("inf") else sum(x / own for x in lrd[row][::-1]) / row.sum()
            for own, row in zip(lrd, neighbors)
        ]
        """,
        """
        pile = np.isinf(lrd)
        lrd[pile] = 1
        scores = neighbors @ lrd / neighbors.sum(axis=1) / lrd
        scores[neighbors @ pile] = np.inf
        scores[pile] = 1
        return scores
        """,
    ],
    "checked_points": [
        gate(),
        gate(bad="np.isnan(x) | np.isinf(x)", end="x.tolist()"),
        gate(wrong_k="not isinstance(k, int) or not 0 < k < n", end="pd.DataFrame(x)"),
        gate(wrong_k="k % 1 or not 1 <= k <= n - 1", row="min(rows)", end="x.copy()"),
        """
        class BadInput(ValueError):
            pass
        table = pd.DataFrame(points)
        if k not in list(table.index[1:]):
            raise BadInput(f"k={k} is outside 1 to {len(table) - 1}")
        for i, row in table.iterrows():
            if not (row.abs() < np.inf).all():
                raise BadInput(f"see row {i}: {row.tolist()}")
        return table.to_numpy()
        """,
    ],
}

wrong = {
    "whole_units": [
        ("return (points * 10**places).astype(int)", "truncates"),
        ("return [[int(x * 10**places + 0.5) for x in row] for row in points]", "adds-a-half"),
        ("return points.round(places)", "does-not-scale"),
        ("return points.astype(int) * 10**places", "rounds-first"),
        ("return np.round(points * 100)", "wrong-factor"),
        ("return points * 10**places", "never-rounds"),
        ("return np.round(points * 10**places).astype(np.int32)", "narrow-integers"),
        ("return pd.DataFrame(points).round(places) * 10**places", "never-rounds"),
        ("return points // 10.0**-places", "truncates"),
        ("return np.rint(points.astype(np.float32) * 10**places)", "single-precision"),
    ],
    "exact_cardinals": [
        (counted("points"), "compares-floats"),
        (counted("points", "d <= r + 1e-9"), "fixed-tolerance"),
        (counted("points", "(d < r) | np.isclose(d, r)"), "fixed-tolerance"),
        (counted("(points * 10**places).astype(int)"), "truncates"),
        (counted(less=0), "counts-itself"),
        (counted(inside="(d <= r) & (d > 0)", less=0), "drops-copies"),
        ("return [k] * len(points)", "always-k"),
        (counted(radius="s[:, [k - 1]]"), "k-counts-itself"),
        (counted(radius="s[:, k]"), "others-radius"),
        (counted(radius="[[np.unique(row)[: k + 1].max()] for row in d]"), "distinct-distances"),
        (counted().replace("np.abs", "np.square"), "euclidean"),
        (counted(inside="d < r"), "strictly-inside"),
        (
            counted().replace("return", "return (d <= r) != np.eye(len(d))  #"),
            "not-counted",
        ),
    ],
    "piled_up": [
        ("return [points.tolist().count(p) >= k for p in points.tolist()]", "pile-too-small"),
        ("return [points.tolist().count(p) - 1 > k for p in points.tolist()]", "boundary"),
        ("return pd.DataFrame(points).duplicated(keep=False)", "any-copy"),
        ("return [sum(np.allclose(p, o) for o in points) > k for p in points]", "nearly-equal"),
        (
            "return [int(points.tolist().count(p) > k) for p in points.tolist()]",
            "numbers-for-booleans",
        ),
        ("return (points[:, None] == points).any(2).sum(1) > k", "some-columns"),
        ("s = pd.Series(points[:, 0])\nreturn s.map(s.value_counts()) > k", "some-columns"),
        ("return np.sort(abs(points[:, None] - points).sum(2))[:, k] < 1e-9", "nearly-equal"),
        ("return [points.tolist().count(p) == k + 1 for p in points.tolist()]", "wrong-operator"),
        ("t = pd.DataFrame(points)\nreturn t.groupby(list(t)).cumcount() >= k", "part-of-a-pile"),
        ("return np.unique(points, axis=0, return_counts=True)[1] > k", "distinct-places"),
    ],
    "robust_scores": [
        (scored("return around / lrd"), "leaves-nan"),
        ("return neighbors @ lrd / neighbors.sum(axis=1) / lrd", "leaves-nan"),
        (
            "return np.where(np.isinf(lrd), 1, neighbors @ lrd / neighbors.sum(axis=1) / lrd)",
            "zero-times-infinity",
        ),
        (scored("return np.nan_to_num(around / lrd, nan=1.0)"), "finite-infinity"),
        (scored("return np.where(np.isfinite(around), around / lrd, 1)"), "infinity-scores-one"),
        (scored("return pd.Series(around / lrd).fillna(0)"), "pile-scores-zero"),
        (scored("return pd.Series(around / lrd).fillna(1).round(2)"), "rounds"),
        (scored("return pd.Series(lrd / around).fillna(1)"), "upside-down"),
        (scored("return pd.Series(around / (lrd + 1e-6)).fillna(1)"), "nearly-right"),
        (
            "x = np.minimum(lrd, 1e10)\nreturn [x[m].mean() for m in neighbors] / x",
            "finite-infinity",
        ),
        (
            """
            finite = neighbors & np.isfinite(lrd)
            around = [lrd[m].mean() if m.any() else np.inf for m in finite]
            return np.where(np.isinf(lrd), 1, around / lrd)
            """,
            "skips-infinite-neighbors",
        ),
        (by_table("total"), "sum-for-mean"),
        (by_table("total / len(near)"), "divides-by-n"),
        (by_table("total / neighbors.sum(1).min()"), "divides-by-k"),
        (by_table("total / neighbors[:, i].sum()"), "wrong-axis"),
        (by_table("total / near.sum()", start="total"), "running-total"),
    ],
    "checked_points": [
        (gate(bad="np.isnan(x)"), "allows-infinity"),
        (gate(bad="(x == np.nan) | np.isinf(x)"), "allows-nan"),
        (gate(row="rows[0] + 1"), "wrong-row"),
        (gate(wrong_k="k < 1 or k > n or k % 1"), "allows-k-equal-n"),
        (gate(wrong_k="k < 1 or k >= n"), "allows-fractional-k"),
        (gate(end="points"), "not-a-column"),
        (gate(wrong_k="k < 1 or k >= n - 1 or k % 1"), "refuses-good-k"),
        ("raise ValueError('row 0 row 1 row 2 row 3, 1 to 2, 1 to 3')", "refuses-valid-input"),
        (gate(bad="~np.isfinite(x).any(1)"), "wrong-axis"),
        (gate().replace("len(x)", "x.size"), "accepts-bad-input"),
        (gate(row="np.flatnonzero(~np.isfinite(x))[0]"), "wrong-row"),
        (gate(wrong_k="k < 0 or k >= n or k % 1"), "allows-small-k"),
        (gate().replace("(n - 1))", "n)"), "wrong-message"),
        (gate().replace("raise", "return"), "returns-error"),
        (gate().replace("points[:, None]", "points[None]"), "not-a-column"),
    ],
}

RIGHT = {step: [cell(step, body) for body in bodies] for step, bodies in right.items()}
WRONG = {step: [(cell(step, body), id) for body, id in pairs] for step, pairs in wrong.items()}
# A mean orders the distances as a sum does, and the table of copies is symmetric.
EQUIVALENT = {
    "exact_cardinals: distances = np.abs(units[:, None] - units).mean(axis=2)",
    "piled_up: occurrences: np.ndarray = (points[:, None] == points).all(axis=2).sum(axis=0)",
}
