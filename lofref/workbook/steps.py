"""LOF as spreadsheet formulas, in functions that Excel, LibreOffice and Google Sheets share.

In a formula, `{name}` is the cell of that quantity for the row's point p (in a matrix, for the
same pair), `{name.row}` is p's whole row of a matrix, and `{name.other}` is the cell for the
column's point o. `{p}` and `{o}` are the two points' coordinates.
"""

from dataclasses import dataclass

from lofref.scores import CLASSIC, Variant

DISTANCES = {
    "manhattan": "=SUMPRODUCT(ABS({p}-{o}))",
    "euclidean": "=SQRT(SUMXMY2({p},{o}))",
    "chebyshev": "=SUMPRODUCT(MAX(ABS({p}-{o})))",
}
ORDER = ("distances", "k_distances", "neighbors", "reach", "densities", "around", "scores")


@dataclass(frozen=True)
class Quantity:
    """One column with a heading, or, without one, a matrix with a column for each point."""

    name: str
    heading: str | None
    formula: str
    diagonal: int | None = None
    number_format: str = "[>=10000000]0.000E+00;[>=0.01]0.0000;General"


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    text: str
    quantities: list[Quantity]


def steps(variant: Variant, metric: str) -> list[Step]:
    """The blocks of one sheet, top to bottom."""
    density, is_classic = variant.density, variant is CLASSIC
    length = "reach" if is_classic else "distance"
    score, verdict = _CLASSIC_SCORE if is_classic else _SIMPLIFIED_SCORE
    ratio = "mean LRD of N(p) / LRD(p)" if is_classic else "density(p) / mean density of N(p)"
    reach = Step(
        "reach",
        "Reachability distances",
        "reach(p, o) = max(k-distance(o), distance(p, o)), for the row's p and the column's o.",
        [Quantity("reach", None, "=MAX({k_distance.other},{distance})", diagonal=0)],
    )
    return [
        Step(
            "distances",
            "Distances",
            f"The {metric.title()} distance between every two points.",
            [Quantity("distance", None, DISTANCES[metric])],
        ),
        Step(
            "k_distances",
            "k-distances",
            "The distance to the k-th nearest other point: the (k + 1)-th smallest, as each row "
            "holds its own 0. The tolerance keeps rounding from breaking a tie.",
            [
                Quantity("k_distance", "k-distance", "=SMALL({distance.row},{k}+1)"),
                Quantity("tolerance", "tolerance", _TOLERANCE, number_format="0E+00;;0"),
            ],
        ),
        Step(
            "neighbors",
            "Neighbors",
            "1 where the column's point is within the k-distance of the row's point. "
            "Ties are all in, so the cardinal can exceed k.",
            [
                Quantity("neighbor", None, _IS_NEIGHBOR, diagonal=0, number_format="0"),
                Quantity("cardinal", "cardinal", "=SUM({neighbor.row})", number_format="0"),
            ],
        ),
        *([reach] if is_classic else []),
        Step(
            "densities",
            "Local reachability densities" if is_classic else "Densities",
            f"{density}(p) = 1 / mean {length} from p to its neighbors. "
            "More than k copies of a point make it infinite (inf).",
            [
                Quantity(
                    "mean",
                    f"mean {length}",
                    "=SUMPRODUCT({neighbor.row},{" + length + ".row})/{cardinal}",
                ),
                Quantity("density", density, '=IF({mean}=0,"inf",1/{mean})'),
            ],
        ),
        Step(
            "around",
            f"The neighbors' {'LRDs' if is_classic else 'densities'}",
            f"The {density} of the column's point, wherever it is a neighbor of the row's point.",
            [
                Quantity("theirs", None, '=IF({neighbor}=1,{density.other},"")'),
                Quantity(
                    "around",
                    "mean",
                    '=IF(COUNTIF({theirs.row},"inf")>0,"inf",AVERAGE({theirs.row}))',
                ),
            ],
        ),
        Step(
            "scores",
            "Scores and verdicts",
            f"{variant.score}(p) = {ratio}, or 1 if p's {density} is infinite. "
            f"An outlier scores strictly {variant.beyond} the threshold.",
            [Quantity("score", variant.score, score), Quantity("verdict", "verdict", verdict)],
        ),
    ]


# Whole numbers are exact, so they need no tolerance.
_TOLERANCE = (
    "=IF(SUMPRODUCT(ABS({points}-INT({points})))=0,0,"
    "4*2^(-52)*(SUMPRODUCT(ABS({p}))+COLUMNS({p})*{k_distance}))"
)
_IS_NEIGHBOR = "=IF({distance}<={k_distance}+{tolerance},1,0)"
# ROUND keeps a score that is exactly at the threshold from crossing it by rounding.
_CLASSIC_SCORE = (
    '=IF({density}="inf",1,IF({around}="inf","inf",{around}/{density}))',
    '=IF({score}="inf","outlier",IF(ROUND({score},12)>{threshold},"outlier","inlier"))',
)
_SIMPLIFIED_SCORE = (
    '=IF({density}="inf",1,IF({around}="inf",0,{density}/{around}))',
    '=IF(ROUND({score},12)<{threshold},"outlier","inlier")',
)
