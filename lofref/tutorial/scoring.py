"""The steps from neighbors to verdicts."""

from collections.abc import Callable

import numpy as np

from lofref import display
from lofref.arrays import Floats
from lofref.scores import CLASSIC
from lofref.tutorial.document import Block, Cell, Note, Section, Table, Theory, Working
from lofref.tutorial.lesson import MOST_LISTED, Lesson
from lofref.tutorial.numerals import abridged, quotient

IDEA = (
    "A point is a local outlier if it lies in a much emptier place than its nearest neighbors do. "
    "Comparing with the neighbors, and not with all the data, lets a tight cluster and a loose one "
    "each have their own standard."
)
METHOD = {
    "ARD": "Simplified LOF finds each point's k nearest neighbors, turns their mean distance into "
    "a density, and divides that by the neighbors' own density. The result is the average relative "
    "density (ARD): near 1 inside a cluster, and near 0 for an outlier.",
    "LOF": "Classic LOF (Breunig, Kriegel, Ng and Sander, 2000) finds each point's k nearest "
    "neighbors, smooths the distances to them, turns their mean into a density, and divides the "
    "neighbors' density by the point's own. The result is the local outlier factor (LOF): near 1 "
    "inside a cluster, and well above 1 for an outlier.",
}
DENSITY = {
    "ARD": Theory(
        "The closer the neighbors, the denser the place.",
        "density(p) = 1 / mean of d(p, o) over N(p)",
    ),
    "LOF": Theory(
        "The easier the neighbors are to reach, the higher the local reachability density (LRD).",
        "LRD(p) = 1 / mean of reach(p, o) over N(p)",
    ),
}
SCORE = {
    "ARD": Theory(
        "A density means little until it is set against the densities around it.",
        "ARD(p) = density(p) / mean density of N(p)",
    ),
    "LOF": Theory(
        "The score says how many times as dense the neighbors' places are as the point's own.",
        "LOF(p) = mean LRD of N(p) / LRD(p)",
    ),
}


def idea(lesson: Lesson) -> Section:
    return Section("The idea", [Theory(IDEA), Theory(METHOD[lesson.variant.score])])


def reach(lesson: Lesson) -> Section:
    result, length, lines = lesson.result, lesson.numerals.length, []
    for row, around in lesson.neighborhoods.items():
        reaches = result.steps.lengths(row)[around.order][:MOST_LISTED]
        lines += [
            f"reach({lesson.name(row)}, {lesson.name(other)}) = "
            f"max({length(result.k_distances[other])}, {length(distance)}) = {length(value)}"
            for other, distance, value in zip(around.rows, around.distances, reaches, strict=False)
        ]
        if len(around.rows) > MOST_LISTED:
            lines.append(f"... and {len(around.rows) - MOST_LISTED:,} more")
    theory = Theory(
        "A neighbor o never counts as closer than its own k-distance. That evens out chance gaps "
        "inside a cluster. The radius is the neighbor's, so reach is not symmetric.",
        "reach(p, o) = max(k-distance(o), d(p, o))",
    )
    return Section("Reachability distances", [theory, Working(lines)])


def densities(lesson: Lesson) -> Section:
    variant, numerals, steps = lesson.variant, lesson.numerals, lesson.result.steps
    lines = [
        f"{variant.density}({lesson.name(row)}) = "
        f"1 / ({_mean(steps.lengths(row)[around.order], numerals.length)}) = "
        f"{quotient('1', numerals.length(steps.mean_lengths[row]))} = "
        f"{numerals.outcome(steps.densities[row])}"
        for row, around in lesson.neighborhoods.items()
    ]
    blocks: list[Block] = [DENSITY[variant.score], Working(lines)]
    if lesson.row is not None:
        neighbors = lesson.neighborhoods[lesson.row].rows
        some = f"first {MOST_LISTED} " * (len(neighbors) > MOST_LISTED)
        rows = [
            [
                Cell(lesson.name(other)),
                Cell(numerals.length(lesson.result.k_distances[other])),
                Cell(str(lesson.result.cardinals[other])),
                Cell(numerals.length(steps.mean_lengths[other])),
                Cell(numerals.ratio(steps.densities[other])),
            ]
            for other in neighbors[:MOST_LISTED]
        ]
        mean = "mean reach" if variant is CLASSIC else "mean distance"
        blocks += [
            Note(f"The same steps for its {some}neighbors give:"),
            Table(["point", "k-distance", "cardinal", mean, variant.density], rows),
        ]
    return Section("Local reachability densities" if variant is CLASSIC else "Densities", blocks)


