"""Time lofref.lof against scikit-learn's LocalOutlierFactor, and check the speed floors.

    python benchmarks/lof_speed.py             # everything, as Markdown
    python benchmarks/lof_speed.py clustered   # only the cases whose row holds this text

The exit status is 1 if a floor is missed. docs/benchmarks.md describes the method.
"""

import platform
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
import sklearn
from sklearn.neighbors import LocalOutlierFactor

import lofref
from lofref.arrays import Floats
from lofref.parallel import cores

K = 20
HEADLINE_FLOOR, CASE_FLOOR, MEMORY_LIMIT = 3.0, 1.0, 1e9


class Case(NamedTuple):
    data: str
    rows: int
    columns: int
    metric: str = "euclidean"

    def __str__(self) -> str:
        return f"{self.data} | {self.rows:,} | {self.columns} | {self.metric}"

    def points(self) -> Floats:
        random = np.random.default_rng(self.rows + self.columns)
        points = random.normal(size=(self.rows, self.columns))
        if self.data == "one blob":
            return points
        if self.data == "one blob, rounded":  # many ties, which scikit-learn ignores
            return points.round(2)
        if self.data == "heavy tails":  # 300 clusters with sizes by Zipf's law, and Student's t
            cluster = np.minimum(random.zipf(1.4, self.rows), 300) - 1
            centers = random.uniform(0, 100, (300, self.columns))
            spreads = random.lognormal(-1, 1, (300, 1))
            return centers[cluster] + spreads[cluster] * random.standard_t(3, points.shape)
        # Twelve clusters of unequal size, whose spreads differ up to 30-fold, and 2% of noise.
        box = 4 if self.data == "overlapping" else 20
        centers = random.uniform(-box, box, size=(12, self.columns))
        spreads = np.geomspace(0.1, 3, 12)[:, None]
        cluster = random.choice(12, self.rows, p=random.dirichlet(np.full(12, 2.0)))
        points = centers[cluster] + spreads[cluster] * points
        points[::50] = random.uniform(-box - 5, box + 5, size=points[::50].shape)
        return points


# The headline: data of uneven density, which is what LOF is for, without duplicates.
HEADLINE = [
    Case("clustered", 15_000, 2),
    Case("clustered", 250_000, 2),
    Case("clustered", 100_000, 3),
    Case("clustered", 60_000, 5),
    Case("clustered", 40_000, 10),
    Case("clustered", 30_000, 20),
    Case("clustered", 15_000, 40),
    Case("overlapping", 30_000, 8),
    Case("overlapping", 20_000, 30),
]
# Where lofref's lead is smallest.
OTHERS = [
    Case("clustered", 100_000, 2, "manhattan"),
    Case("clustered", 15_000, 16, "manhattan"),
    Case("heavy tails", 25_000, 3),
    Case("heavy tails", 15_000, 12, "manhattan"),
    Case("one blob", 10_000, 50),
    Case("one blob", 300, 50),
    Case("one blob, rounded", 2_000, 2),
]


def best_time(run: Callable[[], Floats]) -> tuple[float, Floats]:
    """The best of two runs, or of as many as start within half a second, and the scores."""
    time.sleep(0.1)  # the other tool's idle threads spin for a while
    times: list[float] = []
    while len(times) < 2 or sum(times) < 0.5:
        start = time.perf_counter()
        scores = run()
        times.append(time.perf_counter() - start)
    return min(times), scores


def race(case: Case) -> tuple[float, float]:
    """Seconds for lofref and for scikit-learn."""
    points = case.points()

    def peer(jobs: int) -> tuple[float, Floats]:
        model = LocalOutlierFactor(n_neighbors=K, metric=case.metric, n_jobs=jobs)
        return best_time(lambda: -model.fit(points).negative_outlier_factor_)

    ours, scores = best_time(lambda: lofref.lof(points, k=K, metric=case.metric).scores)
    theirs, their_scores = peer(-1)
    if case.rows < 10_000:  # starting threads can cost scikit-learn more than they save
        theirs = min(theirs, peer(1)[0])
    if "rounded" not in case.data:
        # Without ties the tools agree, up to the 1e-10 that scikit-learn adds to each mean reach.
        np.testing.assert_allclose(scores, their_scores, rtol=1e-5)
    return ours, theirs


def table(cases: list[Case]) -> list[float]:
    """Print a row for each case, and return the speedups."""
    print("\n| Data | Rows | Columns | Metric | lofref (ms) | scikit-learn (ms) | Speedup |")
    print("|---|--:|--:|---|--:|--:|--:|")
    speedups = []
    for case in cases:
        ours, theirs = race(case)
        speedups.append(theirs / ours)
        row = f"| {case} | {ours * 1e3:,.1f} | {theirs * 1e3:,.1f} | {theirs / ours:.1f} |"
        print(row, flush=True)
    return speedups


def peak_memory() -> float:
    """Peak resident bytes of a fresh process that scores a million points in two columns."""
    program = (
        "import numpy, resource, lofref;"
        f"lofref.lof(numpy.random.default_rng(0).normal(size=(10**6, 2)), k={K});"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", program]))
    return peak * (1 if sys.platform == "darwin" else 1024)


def main(wanted: str = "") -> int:
    warnings.filterwarnings("ignore", "Duplicate values")
    memory = peak_memory()  # first, because a child starts from its parent's peak
    print(
        f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}"
    )
    headline = table([case for case in HEADLINE if wanted in str(case)])
    if headline:
        print(
            f"\nHeadline: {geometric_mean(headline):.1f} times scikit-learn, as the geometric mean "
            f"(floor {HEADLINE_FLOOR}); single cases {min(headline):.1f} to {max(headline):.1f}"
        )
    lowest = min(headline + table([case for case in OTHERS if wanted in str(case)]), default=np.inf)
    print(f"\nLowest speedup of any case: {lowest:.1f} (floor {CASE_FLOOR})")
    print(f"Peak memory for 1,000,000 x 2: {memory / 1e6:.0f} MB (limit {MEMORY_LIMIT / 1e6:.0f})")
    fast = not headline or geometric_mean(headline) >= HEADLINE_FLOOR
    return 0 if fast and lowest >= CASE_FLOOR and memory <= MEMORY_LIMIT else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
