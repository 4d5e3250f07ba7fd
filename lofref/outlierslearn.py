"""`lof` as the R package OutliersLearn (Andres Missiego Manjon) offers it, with its own `K`."""

import sys
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from lofref.display import one_line
from lofref.inputs import read_points
from lofref.simplified import SimplifiedLOF, simplified_lof


def lof(data: ArrayLike, K: int, threshold: float, tutorial_mode: bool = False) -> SimplifiedLOF:
    """Print the threshold and each outlier with its ARD, draw the plot, and return the result.

    As in R, `K` counts the point itself, so it is `k + 1`, and points are numbered from 1.
    `tutorial_mode` shows the theory and every step first. The plot goes to a new pyplot figure:
    a notebook shows it, and a script calls `plt.show()`.
    """
    import pandas as pd

    table = read_points(data)
    count = len(table.values)
    if count > 1 and not (isinstance(K, Real) and K in range(2, count + 1)):
        raise ValueError(
            f"K must be a whole number from 2 to {count}, not {K!r}: "
            f"K counts the point itself, and there are {count} rows"
        )
    # R numbers the rows from 1; an index that the caller chose is kept.
    has_names = table.labels is not None and not table.labels.equals(pd.RangeIndex(count))
    frame = pd.DataFrame(data if isinstance(data, pd.DataFrame | pd.Series) else table.points)
    if table.columns is None:
        frame.columns = pd.Index([f"X{number + 1}" for number in range(frame.shape[1])])
    if not has_names:
        frame = frame.set_axis(pd.RangeIndex(1, count + 1))
    result = simplified_lof(frame, k=K - 1)
    outliers = np.flatnonzero(result.outliers(threshold)).tolist()

    if tutorial_mode:
        print(f"K = {K} counts the point itself, so k = {result.k}.\n")
        _show(result.explain(threshold=threshold))
    print(f"Threshold: {threshold:.12g}")
    for row in outliers:
        name = f" ({one_line(frame.index[row])})" if has_names else ""
        print(f"Point {row + 1}{name} is an outlier: its ARD is {result.ards[row]:.4f}")
    if not outliers:
        print("No point has an ARD below the threshold.")
    result.plot(threshold)
    return result


def _show(explanation: object) -> None:
    """With tables and pictures where IPython is running, and as text elsewhere."""
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        from IPython.display import display

        display(explanation)  # type: ignore[no-untyped-call]
    else:
        print(f"{explanation}\n")
