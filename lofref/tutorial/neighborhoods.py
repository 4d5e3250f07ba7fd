"""The steps that both variants share: from the data to each point's neighbors."""

from lofref import display
from lofref.tutorial.document import Block, Cell, Note, Section, Table, Theory, Working
from lofref.tutorial.lesson import MOST_LISTED, Lesson
from lofref.tutorial.numerals import abridged, coordinate

MOST_COLUMNS = 60

# For each metric: its meaning, one column's term, what joins the terms, and what wraps them.
METRICS = {
    "manhattan": ("adds up the gaps in all columns", "|{} - {}|", " + ", "{}"),
    "euclidean": ("is the length of the straight line", "({} - {})^2", " + ", "sqrt({})"),
    "chebyshev": ("is the largest gap in any column", "|{} - {}|", ", ", "max({})"),
}


def data(lesson: Lesson, chosen_for_reader: bool) -> Section:
    points = lesson.result.points
    columns = display.column_names(lesson.result.columns, points.shape[1])
    summary = f"{len(points):,} points in {len(columns)} column{'s' * (len(columns) > 1)}."
    if lesson.row is not None:
        which = ", the most outlying one" if chosen_for_reader else ""
        summary += f" The steps follow {lesson.name(lesson.row)}{which}."
    if len(columns) > MOST_COLUMNS:
        summary += f" The table shows the first {MOST_COLUMNS} columns."
    rows = [
        [Cell(lesson.name(row)), *(Cell(coordinate(x)) for x in points[row, :MOST_COLUMNS])]
        for row in lesson.neighborhoods
    ]
    exact = "Fractions are exact. " * lesson.numerals.fractions
    rounding = f" {exact}Long decimals in the working are rounded for display only."
    return Section(
        "The data", [Note(summary + rounding), Table(["point", *columns[:MOST_COLUMNS]], rows)]
    )


def distances(lesson: Lesson) -> Section:
    result, length = lesson.result, lesson.numerals.length
    meaning, term, glue, whole = METRICS[result.metric]
    formula = whole.format(
        glue.join([term.format("p[1]", "o[1]"), term.format("p[2]", "o[2]"), "..."])
    )

    row = lesson.example
    around = lesson.neighborhoods[row]
    lines = []
    for other, distance in zip(around.rows[:3], around.distances, strict=False):
        terms = [
            term.format(coordinate(a), f"({coordinate(b)})" if b < 0 else coordinate(b))
            for a, b in zip(result.points[row], result.points[other], strict=True)
        ]
        worked = whole.format(abridged(terms, str, glue))
        lines.append(f"d({lesson.name(row)}, {lesson.name(other)}) = {worked} = {length(distance)}")

    blocks: list[Block] = [
        Theory(f"The {result.metric.title()} distance {meaning}.", f"d(p, o) = {formula}"),
        Note("For example:"),
        Working(lines),
    ]
    if lesson.row is None:
        names = [lesson.name(row) for row in lesson.neighborhoods]
        rows = [
            [Cell(name), *(Cell(length(distance)) for distance in to_others)]
            for name, to_others in zip(names, result.distance_matrix(), strict=True)
        ]
        blocks += [Note("The distance matrix:"), Table(["", *names], rows)]
    return Section("Distances", blocks)


def k_distances(lesson: Lesson) -> Section:
    result, length = lesson.result, lesson.numerals.length
    ranked = {row: _ranked(lesson, row) for row in lesson.neighborhoods}
    if lesson.row is None:
        places = [_ordinal(place) for place in range(1, len(result.points))]
        table = Table(
            ["from", *places, "k-distance"],
            [
                [
                    Cell(lesson.name(row)),
                    *(Cell(f"{name}: {cell.text}", cell.mark) for _, name, cell in others),
                    Cell(length(result.k_distances[row])),
                ]
                for row, others in ranked.items()
            ],
        )
        blocks: list[Block] = [table]
    else:
        table = Table(
            ["", "point", "distance"],
            [[Cell(place), Cell(name), cell] for place, name, cell in ranked[lesson.row]],
        )
        radius = length(result.k_distances[lesson.row])
        blocks = [table, Working([f"k-distance({lesson.name(lesson.row)}) = {radius}"])]

    key = "Sorted distances. * marks a neighbor"
    if any(around.tied.any() for around in lesson.neighborhoods.values()):
        key += ", and = marks neighbors that are tied at the k-distance"
    if any((lesson.beyond(row)[1] <= result.k_distances[row]).any() for row in ranked):
        key += ". An unmarked point at the k-distance is farther by less than floats can show"
    theory = Theory(
        "Sort the other points by their distance. The point itself never counts, but a copy does.",
        f"k-distance(p) = distance from p to its {_ordinal(result.k)} nearest other point",
    )
    return Section("k-distances", [theory, Note(f"{key}."), *blocks])


def members(lesson: Lesson) -> Section:
    result, lines = lesson.result, []
    for row, around in lesson.neighborhoods.items():
        names = [lesson.name(other) for other in around.rows[:MOST_LISTED]]
        names += ["..."] * (len(around.rows) > MOST_LISTED)
        line = f"N({lesson.name(row)}) = {{{', '.join(names)}}}, cardinal {result.cardinals[row]}"
        if around.tied.any():
            radius = lesson.numerals.length(result.k_distances[row])
            line += f" (more than k: {around.tied.sum()} points tie at {radius})"
        lines.append(line)
    theory = Theory(
        "The k-distance is the radius of a ball around the point, and every other point in that "
        "ball is a neighbor. Points tied on its edge are all in, so the cardinal, the number of "
        "neighbors, can exceed k.",
        "N(p) = every other point o with d(p, o) <= k-distance(p)",
    )
    picture = lesson.picture(f"The neighborhood of {lesson.name(lesson.example)}", lesson.example)
    return Section("Neighbors and cardinals", [theory, Working(lines), picture])


def _ranked(lesson: Lesson, row: int) -> list[tuple[str, str, Cell]]:
    """Place, name and distance of the neighbors and of the points beyond, nearest first."""
    around, length = lesson.neighborhoods[row], lesson.numerals.length
    count = len(around.rows)

    def neighbor(place: int) -> tuple[str, str, Cell]:
        distance = Cell(length(around.distances[place]), around.mark(place))
        return _ordinal(place + 1), lesson.name(around.rows[place]), distance

    if count <= MOST_LISTED:
        listed = [neighbor(place) for place in range(count)]
    else:
        listed = [
            *map(neighbor, range(MOST_LISTED - 2)),
            ("...", "", Cell("")),
            neighbor(count - 1),
        ]
    return listed + [
        (_ordinal(place), lesson.name(other), Cell(length(distance)))
        for place, (other, distance) in enumerate(zip(*lesson.beyond(row), strict=True), count + 1)
    ]


def _ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
