"""Holding a worker to its limits from outside, where its code cannot interfere."""

import os
import time
from pathlib import Path

import psutil

from lofkit.settings import Limits

MAX_THREADS = 128
MAX_FILES = 1000


class Stop(Exception):
    """The worker must go. The message completes "Your function ..."."""


class OutOfMemory(Stop):
    """It needed more memory than it may have."""


class TooSlow(Stop):
    """It ran out of time."""


class Stalled(TooSlow):
    """Stopped by the wall clock, which a very busy machine can cause too."""


class BudgetExceeded(Exception):
    """The submission as a whole used up its time."""


class Meter:
    """One submission's use of time, over all of its workers."""

    def __init__(self, limits: Limits, scratch: Path) -> None:
        self.limits, self.scratch = limits, scratch
        self.began = self.call_began = time.monotonic()
        self.cpu_of_ended_workers = 0.0
        self.cpu_before_call: float | None = None

    def begin_call(self) -> None:
        self.call_began, self.cpu_before_call = time.monotonic(), None

    def check(self, pid: int, patience: float) -> None:
        """Look at a worker that keeps us waiting. A call's CPU time counts from the first look."""
        try:
            worker = psutil.Process(pid)
            cpu, threads = sum(worker.cpu_times()[:2]), worker.num_threads()
        except psutil.NoSuchProcess:
            raise Stop("ended the Python process") from None
        self.check_budget(cpu)
        if self.cpu_before_call is None:
            self.cpu_before_call = cpu
        if cpu - self.cpu_before_call > (limit := self.limits.call_cpu_seconds * patience):
            raise TooSlow(f"was stopped after {limit:g} s of computing, as if a loop never ends")
        if time.monotonic() - self.call_began > (limit := self.limits.call_wall_seconds * patience):
            raise Stalled(f"was stopped after {limit:g} s without a result")
        if threads > MAX_THREADS:
            raise Stop(f"started more than {MAX_THREADS} threads")
        self.check_scratch()

    def check_budget(self, cpu: float = 0) -> None:
        if self.cpu_of_ended_workers + cpu > self.limits.total_cpu_seconds:
            raise BudgetExceeded(f"total_cpu_seconds = {self.limits.total_cpu_seconds:g}")
        if time.monotonic() - self.began > self.limits.total_wall_seconds:
            raise BudgetExceeded(f"total_wall_seconds = {self.limits.total_wall_seconds:g}")

    def check_scratch(self) -> None:
        size, count, folders = 0, 0, [str(self.scratch)]
        too_much = f"wrote more than {self.limits.scratch_mb:g} MB or {MAX_FILES} files"
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                        if size > self.limits.scratch_mb * 2**20 or count > MAX_FILES:
                            raise Stop(too_much)
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except FileNotFoundError:
                continue  # the worker removed it meanwhile
            except OSError:
                raise Stop("made a folder that cannot be measured") from None