def scores(lesson: Lesson) -> Section:
    variant, numerals, steps = lesson.variant, lesson.numerals, lesson.result.steps
    means, ratios = [], []
    for row, around in lesson.neighborhoods.items():
        name = lesson.name(row)
        own, theirs = (
            numerals.ratio(steps.densities[row]),
            numerals.ratio(steps.neighbor_densities[row]),
        )
        worked = _mean(steps.densities[around.rows], numerals.ratio)
        means.append(f"mean {variant.density} of N({name}) = {worked} = {theirs}")
        worked = quotient(theirs, own) if variant is CLASSIC else quotient(own, theirs)
        score = numerals.outcome(lesson.result.steps.scores[row])
        ratios.append(f"{variant.score}({name}) = {worked} = {score}")

    blocks: list[Block] = [SCORE[variant.score], Working(means), Working(ratios)]
    if np.isinf(steps.neighbor_densities[list(lesson.neighborhoods)]).any():
        extreme = "inf" if variant is CLASSIC else "0"
        blocks.append(
            Note(
                f"More than k copies of a point make its {variant.density} infinite (inf). Such a "
                "point is as dense as its neighbors, so by convention it scores 1. Any other point "
                f"with such a neighbor scores {extreme}. A larger k avoids this."
            )
        )
    title = "Local outlier factors" if variant is CLASSIC else "Average relative densities"
    return Section(title, blocks)


def verdicts(lesson: Lesson) -> Section:
    variant, threshold = lesson.variant, lesson.threshold
    flags, values = lesson.result.outliers(threshold), lesson.result.steps.scores

    def verdict(row: int) -> list[Cell]:
        score = lesson.numerals.outcome(values[row])
        word = Cell("outlier", "outlier") if flags[row] else Cell("inlier")
        return [Cell(lesson.name(row)), Cell(score), word]

    theory = Theory(
        "The threshold is a choice, not a law: no value suits all data.",
        f"p is an outlier if {variant.score}(p) {variant.sign} threshold",
    )
    count = np.count_nonzero(flags)
    tally = Note(
        f"With the threshold at {threshold:.12g}, {count:,} of the {len(flags):,} points "
        f"{'is an outlier' if count == 1 else 'are outliers'}."
    )
    table = Table(["point", variant.score, "verdict"], list(map(verdict, lesson.neighborhoods)))
    picture = lesson.picture("All points, with the outliers marked", None)
    return Section("Verdicts", [theory, tally, table, _in_words(lesson), picture])


def _in_words(lesson: Lesson) -> Note:
    row, variant = lesson.example, lesson.variant
    outlyingness = display.outlyingness(lesson.result)
    rank = 1 + np.count_nonzero(outlyingness > outlyingness[row] + 1e-12)
    score = lesson.result.steps.scores[row]
    times = f"{display.rounded(score, 3)} times" if np.isfinite(score) else "infinitely many times"
    comparison = (
        f"Its neighbors' places are, on average, {times} as dense as its own."
        if variant is CLASSIC
        else f"Its place is {times} as dense as its neighbors' are on average."
    )
    return Note(
        f"{lesson.name(row)} ranks {rank:,} of {len(outlyingness):,}, where 1 is the most "
        f"outlying. {comparison}"
    )


def _mean(values: Floats, write: Callable[[float], str]) -> str:
    terms = abridged(values.tolist(), write, " + ")
    return f"({terms}) / {len(values)}" if len(values) > 1 else quotient(terms, "1")
