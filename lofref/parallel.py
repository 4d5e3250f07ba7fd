"""Spread blocks of work over the cores. NumPy and SciPy let go of the interpreter lock."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Literal, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def cores() -> int:
    """The cores this process may use; OMP_NUM_THREADS lowers that, as it does for NumPy."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(usable or 1, int(limit))) if limit.isdecimal() else usable or 1


def in_parallel(work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    if len(items) < 2 or cores() < 2:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, items))


def single_threaded(library: Literal["blas", "openmp"]) -> AbstractContextManager[object]:
    """Our threads fill the cores. Once woken, a library's own would spin beside them."""
    limit: AbstractContextManager[object] = _thread_pools(library).limit(limits=1)
    return limit


@cache
def _thread_pools(library: str) -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=library)
