"""A judge process: it takes submissions from a pipe, and answers each with one `Reply`."""

import contextlib
import gc
import os
import queue
import sys
import threading
from collections.abc import Iterator
from multiprocessing.connection import Connection

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.judge.messages import Crashed, Graded, Job, Refused
from lofkit.run.forkserver import ForkServer
from lofkit.startup import skip_slow_imports


def jobs_from(pool: Connection) -> Iterator[Job]:
    """The process ends the moment the pool hangs up, even in mid-submission."""
    waiting: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def listen() -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                waiting.put(pool.recv())
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return iter(waiting.get, None)


def serve(pool: Connection) -> None:
    lab: Lab = pool.recv()
    jobs, settings = jobs_from(pool), lab.course.settings
    server = ForkServer(settings.confinement, lab.course.root, settings.limits)

    # Imported only now, while the fork server loads its own libraries.
    from lofkit.judge.grader import SubmissionGrader
    from lofkit.judge.suite import SuiteFault, load_suite
    from lofkit.record.result import faulted
    from lofkit.run.canary import prove_confinement

    try:
        with load_suite(lab.suite) as suite:
            prove_confinement(server, lab.course.root)
            grader = SubmissionGrader(lab, suite, server)
            grader.calibrate()
            gc.freeze()  # the cases stay for good, and need not be searched for garbage
            gc.enable()
            for job in jobs:
                pool.send(Graded(grader.grade(job.student, job.own_ids)))
    except SuiteFault as fault:
        for job in jobs:
            pool.send(Graded(faulted(lab, job.student, fault.note(lab))))


def main() -> None:
    skip_slow_imports()
    gc.disable()  # until all is loaded
    with contextlib.suppress(AttributeError, OSError):  # a reply need not interrupt its worker
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    pool = Connection(int(sys.argv[1]))
    try:
        serve(pool)
    except Exception as error:
        with contextlib.suppress(OSError):
            pool.send(Refused(str(error)) if isinstance(error, UserError) else Crashed(repr(error)))


if __name__ == "__main__":
    main()
