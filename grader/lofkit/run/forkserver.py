"""The judge's handle on the process that workers fork from.

It starts one worker at a time, in an empty scratch folder.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from multiprocessing.connection import Connection
from multiprocessing.reduction import sendfds
from pathlib import Path

from lofkit.settings import Limits

# What Python and the libraries need in order to load. The zygote then drops these too.
INHERITED = (
    *("HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
    *("OPENBLAS_L2_SIZE", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONPYCACHEPREFIX"),
)
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
FIXED = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg", "MALLOC_ARENA_MAX": "1"}
# A heap in huge pages is quicker to fork and to free, and large arrays then reuse its pages.
FIXED["GLIBC_TUNABLES"] = ":".join(
    f"glibc.malloc.{each}" for each in ("hugetlb=1", "top_pad=4194304", "mmap_threshold=4194304")
)
NOBODY = 65534
WORKING_FOLDER = "lab"  # inside the scratch folder, so that ../data exists too


class ForkServer:
    def __init__(self, confinement: str, course: Path, limits: Limits) -> None:
        self.confinement, self.limits = confinement, limits
        self.scratch = Path(tempfile.mkdtemp(prefix="lofkit-")).resolve()
        self.channel, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "lofkit.run.zygote", str(theirs.fileno())],
                env={k: os.environ[k] for k in INHERITED if k in os.environ} | ONE_THREAD | FIXED,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.zygote = Connection(os.dup(self.channel.fileno()))
        self.zygote.send((confinement, course, self.scratch, limits))

    def start_worker(self, files: Mapping[str, bytes]) -> tuple[int, socket.socket]:
        """A new worker's process id and pipe."""
        self.empty_scratch()
        folder = self.scratch / WORKING_FOLDER
        folder.mkdir()
        for name, content in files.items():
            with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        for path in self.scratch.rglob("*") if self.confinement == "user" else ():
            os.chown(path, NOBODY, NOBODY)
        ours, theirs = socket.socketpair()
        with theirs:
            sendfds(self.channel, [theirs.fileno()])
        return self.zygote.recv(), ours

    def end_worker(self) -> float:
        """Kill the worker, and return the CPU seconds that it used."""
        self.zygote.send(None)
        return float(self.zygote.recv())

    def empty_scratch(self) -> None:
        for entry in list(os.scandir(self.scratch)):
            try:
                shutil.rmtree(entry) if entry.is_dir(follow_symlinks=False) else Path(
                    entry
                ).unlink()
            except (OSError, RecursionError):  # these tools cope with any depth and any mode
                subprocess.run(["chmod", "-R", "u+rwx", entry.path], check=False)
                subprocess.run(["rm", "-rf", entry.path], check=True)

    def close(self) -> None:
        self.zygote.close()
        self.channel.close()
        self.process.wait()
