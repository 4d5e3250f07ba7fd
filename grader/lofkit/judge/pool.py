"""Judging a class on all cores. A judge that dies costs one submission its result, and no more."""

import contextlib
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import wait
from typing import Self

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.judge.messages import Crashed, Graded, Job, Refused, Reply
from lofkit.record.result import Result, faulted
from lofkit.run.forkserver import ONE_THREAD
from lofkit.run.support import require_support

JOBS_WORTH_A_JUDGE = 4
# Marks, second tries and feedback each have a time budget of their own.
BUDGETS_PER_JOB = 3


class Judge:
    def __init__(self, lab: Lab) -> None:
        self.pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "lofkit.judge.process", str(theirs.fileno())],
                env=os.environ | ONE_THREAD | {"PYTHONOPTIMIZE": ""},  # it would drop asserts
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.pipe.send(lab)
        self.jobs: deque[Job] = deque()
        self.last_heard = time.monotonic()

    def give(self, job: Job) -> None:
        self.jobs.append(job)
        with contextlib.suppress(OSError):  # its death shows when we listen
            self.pipe.send(job)

    def listen(self) -> Reply:
        try:
            reply: Reply = self.pipe.recv()
        except (EOFError, OSError):
            return Crashed("the judge process died")
        return reply

    def dismiss(self) -> None:
        self.pipe.close()
        self.process.kill()
        self.process.wait()


class Pool:
    """Starts judging at once, so that the caller's own slow imports run beside it."""

    def __init__(self, lab: Lab, jobs: Sequence[Job]) -> None:
        self.lab, self.waiting = lab, deque(jobs)
        if jobs:
            require_support(lab.course.settings.confinement)
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self.judges = [Judge(lab) for _ in range(min(cores, -(-len(jobs) // JOBS_WORTH_A_JUDGE)))]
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
            while self.waiting and len(judge.jobs) < backlog:
                judge.give(self.waiting.popleft())

    def __iter__(self) -> Iterator[Result]:
        timeout = BUDGETS_PER_JOB * self.lab.course.settings.limits.total_wall_seconds + 120
        while busy := [judge for judge in self.judges if judge.jobs]:
            ready = wait([judge.pipe for judge in busy], timeout=1)
            for judge in busy:
                if judge.pipe in ready:
                    yield self.result_of(judge, judge.listen())
                elif time.monotonic() - judge.last_heard > timeout:
                    yield self.result_of(judge, Crashed("the judge stopped answering"))
            self.supply()

    def result_of(self, judge: Judge, reply: Reply) -> Result:
        job, judge.last_heard = judge.jobs.popleft(), time.monotonic()
        match reply:
            case Graded(result):
                return result
            case Refused(message):
                raise UserError(message)
            case Crashed(cause):
                self.replace(judge)
                note = f"A fault in the grader, not in the work: {cause}. Grade again."
                return faulted(self.lab, job.student, note)

    def replace(self, judge: Judge) -> None:
        judge.dismiss()
        self.waiting.extendleft(judge.jobs)
        self.judges.remove(judge)
        if self.waiting:
            self.judges.append(Judge(self.lab))


def judge_all(lab: Lab, students: Sequence[str]) -> Iterator[Result]:
    with Pool(lab, list(map(Job, students))) as pool:
        yield from pool
