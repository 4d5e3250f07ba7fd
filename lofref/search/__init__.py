"""Ways to find the nearest points. They differ in speed, never in the neighborhoods they yield."""

from lofref.search.beam import Beam
from lofref.search.candidates import Problem, Searcher
from lofref.search.cells import Cells
from lofref.search.direct import AllPairs
from lofref.search.line import Line
from lofref.search.scan import Scan
from lofref.search.tree import EuclideanTree, Tree


def choose_searcher(problem: Problem) -> Searcher:
    """The choice rests on the data alone, never on a clock, so that results repeat exactly."""
    size, columns = problem.points.shape
    if len(problem.queries) <= 4 or len(problem.queries) * size <= 128**2:
        return AllPairs(problem)
    if columns == 1:
        return Line(problem)
    if problem.is_small:
        return Scan(problem)
    by_tree = columns == 2 or _tree_is_faster(problem)
    large, euclidean = size >= 5000, problem.metric.order == 2
    by_pykdtree = large and by_tree and euclidean and columns <= 4
    plain = (EuclideanTree if by_pykdtree else Tree if by_tree else Scan)(problem)
    if not large or problem.queries is not problem.points:
        return plain
    if columns == 2 and 12 < problem.count < 400:  # beyond these, a tree is as fast
        return Beam(problem, fallback=plain)
    # Cells pay off if most points are far from any one of them, as they are among clusters.
    fewest_columns = 3 if problem.metric.order == 1 else 4
    if not by_pykdtree and columns >= fewest_columns and problem.probe.within(4) < 0.7 * size:
        cell_size = max(1024 if euclidean else 512, 16 * problem.count)
        return Cells(problem, fallback=plain, size=cell_size)
    return plain


def _tree_is_faster(problem: Problem) -> bool:
    """Compare rough costs of one query, in nanoseconds.

    A tree visits about as many points as lie within twice the k-distance: few if the data is
    flat or clustered, however many columns it has. Its boxes fit Manhattan's diamonds worst.
    """
    size, columns = problem.points.shape
    stretch = {"manhattan": 2 + columns**0.5 / 4, "euclidean": 2, "chebyshev": 1.8}
    tree = problem.probe.within(stretch[problem.metric.name]) * (10 + 0.6 * columns)
    scan = size * (0.4 + 0.014 * columns if problem.metric.order == 2 else 0.2 + 0.09 * columns)
    return bool(tree < scan)
