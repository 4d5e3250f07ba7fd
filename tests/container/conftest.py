"""The image, run by podman on three kinds of kernel.

LOFKIT_IMAGE names an image that is built already, and LOFKIT_BASE another base to build on.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEFAULT_PROFILE = Path("/usr/share/containers/seccomp.json")


@pytest.fixture(scope="session")
def image():
    for program in ("podman", "runsc"):
        assert shutil.which(program), "These tests need root, and: apt-get install podman runsc"
    if built := os.environ.get("LOFKIT_IMAGE"):
        return built
    base = [f"--build-arg=BASE={name}" for name in [os.environ.get("LOFKIT_BASE")] if name]
    command = ["podman", "build", "--network=host", *base, "-t", "localhost/lofkit-test", ROOT]
    subprocess.run(command, check=True)
    return "localhost/lofkit-test"


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    """`podman run` with Landlock, with Landlock refused as by older profiles, and under gVisor."""
    profile = json.loads(DEFAULT_PROFILE.read_text()) | {
        "defaultErrnoRet": 1,
        "defaultErrno": "EPERM",
    }
    for rule in profile["syscalls"]:
        rule["names"] = [name for name in rule["names"] if not name.startswith("landlock")]
    older = tmp_path_factory.mktemp("profile") / "seccomp.json"
    older.write_text(json.dumps(profile))
    return {
        "landlock": ["podman", "run", "--rm"],
        "blocked": ["podman", "run", "--rm", f"--security-opt=seccomp={older}"],
        "gvisor": ["podman", "--runtime=runsc", "--runtime-flag=network=none", "run", "--rm"],
    }


@pytest.fixture(scope="session")
def container(image, engines):
    def container(folder, *arguments, kernel="landlock", at="/private/course", options=(), code=0):
        command = [*engines[kernel], *options, "-v", f"{folder}:{at}", image, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return container
