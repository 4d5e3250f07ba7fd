"""The limits on one call. The grader's clock runs outside the worker, and the check's here."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
import time
import traceback
import tracemalloc
from collections.abc import Iterator
from typing import Any


class TimeIsUp(BaseException):
    """Not an `Exception`, so that a student's own handler lets it through."""


@contextlib.contextmanager
def memory_limit(megabytes: float | None) -> Iterator[None]:
    """Only what the call itself allocates counts, even if a trace was already running."""
    if megabytes is None:
        yield
        return
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        yield
        peak = (tracemalloc.get_traced_memory()[1] - before) / 1e6
    finally:
        if not was_tracing:
            tracemalloc.stop()
    if peak > megabytes:
        raise MemoryError(f"it held {peak:.0f} MB at once, and the limit is {megabytes:g} MB")


def import_depth(frame: Any) -> int:
    frames = traceback.walk_stack(frame)
    return sum("importlib._bootstrap" in each.f_code.co_filename for each, _ in frames)


@contextlib.contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Stop after this much processor time. Windows can only tell so afterward."""

    def stop(number: int, frame: Any) -> None:
        if import_depth(frame) <= outer_imports:
            raise TimeIsUp
        signal.setitimer(signal.ITIMER_PROF, seconds or 0)  # a half-done import would stay broken

    if seconds is None:
        yield
    elif hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        outer_imports = import_depth(sys._getframe())
        previous = signal.signal(signal.SIGPROF, stop)
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, previous)
    else:
        began = time.process_time()
        yield
        if time.process_time() - began > seconds:
            raise TimeIsUp
