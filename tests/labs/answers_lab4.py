"""Answers to lab 4 as students write them: right ones in many styles, and wrong ones."""

from textwrap import dedent, indent

HEADS = {
    "anomaly_ranks": "scores",
    "isolation_depths": "values",
    "roc_auc": "scores, labels",
    "alarm_precision": "scores, labels, budget",
    "standardize": "points",
}


def cell(step, body):
    return f"def {step}({HEADS[step]}):\n{indent(dedent(body).strip(), '    ')}\n"


RIGHT_BODIES = {
    "anomaly_ranks": [
        "return [1 + sum(other > score for other in scores) for score in scores]",
        "return pd.Series(scores).map(lambda score: (scores > score).sum() + 1)",
        "order = sorted(scores, reverse=True)\nreturn [order.index(s) + 1 for s in scores]",
        "scores *= -1\nreturn np.searchsorted(np.sort(scores), scores) + 1",
        "return len(scores) + 1.0 - np.less_equal.outer(scores, scores).sum(axis=0)",
    ],
    "isolation_depths": [
        """
        ends = sorted(set(values))
        depths = []
        for x in values:
            total = 0
            for a, b in zip(ends, ends[1:]):
                total += (b - a) / max(abs(x - a), abs(x - b))
            depths.append(total)
        return depths
        """,
        """
        line, where = np.unique(values, return_inverse=True)
        gaps, depths = np.diff(line), np.zeros(len(line))
        for i, x in enumerate(line):
            depths[i] = sum(gaps[i:] / (line[i + 1:] - x)) + sum(gaps[:i] / (x - line[:i]))
        return depths[where]
        """,
        """
        from functools import cache
        line = sorted(set(values.tolist()))

        @cache
        def depth(low, high, i):
            if low == high:
                return 0
            kept = lambda j: depth(low, j, i) if i <= j else depth(j + 1, high, i)
            rest = sum((line[j + 1] - line[j]) * kept(j) for j in range(low, high))
            return 1 + rest / (line[high] - line[low])

        return [depth(0, len(line) - 1, line.index(x)) for x in values]
        """,
        """
        line = pd.Series(values).drop_duplicates().sort_values()
        far = lambda x: np.maximum((line - x).abs(), (line.shift() - x).abs())
        return pd.Series(values).map(lambda x: (line.diff() / far(x)).sum())
        """,
        """
        given = values.copy()
        values.sort()
        far = np.maximum(abs(given[:, None] - values[1:]), abs(given[:, None] - values[:-1]))
        return np.nansum(np.diff(values) / far, axis=1)
        """,
        """
        from fractions import Fraction
        ends = sorted({Fraction(x) for x in values})
        gaps = list(zip(ends, ends[1:]))
        return [sum((b - a) / max(x - a, b - x) for a, b in gaps) for x in map(Fraction, values)]
        """,
    ],
    "roc_auc": [
        """
        total = count = 0
        for a, is_outlier in zip(scores, labels):
            for b, other in zip(scores, labels):
                if is_outlier and not other:
                    total += 1 if a > b else 0.5 if a == b else 0
                    count += 1
        return total / count
        """,
        """
        p, n = labels.sum(), (~labels).sum()
        return (pd.Series(scores).rank()[labels].sum() - p * (p + 1) / 2) / (p * n)
        """,
        """
        from scipy.stats import rankdata
        return (rankdata(scores)[labels].mean() - rankdata(scores).mean()) / sum(~labels) + 0.5
        """,
        "return np.heaviside(np.subtract.outer(scores[labels], scores[~labels]), 0.5).mean()",
        """
        levels = [np.inf, *np.unique(scores)[::-1]]
        found = [np.mean(scores[labels] >= level) for level in levels]
        false = [np.mean(scores[~labels] >= level) for level in levels]
        return np.trapezoid(found, false)
        """,
        """
        ranks = np.array(anomaly_ranks(scores))
        return np.mean([(a < b) + (a == b) / 2 for a in ranks[labels] for b in ranks[~labels]])
        """,
    ],
    "alarm_precision": [
        "return labels[scores >= sorted(scores)[-budget]].mean()",
        """
        alarms = [y for y, rank in zip(labels, anomaly_ranks(scores)) if rank <= budget]
        return sum(alarms) / len(alarms)
        """,
        """
        table = pd.DataFrame({"score": scores, "label": labels})
        return table.nlargest(budget, "score", keep="all")["label"].mean()
        """,
        "return np.ma.array(labels, mask=np.array(anomaly_ranks(scores)) > budget).mean()",
        """
        alarms = scores >= np.partition(scores, -budget)[-budget]
        labels &= alarms
        return np.count_nonzero(labels) / np.count_nonzero(alarms)
        """,
    ],
    "standardize": [
        """
        spread = points.std(axis=0)
        spread[spread == 0] = 1
        points -= points.mean(axis=0)
        points /= spread
        return points
        """,
        "return np.nan_to_num((points - points.mean(0)) / points.std(0))",
        "t = pd.DataFrame(points)\nreturn ((t - t.mean()) / t.std(ddof=0)).fillna(0)",
        """
        columns = []
        for column in points.T.tolist():
            mean = sum(reversed(column)) / len(column)
            spread = (sum((x - mean) ** 2 for x in column) / len(column)) ** 0.5
            columns.append([(x - mean) / spread if spread else 0 for x in column])
        return list(zip(*columns))
        """,
        "return np.ma.divide(points - points.mean(0), points.std(0)).filled(0)",
    ],
}

