"""The versions of Python and the libraries that students' code is graded on."""

import functools
import platform
from importlib import metadata

DISTRIBUTIONS = {
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "matplotlib": "matplotlib",
    "sklearn": "scikit-learn",
}


@functools.cache
def installed_versions() -> dict[str, str]:
    """By the name under which each is imported."""
    libraries = {module: metadata.version(name) for module, name in DISTRIBUTIONS.items()}
    return {"Python": platform.python_version(), **libraries}


def describe(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def versions_text() -> str:
    """The requirements.txt of a released lab."""
    versions = installed_versions()
    pins = "".join(f"{name}=={versions[module]}\n" for module, name in DISTRIBUTIONS.items())
    return (
        f"# This lab is graded on Python {versions['Python']}, with the versions below.\n"
        "# Others will mostly do. To get just these: pip install -r requirements.txt\n"
    ) + pins
