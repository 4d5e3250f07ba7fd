"""Making a course folder."""

import json
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.run.readable import folder_of
from lofkit.settings import settings_text

GRADER = "lofkit.nbgrader_plugin.Grader"
NBGRADER_CONFIG = f'''"""nbgrader's settings for this course. lofkit's own are in lofkit.toml."""

from pathlib import Path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "lof"

# For a class on one machine, use a folder that every student can read and write.
c.Exchange.root = str(root / "exchange")

# This plugs the grader in. nbgrader_config.json repeats it, because nbgrader passes over a
# settings file that has an error, and would then run students' notebooks unconfined.
c.Autograde.exporter_class = "{GRADER}"
c.ExportApp.plugin_class = "lofkit.term.stock_export.Export"
'''


def lay_out(root: Path, solutions: Path, suites: Path, labs: Sequence[str] = ()) -> Course:
    """Copy the labs into `root` and give it settings with a new seed. Nothing is built yet."""
    known = sorted(path.stem for path in solutions.glob("[!_.]*.py"))
    if unknown := set(labs) - set(known):
        raise UserError(f"There is no lab {min(unknown)!r}. The labs are {', '.join(known)}.")
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise UserError(f"{root} is not empty. Name a new or empty folder.")
    root.mkdir(parents=True, exist_ok=True)
    root.chmod(0o700)  # it holds the solutions, the seed and the marks
    dropped = [
        name
        for lab in known
        if labs and lab not in labs
        for name in (lab, f"{lab}.*", f"{lab}-*", f"*_{lab}.py")
    ]
    unwanted = ("__pycache__", ".*", "extras", *dropped)
    ignore = shutil.ignore_patterns(*unwanted, "__init__.py")
    shutil.copytree(solutions, root / "solutions", ignore=ignore, copy_function=shutil.copyfile)
    ignore = shutil.ignore_patterns(*unwanted)
    shutil.copytree(suites, root / "suites", ignore=ignore, copy_function=shutil.copyfile)
    (root / "exchange").mkdir()
    (root / "exchange").chmod(0o777)
    (root / "nbgrader_config.py").write_text(NBGRADER_CONFIG)
    (root / "nbgrader_config.json").write_text(
        json.dumps({"Autograde": {"exporter_class": GRADER}})
    )
    (root / "lofkit.toml").write_text(settings_text(secrets.token_hex(16)))
    return Course.open(root)


def init(root: Path, labs: Sequence[str] = ()) -> Course:
    course = lay_out(root, folder_of("lofkit.solutions"), folder_of("lofkit.suites"), labs)
    from lofkit.author.build import build

    for lab in course.labs():
        build(lab)
    return course


def use_confinement(course: Course, kind: str) -> Course:
    path = course.root / "lofkit.toml"
    old = f'confinement = "{course.settings.confinement}"'
    path.write_text(path.read_text().replace(old, f'confinement = "{kind}"'))
    return Course.open(course.root)