FAR = "np.maximum(abs(x - a), abs(x - b))"
SPLIT = "o, n = scores[labels][:, None], scores[~labels]\nwins, ties = o > n, o == n\nreturn "
ALARMS = "ranks = anomaly_ranks(scores)\nalarms = ranks <= budget\nreturn "
COLUMNS = "mean, std = points.mean(0), points.std(0)\nsafe = np.where(std > 0, std, 1)\nreturn "


def depths(term=f"(b - a) / {FAR}", ends="np.unique(values)", over="values", then=""):
    start = f"v = {ends}\ngaps = list(zip(v, v[1:]))\n"
    return f"{start}return np.array([sum({term} for a, b in gaps) for x in {over}]){then}"


WRONG_BODIES = {
    "anomaly_ranks": [
        ("return np.argsort(-scores) + 1", "order-for-ranks"),
        ("return (-scores).argsort().argsort() + 1", "splits-ties"),
        ("return len(scores) - scores.argsort().argsort()", "splits-ties"),
        ('return pd.Series(scores).rank(method="min", ascending=False)', "forbidden-call"),
        ('from scipy.stats import rankdata\nreturn rankdata(-scores, "min")', "forbidden-call"),
        ("return [1 + sum(scores < s) for s in scores]", "lowest-first"),
        ("return [sorted(set(scores))[::-1].index(s) + 1 for s in scores]", "skips-no-ranks"),
        ("return [sum(scores >= s) for s in scores]", "ties-share-worst"),
        ("return [sum(scores >= s) + 1 for s in scores]", "boundary"),
        ("return [sum(scores > s) for s in scores]", "shifted"),
        ("scores.sort()\nreturn [1 + sum(scores > s) for s in scores]", "extra-operation"),
        ("return [1 + sum(scores > s + 1e-9) for s in scores]", "near-ties"),
        ("return [1 + sum(scores.round(2) > s) for s in scores.round(2)]", "near-ties"),
        ("return [1 + sum(scores.astype(int) > int(s)) for s in scores]", None),
        ("return scores.argsort().argsort()[::-1] + 1", "reversed-result"),
        ("return [1 + sum(scores[i:] > s) for i, s in enumerate(scores)]", "some-rivals"),
        ("return [1 + len(scores > s) for s in scores]", "wrong-function"),
        ("return [1 + any(scores > s) for s in scores]", None),
        ("return [1 + sum(scores > s + 1e-15) for s in scores]", "nearly-right"),
    ],
    "isolation_depths": [
        (depths(over="v"), "sorted-result"),
        (depths(ends="np.sort(values)"), "gaps-between-copies"),
        (depths(ends="values"), "assumes-sorted"),
        (depths(f"abs(b - a) / {FAR}", ends="pd.unique(values)"), "assumes-sorted"),
        (depths(ends="np.unique(values)[:-1]"), "skips-a-gap"),
        (depths("(b - a) / abs(b - x)"), "not-a-number"),
        (depths("(b - a) / abs(b - x) if b != x else 0"), "near-end"),
        (depths("(b - a) / ((b if a >= x else a) - x)"), "signs"),
        (depths(f"(b - a) / ({FAR} + 1e-12)", ends="np.sort(values)"), "nearly-right"),
        (depths(then=".astype(int)"), "whole-numbers"),
        (depths(then=".round(3)"), "rounds"),
        (depths(then=".cumsum()"), "extra-operation"),
        (depths(f"(b - a) / {FAR} * (x not in (a, b))"), "extra-operation"),
        (depths(f"(b - a) / {FAR} * (b - a > 1e-15)"), "nearly-right"),
        (depths("(b - a) / abs(v - x).max()"), None),
        (depths(f"1 / {FAR}"), None),
        (depths(then=" if len(v) > 1 else 0"), "one-number"),
        (depths(over="pd.unique(values)"), "drops-copies"),
        (depths(f"(b - a) / {FAR} if a >= x else 0"), "one-side"),
        (depths("(b - a) / (v[-1] - v[0])"), "whole-range"),
    ],
    "roc_auc": [
        (SPLIT + "wins.mean()", "ties-lose"),
        (SPLIT + "(o >= n).mean()", "ties-win"),
        (SPLIT + "(o >= n).mean() + ties.mean() / 2", "boundary"),
        (SPLIT + "np.heaviside(n - o, 0.5).mean()", "backwards"),
        (SPLIT + "0.5 + abs(np.sign(o - n).mean()) / 2", "extra-operation"),
        (SPLIT + "np.heaviside(o - scores, 0.5).mean()", "meets-everyone"),
        (SPLIT + "np.heaviside(o - n, 0.5).sum() / len(scores)", "wrong-contest-count"),
        (SPLIT + "np.heaviside(o - n, 0.5).sum() / len(o) * len(n)", "wrong-operator"),
        (SPLIT + "np.heaviside(o - n, 0.5).mean().round(2)", "rounds"),
        (SPLIT + "(wins.sum() + ties.sum() // 2) / wins.size", "wrong-operator"),
        (SPLIT + "np.where(np.isclose(o, n), 0.5, wins).mean()", "near-ties"),
        (
            "ranks, p = scores.argsort().argsort() + 1, labels.sum()\n"
            "return (ranks[labels].sum() - p * (p + 1) / 2) / (p * (len(labels) - p))",
            "splits-ties",
        ),
        (SPLIT + "(wins + ties).mean() / 2", None),
        (SPLIT + "np.where(wins, 1, 0.5).mean()", "losses-count"),
        (SPLIT + "np.heaviside(o[0] - n, 0.5).sum() / wins.size", None),
        (SPLIT + "np.mean([(a > b) + (a == b) / 2 for a, b in zip(o, n)])", "pairs-off"),
        (SPLIT + "(wins.sum() + ties.any(0).sum() / 2) / wins.size", "extra-operation"),
        (SPLIT + "wins.sum() + ties.sum() / 2", "no-division"),
        (
            "ranks, p = anomaly_ranks(scores), labels.sum()\n"
            "return 1 - (ranks[labels].sum() - p * (p + 1) / 2) / (p * (len(labels) - p))",
            "sums-best-ranks",
        ),
    ],
    "alarm_precision": [
        ("return labels[np.argsort(scores)[-budget:]].mean()", "cuts-ties"),
        ("return labels[pd.Series(scores).nlargest(budget).index].mean()", "cuts-ties"),
        ("return labels[scores >= np.unique(scores)[-budget:][0]].mean()", "skips-no-ranks"),
        ("return labels[pd.Series(-scores).rank() <= budget].mean()", "other-tie-rule"),
        ("print(labels[anomaly_ranks(scores) <= budget].mean())", "no-return"),
        (ALARMS + "labels[alarms].sum() / budget", "divides-by-budget"),
        (ALARMS + "labels[alarms].sum() / labels.sum()", "recall"),
        (ALARMS + "labels[alarms].sum() / (alarms.sum() + 1e-6)", "nearly-right"),
        (ALARMS + "(labels & alarms).mean()", "divides-by-n"),
        (ALARMS + "(labels == alarms).mean()", "accuracy"),
        (ALARMS + "round(100 * labels[alarms].mean(), 2)", None),
        (ALARMS + "labels[ranks < budget].mean()", "strictly-below-budget"),
        (ALARMS + "labels[ranks < budget].mean() if budget > 1 else 0", "strictly-below-budget"),
        (ALARMS + "labels[ranks <= budget + 1].mean()", "boundary"),
        (ALARMS + "labels[ranks >= budget].mean()", "wrong-operator"),
        (ALARMS + "labels[scores <= budget].mean()", "wrong-variable"),
        (ALARMS + "labels[np.sort(ranks) <= budget].mean()", "by-row"),
        (ALARMS + "labels.sum() / alarms.sum()", "all-outliers"),
        ("return labels[scores >= sorted(scores)[budget - 1]].mean()", "counts-from-the-bottom"),
        (ALARMS + "labels[alarms].sum()", "counts-hits"),
        ("return labels[np.argsort(scores)[:budget]].mean()", "lowest-first"),
    ],
    "standardize": [
        ("from scipy.stats import zscore\nreturn np.nan_to_num(zscore(points))", "forbidden-call"),
        (COLUMNS + "(points - mean) / std", "divides-by-zero"),
        (COLUMNS + "np.where(std > 0, (points - mean) / safe, points)", "keeps-constants"),
        (COLUMNS + "np.nan_to_num((points - mean) / points.std(0, ddof=1))", "sample-deviation"),
        (COLUMNS + "(points - points.mean()) / points.std()", "whole-table"),
        (COLUMNS + "(points - mean) / points.std()", "whole-table"),
        (COLUMNS + "(points - mean) / (std + 1e-8)", "epsilon"),
        (COLUMNS + "(points - mean) / np.maximum(std, 1e-6)", "epsilon"),
        (COLUMNS + "points - mean / std", "not-centered"),
        (COLUMNS + "(points - mean) / safe**2", "variance"),
        (COLUMNS + "((points - mean) / safe).astype(np.float32)", "single-precision"),
        (COLUMNS + "((points - mean) / safe).round(2)", "rounds"),
        (COLUMNS + "(points - mean) / std if std.all() else 0 * points", "one-constant-spoils-all"),
        (COLUMNS + "(points - mean) / safe / len(points) ** 0.5", "extra-operation"),
        (COLUMNS + "(points - np.median(points, 0)) / safe", "wrong-function"),
        ("t = points.T\nreturn np.nan_to_num((t - t.mean(0)) / t.std(0)).T", "by-row"),
    ],
}

RIGHT = {step: [cell(step, body) for body in bodies] for step, bodies in RIGHT_BODIES.items()}
WRONG = {
    step: [(cell(step, body), mistake) for body, mistake in answers]
    for step, answers in WRONG_BODIES.items()
}
