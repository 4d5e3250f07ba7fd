"""The kernel's restraints on a worker: resource limits, Landlock and seccomp."""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import sys
from pathlib import Path
from typing import Any

import psutil

from lofkit.run.forkserver import NOBODY
from lofkit.run.readable import PROC_FILES, library_folders, readable_paths
from lofkit.settings import Limits

MAX_OPEN_FILES = 64
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1

# Every other system call fails: sockets, signals, new processes, links, modes, mounts...
HARMLESS_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    mmap munmap mremap mprotect madvise brk futex rseq set_robust_list membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    poll ppoll select pselect6 nanosleep clock_nanosleep sched_yield sched_getaffinity getcpu
    clock_gettime clock_getres gettimeofday time times getrusage getrandom uname sysinfo getrlimit
    pipe pipe2 sendfile umask setitimer getitimer alarm statfs fstatfs
    getpid gettid getppid getuid geteuid getgid getegid exit exit_group
""".split()  # noqa: SIM905


def file_rules(course: Path, scratch: Path) -> Any:
    from landlockpy import AccessFS, Ruleset

    read, write = AccessFS.READ_FILE, AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    change = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    rules = Ruleset()
    for path in readable_paths(course):
        with contextlib.suppress(PermissionError):
            rules.allow_path(path, read | AccessFS.READ_DIR if path.is_dir() else read)
    for folder in library_folders():
        rules.allow_path(folder, AccessFS.READ_DIR)  # an import lists the folder
    rules.allow_path(os.devnull, read | write)
    rules.allow_path(scratch, read | write | change | AccessFS.READ_DIR | AccessFS.REFER)
    rules.allow_path("/proc", read)  # until `narrow_proc`
    return rules


def narrow_proc(beside_proc: list[str]) -> None:
    """Add a second, small layer of rules, since a worker's own /proc files exist only now."""
    import fcntl

    from landlockpy import AccessFS, AccessNet, Ruleset

    handled = AccessFS.READ_FILE | AccessFS.REFER
    with Ruleset(handled_fs=handled, handled_net=AccessNet.NONE) as rules:
        for folder in beside_proc:
            rules.allow_path(folder, handled)
        for path in PROC_FILES:
            with contextlib.suppress(OSError):
                # A rule names an inode, which /proc keeps only while the file is open.
                held = os.open(path, os.O_PATH)
                fcntl.fcntl(held, fcntl.F_DUPFD, MAX_OPEN_FILES)
                os.close(held)
                rules.allow_path(path, AccessFS.READ_FILE)
        rules.restrict()


def call_filter() -> Any:
    import fcntl
    import termios

    from seccompy import Action, ArgCmp, CmpOp, Filter

    def bits(index: int, mask: int, value: int) -> list[ArgCmp]:
        return [ArgCmp(index, CmpOp.MASKED_EQ, value, mask)]

    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name in HARMLESS_CALLS:
        with contextlib.suppress(ValueError):  # Arm lacks the oldest calls
            calls.allow(name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    calls.allow("openat", args=bits(2, os.O_TRUNC, 0))
    calls.allow("openat", args=bits(2, os.O_ACCMODE, os.O_WRONLY))
    calls.allow("openat", args=bits(2, os.O_ACCMODE, os.O_RDWR))
    calls.allow("clone", args=bits(0, CLONE_THREAD, CLONE_THREAD))
    calls.errno("clone3", errno.ENOSYS)  # its flags cannot be seen; the C library then uses clone
    calls.errno("listxattr", errno.ENOTSUP)  # which copying a file takes in its stride
    calls.allow("prlimit64", args={0: 0, 2: 0})  # to read its own limits
    locks = fcntl.F_GETLK, fcntl.F_SETLK  # for SQLite
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC, *locks):
        calls.allow("fcntl", args={1: command})
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        calls.allow("ioctl", args={1: request})
    assert calls.program  # compiled here, once for all workers
    return calls


class Confinement:
    """Prepared once in the zygote, and entered by each worker."""

    def __init__(self, kind: str, course: Path, scratch: Path, limits: Limits) -> None:
        self.kind, self.rules, self.filter = kind, None, None
        if kind == "kernel":
            self.rules, self.filter = file_rules(course, scratch), call_filter()
            top = (entry for entry in os.scandir("/") if entry.is_dir(follow_symlinks=False))
            self.beside_proc = [entry.path for entry in top if entry.name != "proc"]
        elif kind == "user":
            import seccompy

            os.chown(scratch, NOBODY, NOBODY)
            with contextlib.suppress(OSError):
                self.filter = call_filter() if seccompy.supported() else None
        self.limits = {
            resource.RLIMIT_FSIZE: limits.file_mb * 2**20,
            resource.RLIMIT_CPU: limits.total_cpu_seconds + 5,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform == "linux":
            self.prctl = ctypes.CDLL(None).prctl
            mapped = psutil.Process().memory_info().vms
            self.limits[resource.RLIMIT_AS] = mapped + limits.memory_mb * 2**20
        if kind == "user" and not self.filter:
            self.limits[resource.RLIMIT_NPROC] = 0

    def enter(self, keep: int) -> None:
        """Confine this process for good, and close every descriptor above 2 but `keep`."""
        if self.kind == "user":
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        if sys.platform == "linux":
            self.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if self.rules:
            self.rules.restrict()
            self.rules.close()
        os.closerange(3, keep)
        os.closerange(keep + 1, 1024)
        if self.rules:
            narrow_proc(self.beside_proc)
        for kind, wanted in self.limits.items():
            hard = resource.getrlimit(kind)[1]
            limit = int(wanted) if hard == resource.RLIM_INFINITY else min(int(wanted), hard)
            resource.setrlimit(kind, (limit, limit))
        if self.filter:
            self.filter.load()
