"""Whether this system can confine students' code, and what to do if it cannot."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from lofkit.errors import UserError

PROTECTIONS = {
    "kernel": "Landlock, seccomp and resource limits",
    "user": "the user nobody, file modes and resource limits",
    "none": "time and size limits only. The code ran with all your rights",
}
USE_THE_CONTAINER = """Use the container (docs/container.md). Build it once, in a clone of lofkit:
    docker build -t localhost/lofkit -f Containerfile .
Then run each command like this, in the course's folder:
    docker run --rm -it -v "${PWD}:/private/course" localhost/lofkit grade lab1"""
WAYS_FORWARD = (
    f"{USE_THE_CONTAINER}\nOn Windows, WSL2 works too. Or, if you trust every submission with all "
    'your files, set confinement = "none" in lofkit.toml.'
)


def try_restrictions() -> None:
    import landlockpy
    import seccompy

    with landlockpy.Ruleset() as rules:
        rules.allow_path("/", landlockpy.AccessFS.READ_FILE)
        rules.restrict()
    seccompy.Filter(default=seccompy.Action.ALLOW).load()


def kernel_can_confine() -> bool:
    """A kernel may lack or block any one of the calls, so make them all, in a thread that ends."""
    if sys.platform != "linux":
        return False
    import landlockpy
    import seccompy

    try:  # outside the thread, since these load what they need
        if not (landlockpy.supported() and seccompy.supported()):
            return False
        with ThreadPoolExecutor(1) as thread:
            thread.submit(try_restrictions).result()
    except OSError:
        return False
    return True


def best_confinement() -> str:
    """For running the kit's own code, which needs no protection to be safe."""
    return "kernel" if kernel_can_confine() else "none"


def with_fallback(confinement: str) -> str:
    """The container, whose file modes are made for it, allows "user" in place of "kernel"."""
    may_fall_back = os.environ.get("LOFKIT_FALLBACK") == "user" and os.geteuid() == 0
    if confinement == "kernel" and may_fall_back and not kernel_can_confine():
        return "user"
    return confinement


def require_support(confinement: str) -> None:
    if confinement == "kernel" and not kernel_can_confine():
        raise UserError(
            "This system cannot confine students' code: that takes Linux with Landlock and "
            f"seccomp. {WAYS_FORWARD}"
        )
    if confinement == "user" and os.geteuid() != 0:
        raise UserError('confinement = "user" needs root. Set it to "kernel" in lofkit.toml.')
