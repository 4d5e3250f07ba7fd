"""Pick the smallest entries of each row of a matrix, faster than `np.argpartition` does."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofref.arrays import Integers


def smallest(values: NDArray[Any], count: int) -> tuple[Integers, NDArray[Any]]:
    """For each row, the columns of about its `count` smallest values, and a floor for the rest.

    Close values may be swapped, but no value that was left out is below a positive floor.
    `values` has more than `count` columns.
    """
    rows, size = values.shape
    depth = math.isqrt(size // (3 * count))
    if depth < 4:
        return by_packed_keys(values, count)
    # Deal each row into groups. The smallest values lie in the groups with the smallest minima.
    groups = size // depth
    dealt = groups * depth
    minima = values[:, :dealt].reshape(rows, depth, groups).min(axis=1)
    best, floor = by_packed_keys(minima, count)
    members = (best[:, None] + np.arange(0, dealt, groups)[:, None]).reshape(rows, -1)
    members = np.hstack([members, np.broadcast_to(np.arange(dealt, size), (rows, size - dealt))])
    chosen, second_floor = by_packed_keys(along_rows(values, members), count)
    return along_rows(members, chosen), np.minimum(floor, second_floor)


def by_packed_keys(values: NDArray[Any], count: int) -> tuple[Integers, NDArray[Any]]:
    """Positive floats sort as their bits do, so the lowest bits can carry the column along."""
    size = values.shape[1]
    column_bits = 2 ** size.bit_length() - 1
    floats = values.astype(np.result_type(values, np.float32), copy=False)
    keys = floats.view(f"i{floats.itemsize}") & ~column_bits
    keys |= np.arange(size, dtype=keys.dtype)
    if size <= 512:  # as fast as a partition
        keys.sort()
    else:
        keys.partition(count)
    return keys[:, :count] & column_bits, (keys[:, count] & ~column_bits).view(floats.dtype)


def along_rows(matrix: NDArray[Any], columns: Integers) -> NDArray[Any]:
    """`np.take_along_axis`, at a third of its cost."""
    return matrix.take(columns + np.arange(0, matrix.size, matrix.shape[1])[:, None])
