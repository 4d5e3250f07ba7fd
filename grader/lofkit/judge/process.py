"""A judge process: it takes student ids from a pipe and answers each with a result."""

import contextlib
import os
import queue
import sys
import threading
from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.run.forkserver import ForkServer
from lofkit.startup import skip_slow_imports

if TYPE_CHECKING:
    from lofkit.judge.grader import SubmissionGrader
    from lofkit.record.result import Result


def requests(pool: Connection) -> Iterator[str]:
    """Student ids. The process ends the moment the pool hangs up, even in mid-submission."""
    waiting: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                waiting.put(pool.recv())
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return iter(waiting.get, None)


def judge_student(grader: "SubmissionGrader", student: str) -> "Result":
    from lofkit.judge.suite import SuiteFault
    from lofkit.read.submission import digest, read_submission
    from lofkit.read.work import Unreadable
    from lofkit.record.result import Result
    from lofkit.run.meter import BudgetExceeded

    folder = grader.lab.submitted(student)
    ungraded = Result(student, digest(folder), "")
    try:
        work = read_submission(folder, grader.template, grader.server.limits)
        ungraded = replace(ungraded, cells=work.cells)
        return replace(grader.judge(work), student=student, work=ungraded.work)
    except Unreadable as reason:
        return replace(ungraded, notes=[str(reason)])
    except BudgetExceeded as limit:
        note = f"The code used up its time ({limit}). Raise that in lofkit.toml, or mark by hand."
        return replace(ungraded, notes=[note])
    except SuiteFault as fault:
        return replace(ungraded, notes=[suite_note(grader.lab, fault)], fault=True)


def suite_note(lab: Lab, fault: Exception) -> str:
    return (
        f"A fault in suites/{lab.suite.name}, not in the work: {fault}. "
        f"`lofkit verify {lab.name}` says more."
    )


def serve(pool: Connection) -> None:
    lab: Lab = pool.recv()
    students, settings = requests(pool), lab.course.settings
    server = ForkServer(settings.confinement, lab.course.root, settings.limits)

    # Imported only now, while the zygote loads its own libraries.
    from lofkit.judge.grader import SubmissionGrader
    from lofkit.judge.suite import SuiteFault, load_suite
    from lofkit.run.canary import prove_confinement, require_support

    try:
        require_support(settings.confinement)
        with load_suite(lab.suite) as suite:
            prove_confinement(server, lab.course.root)
            grader = SubmissionGrader(lab, suite, server)
            grader.calibrate()
            for student in students:
                pool.send(judge_student(grader, student))
    except UserError as error:
        pool.send(error)
    except SuiteFault as fault:
        for _ in students:
            pool.send(suite_note(lab, fault))


def main() -> None:
    skip_slow_imports()
    with contextlib.suppress(AttributeError, OSError):  # a reply need not interrupt its worker
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    pool = Connection(int(sys.argv[1]))
    try:
        serve(pool)
    except Exception as error:
        with contextlib.suppress(OSError):
            pool.send(error if isinstance(error, UserError) else RuntimeError(repr(error)))


if __name__ == "__main__":
    main()
