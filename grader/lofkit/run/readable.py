"""Which files a worker may read: Python and its libraries, without the kit or the course."""

import importlib.util
import mimetypes
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

SYSTEM_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", f"{sys.base_prefix}/lib")
# What libraries look up: fonts, time zones, file types, and how much machine there is.
SYSTEM_DATA = (
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/etc/ld.so.cache", "/dev/urandom"),
    *("/etc/localtime", "/etc/timezone", "/etc/os-release", *mimetypes.knownfiles),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"),
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
)
PROC_FILES = (
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status"),
)


def folder_of(package: str) -> Path:
    """Where a package lies, found without importing it."""
    spec = importlib.util.find_spec(package)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations))).resolve()


def library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    found = {Path(folder).resolve() for folder in folders} | {folder_of("numpy").parent}
    return sorted(folder for folder in found if folder.is_dir())


def readable_paths(course: Path) -> list[Path]:
    """Landlock only allows, so a folder with a secret inside is allowed entry by entry."""
    libraries = library_folders()
    system = {Path(folder).resolve() for folder in SYSTEM_LIBRARIES}
    secrets = [course, folder_of("lofref"), folder_of("lofkit")]
    for folder in libraries:
        secrets += [*folder.glob("lofref*"), *folder.glob("lofkit*"), *folder.glob("*-packages")]
    for folder in system:
        secrets += folder.glob("python*")  # another Python may hold another copy of the kit
    roots = [*libraries, *sorted(system), *map(Path, SYSTEM_DATA)]
    return [path for root in roots for path in without(root.resolve(), secrets)]


def without(path: Path, secrets: Sequence[Path]) -> Iterator[Path]:
    if not path.exists():
        return
    inside = [secret for secret in secrets if str(secret).startswith(f"{path}/")]
    if not inside:
        yield path
        return
    for child in path.iterdir():
        target = child.resolve() if child.is_symlink() else child
        is_secret = any(f"{target}/".startswith(f"{secret}/") for secret in inside)
        if not is_secret and not f"{path}/".startswith(f"{target}/"):
            yield from without(target, secrets)
