"""The process that workers fork from.

It has loaded the numerical libraries, and never holds the reference, a suite, the seed or any
student's work: those travel on each worker's own pipe.
"""

import gc
import multiprocessing
import os
import random
import shutil
import signal
import socket
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext
from multiprocessing.reduction import recvfds
from pathlib import Path
from typing import Any, NoReturn

from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.perform import perform
from lofkit.lofcheck.values import Axes
from lofkit.run.confine import Confinement
from lofkit.run.forkserver import WORKING_FOLDER
from lofkit.run.worker import reply, serve


def warm_up() -> Canvas:
    """Pay once for the imports and caches that every worker would otherwise pay for."""
    import matplotlib
    import numpy as np
    import pandas as pd
    import scipy.spatial

    def plot(ax: Any) -> None:
        ax.scatter([0], [0], color="tab:red", marker="x", label="a")
        ax.scatter([0], [0], c=[1])
        ax.plot([0], [0], "o")
        pd.DataFrame(np.eye(2)).plot.scatter(0, 1, ax=ax)
        ax.set(xlabel="", ylabel="")
        ax.legend().remove()

    def table() -> Any:
        return pd.DataFrame({"a": scipy.spatial.distance.pdist(np.eye(3)), "b": np.arange(3)})

    matplotlib.rcdefaults()
    canvas = Canvas()
    for calls in (Calls("plot", [[Axes()]] * 8), Calls("table", [[]] * 8)):
        for result in perform(calls, {"plot": plot, "table": table}, canvas):
            reply(result)
    canvas.empty_axes()
    # An unseeded default_rng() then follows `random`, so marks repeat from run to run.
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    return canvas


def use_thread_locks() -> None:
    """A worker is one process, with no shared memory. Thread pools ask for these all the same."""
    for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Event"):
        setattr(BaseContext, name, staticmethod(getattr(threading, name)))
        setattr(multiprocessing, name, getattr(threading, name))


def ignore_modes_and_times(scratch: Path) -> None:
    """No kernel rule allows these for one folder alone, and copying a file sets them in passing."""

    def outside_only(change: Callable[..., None]) -> Callable[..., None]:
        def changed(path: Any, *args: Any, **kwargs: Any) -> None:
            if not os.path.realpath(os.fsdecode(path)).startswith(f"{scratch}/"):
                change(path, *args, **kwargs)
            os.stat(path)  # noqa: PTH116 (a missing file must still raise)

        return changed

    os.chmod, os.utime = outside_only(os.chmod), outside_only(os.utime)


def become_worker(pipe: int, confinement: Confinement, scratch: Path, canvas: Canvas) -> NoReturn:
    try:
        os.setsid()
        os.dup2(1, 2)
        confinement.enter(keep=pipe)
        connection = Connection(pipe)
        connection.send_bytes(b"confined")
        serve(connection, scratch / WORKING_FOLDER, canvas)
    finally:
        os._exit(1)


def main() -> None:
    channel = socket.socket(fileno=int(sys.argv[1]))
    judge = Connection(os.dup(channel.fileno()))
    kind, course, scratch, limits = judge.recv()
    try:
        gc.disable()  # loading makes no garbage worth the search
        canvas = warm_up()
        confinement = Confinement(kind, course, scratch, limits)
        os.environ.clear()
        os.environ.update(HOME=str(scratch), TMPDIR=str(scratch), JOBLIB_MULTIPROCESSING="0")
        sys.dont_write_bytecode = True
        use_thread_locks()
        ignore_modes_and_times(scratch)
        sys.setrecursionlimit(3000)  # as in a notebook
        gc.freeze()
        gc.enable()
        while True:
            (pipe,) = recvfds(channel, 1)
            if (pid := os.fork()) == 0:
                become_worker(pipe, confinement, scratch, canvas)
            os.close(pipe)
            try:
                judge.send(pid)
                judge.recv()
            finally:
                os.kill(pid, signal.SIGKILL)
                usage = os.wait4(pid, 0)[2]
            judge.send(usage.ru_utime + usage.ru_stime)
    except (EOFError, ConnectionError):
        pass  # the judge is done, or dead
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main()
