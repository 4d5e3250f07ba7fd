"""nbgrader's configuration of a course, read as nbgrader reads it, but without importing it."""

import contextlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, JSONFileConfigLoader, PyFileConfigLoader

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.files import write_atomically

LOG = logging.getLogger(__name__)  # or each loader leaves a line in Formgrader's reports
SQLITE = "sqlite:///"
GRADER = "lofkit.nbgrader_plugin.Grader"
# Every nbgrader command, and Formgrader, imports the class that this setting names.
HOOK = {"ExchangeFactory": {"exchange": "lofkit.nbgrader_plugin.Exchange"}}
CONFIG_TEXT = f'''"""nbgrader's settings for this course. lofkit's own are in lofkit.toml."""

import sys
from pathlib import Path

from lofkit.nbgrader_settings import shared_config

if "nbgrader" in sys.modules:
    import lofkit.nbgrader_plugin  # noqa: F401

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent
shared = shared_config(root)  # from ~/.jupyter and /etc/jupyter, as on a JupyterHub

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = shared.CourseDirectory.get("course_id", "lof")

# For a class on one machine, use a folder that every student can read and write.
c.Exchange.root = shared.Exchange.get("root", str(root / "exchange"))

# This plugs the grader in. nbgrader_config.json repeats it, because nbgrader passes over a
# settings file that has an error, and would then run students' notebooks unconfined.
c.Autograde.exporter_class = "{GRADER}"
c.ExportApp.plugin_class = "lofkit.term.stock_export.Export"
'''


def write_nbgrader_config(root: Path) -> None:
    (root / "nbgrader_config.py").write_text(CONFIG_TEXT)
    plug_in(root)


def plug_in(root: Path) -> None:
    """Add to nbgrader_config.json what it lacks of ours, as that of an older course does."""
    path = root / "nbgrader_config.json"
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    ours = {"Autograde": {"exporter_class": GRADER}, **HOOK}
    merged = stored | {name: values | stored.get(name, {}) for name, values in ours.items()}
    if merged != stored:
        with contextlib.suppress(OSError):  # an archived course may be read-only
            write_atomically(path, json.dumps(merged))


def read_config(name: str, folders: Sequence[Path]) -> Config:
    """The first folder has the last word. nbgrader would pass over a file with an error."""
    config = Config()
    for folder in reversed(folders):
        for suffix, loader in ((".py", PyFileConfigLoader), (".json", JSONFileConfigLoader)):
            if (path := folder / f"{name}{suffix}").is_file():
                try:
                    config.merge(loader(path.name, str(folder), log=LOG).load_config())
                except UserError:
                    raise
                except Exception as error:
                    raise UserError(f"{path} fails: {error}. Fix it.") from None
    return config


def shared_config(root: Path) -> Config:
    """What the user and the system set for all courses."""
    folders = [path for path in map(Path, jupyter_config_path()) if path.resolve() != root]
    config = read_config("jupyter_config", folders)
    config.merge(read_config("nbgrader_config", folders))
    return config


def nbgrader_config(course: Course) -> Config:
    config = shared_config(course.root)
    config.merge(read_config("nbgrader_config", [course.root]))
    return config


def database_url(course: Course, config: Config) -> str:
    url: str = config.CourseDirectory.get("db_url") or f"{SQLITE}gradebook.db"
    is_relative = url.startswith(SQLITE) and not url.startswith(f"{SQLITE}/")
    return f"{SQLITE}{course.root}/{url.removeprefix(SQLITE)}" if is_relative else url


def database_file(url: str) -> Path | None:
    """None for a database server. nbgrader puts a course's path into the URL without quoting it."""
    if not url.startswith(SQLITE):
        return None
    path = Path(url.removeprefix(SQLITE))
    if (path.parent / "lofkit.toml").is_file():
        return path.with_name(path.name.partition("?")[0])
    return Path(unquote(str(path).partition("?")[0]))
