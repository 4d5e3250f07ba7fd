"""`lofkit gradescope`: an autograder zip that carries one lab, its suite and lofkit itself."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from lofkit.built import require_built
from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.gradescope.autograder import OUR_FAULT, not_graded
from lofkit.judge.grader import require_built_points
from lofkit.judge.suite import load_suite_for_author
from lofkit.lofcheck.exercise import Exercises
from lofkit.read.work import load_template
from lofkit.run.readable import folder_of
from lofkit.term.grades import read_maxima
from lofkit.text import number

SCRIPTS = ("setup.sh", "run_autograder")
PACKAGES = ("lofkit", "lofref")
MATERIAL = ("solutions", "suites")


def write_bundle(lab: Lab) -> str:
    require_built(lab)
    built = Exercises(lab.source / "lofcheck.json")
    with load_suite_for_author(lab.suite) as suite:
        require_built_points(lab, suite, built)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in bundle(lab):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    path = lab.course.root / "gradescope" / f"{lab.name}.zip"
    write_atomically(path, content.getvalue())

    template = load_template(lab.release)
    maxima = read_maxima(template)
    automatic = sum(maxima[step] for step in template.steps)
    written = ", ".join(f"{name} ({number(maxima[name])})" for name in template.questions)
    return (
        f"Wrote {path}\n"
        "It holds the solution, the suites and your seed: keep it from students.\n"
        f"Autograder points: {number(automatic)}. To mark by hand: {written or 'nothing'}."
    )


def bundle(lab: Lab) -> Iterator[tuple[str, bytes | str]]:
    for name in SCRIPTS:
        yield name, (resources.files("lofkit.gradescope") / "templates" / name).read_text("utf-8")
    yield "python-version", "{}.{}\n".format(*sys.version_info)
    yield "requirements.txt", requirements()
    yield "unfinished.json", json.dumps(not_graded(OUR_FAULT))
    course = lab.course
    # Every lab's release, so that another lab's notebook is recognized as such.
    folders = (course.suites, lab.source, lab.release.parent)
    course_files = [path for folder in folders for path in files_in(folder)]
    for path in (course.root / "lofkit.toml", lab.master, *course_files):
        yield f"course/{path.relative_to(course.root).as_posix()}", path.read_bytes()
    for package in PACKAGES:
        folder = folder_of(package)
        for path in files_in(folder):
            inner = path.relative_to(folder)
            if inner.parts[0] not in MATERIAL:
                yield f"packages/{package}/{inner.as_posix()}", path.read_bytes()
    for name in MATERIAL:  # the course brings its own, so these packages travel empty
        yield f"packages/lofkit/{name}/__init__.py", ""


def files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not path.name.startswith((".", "__pycache__")):
            yield from files_in(path) if path.is_dir() else [path]


def requirements() -> str:
    """The versions installed here, since hidden cases and marks may hang on them."""
    needs = metadata.requires("lofkit") or []
    return "".join(
        f"{pinned(need)}\n" for need in needs if not re.search("^nbgrader|extra ==", need)
    )


def pinned(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement)[0]
    try:
        return f"{name}=={metadata.version(name).partition('+')[0]}"
    except metadata.PackageNotFoundError:  # it is for Linux, and this is a Mac
        return requirement
