"""Refuse at once what cannot fit in memory, rather than after minutes of filling it."""

from contextlib import suppress
from pathlib import Path

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def require_memory(needed: float, what: str, remedy: str) -> None:
    """Raise a `MemoryError` if there is no room for `needed` more bytes."""
    if needed > 1e8 and needed > (free := free_memory()):
        raise MemoryError(
            f"{what} would take about {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free; {remedy}"
        )


def free_memory() -> int:
    """The bytes that the machine, the container and `ulimit -v` all leave to this process."""
    import psutil

    process = psutil.Process()
    used, limits = process.memory_info(), [psutil.virtual_memory().available]
    with suppress(OSError, ValueError):  # no container, or "max"
        limits.append(int(_CONTAINER_LIMIT.read_text()) - used.rss)
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(limit - used.vms)
    return max(min(limits), 0)
