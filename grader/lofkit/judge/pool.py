"""Judging a class on all cores. A judge that dies costs one submission its result, and no more."""

import contextlib
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from typing import Self

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.read.submission import digest
from lofkit.record.result import Result
from lofkit.run.forkserver import ONE_THREAD

STUDENTS_WORTH_A_JUDGE = 4


class Judge:
    def __init__(self, lab: Lab) -> None:
        self.pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "lofkit.judge.process", str(theirs.fileno())],
                env=os.environ | ONE_THREAD,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.pipe.send(lab)
        self.students: deque[str] = deque()
        self.last_heard = time.monotonic()

    def give(self, student: str) -> None:
        self.students.append(student)
        with contextlib.suppress(OSError):  # its death shows when we listen
            self.pipe.send(student)

    def dismiss(self) -> None:
        self.pipe.close()
        self.process.kill()
        self.process.wait()


class Pool:
    """Starts judging at once, so that the caller's own slow imports run beside it."""

    def __init__(self, lab: Lab, students: Sequence[str]) -> None:
        self.lab, self.waiting = lab, deque(students)
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        count = min(cores, -(-len(students) // STUDENTS_WORTH_A_JUDGE))
        self.judges = [Judge(lab) for _ in range(count)]
        self.supply()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for judge in self.judges:
            judge.dismiss()

    def supply(self) -> None:
        """Keep judges busy while we record, but leave no backlog behind a slow one at the end."""
        backlog = max(1, min(8, len(self.waiting) // (4 * len(self.judges) or 1)))
        for judge in self.judges:
            while self.waiting and len(judge.students) < backlog:
                judge.give(self.waiting.popleft())

    def __iter__(self) -> Iterator[Result]:
        # Marks, then feedback, each with the whole budget, and time to start.
        patience = 2 * self.lab.course.settings.limits.total_wall_seconds + 120
        while busy := [judge for judge in self.judges if judge.students]:
            ready = wait([judge.pipe for judge in busy], timeout=1)
            for judge in busy:
                if judge.pipe in ready:
                    yield self.result_of(judge, listen(judge.pipe))
                elif time.monotonic() - judge.last_heard > patience:
                    yield self.result_of(judge, RuntimeError("the judge stopped answering"))
            self.supply()

    def result_of(self, judge: Judge, message: object) -> Result:
        student, judge.last_heard = judge.students.popleft(), time.monotonic()
        if isinstance(message, Result):
            return message
        if isinstance(message, UserError):
            raise message
        if isinstance(message, Exception):
            judge.dismiss()
            self.waiting.extendleft(judge.students)
            self.judges.remove(judge)
            if self.waiting:
                self.judges.append(Judge(self.lab))
            message = f"A fault in the grader, not in the work: {message}. Grade again."
        work = digest(self.lab.submitted(student))
        return Result(student, work, "", notes=[str(message)], fault=True)


def listen(pipe: Connection) -> object:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return RuntimeError("the judge process died")


def judge_all(lab: Lab, students: Sequence[str]) -> Iterator[Result]:
    with Pool(lab, students) as pool:
        yield from pool
