"""What nbgrader needs before it is trusted with a course: any path, and a gradebook that lasts."""

import functools
import glob
import itertools
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from nbgrader import api
from nbgrader.apps import api as formgrader_api
from nbgrader.converters import base as converters
from nbgrader.exchange.default import collect, exchange, release_feedback
from nbgrader.exchange.default import list as listing
from sqlalchemy import event, inspect, make_url

from lofkit.nbgrader_settings import database_file
from lofkit.record.backup import back_up, backup_of, is_backed_up, restore_if_lost

BY_HAND = {"manual_score", "extra_credit", "manual_comment", "flagged", "duedate", "extension"}


def wrap(owner: type, name: str, wrapper: Callable[..., Any]) -> None:
    """Route a method through `wrapper`, which gets the original as its first argument."""
    stock = getattr(owner, name)

    @functools.wraps(stock)
    def method(*arguments: Any, **options: Any) -> Any:
        return wrapper(stock, *arguments, **options)

    setattr(owner, name, method)


def glob_in_course(pattern: str) -> list[str]:
    """nbgrader takes the brackets in a course's own path for wildcards."""
    for folder in Path(pattern).parents:
        if (folder / "lofkit.toml").is_file() and pattern.startswith(str(folder)):
            pattern = glob.escape(str(folder)) + pattern.removeprefix(str(folder))
            break
    return glob.glob(pattern)  # noqa: PTH207


def open_safely(stock: Any, gradebook: Any, db_url: str, *arguments: Any, **options: Any) -> None:
    if (path := database_file(str(db_url))) is None:
        stock(gradebook, db_url, *arguments, **options)
        return
    if backup_of(path).exists() and not is_backed_up(path) and not restore_if_lost(path):
        back_up(path)
    query = Path(str(db_url)).name.partition("?")[2]
    stock(gradebook, make_url(f"sqlite://?{query}").set(database=str(path)), *arguments, **options)
    if backup_of(path).exists():
        back_up_entries(gradebook.db, path)


def back_up_entries(sessions: Any, path: Path) -> None:
    """Copy the gradebook after each commit of something typed by hand, as in Formgrader."""

    def notice(session: Any, *_: Any) -> None:
        columns = itertools.chain.from_iterable(inspect(row).attrs for row in session.dirty)
        if any(column.key in BY_HAND and column.history.has_changes() for column in columns):
            session.info["by hand"] = True

    def copy(session: Any) -> None:
        if session.info.pop("by hand", False):
            back_up(path)

    event.listen(sessions, "before_flush", notice)
    event.listen(sessions, "after_commit", copy)


@functools.cache
def apply_fixes() -> None:
    for module in (formgrader_api, converters, collect, exchange, listing, release_feedback):
        module.glob = SimpleNamespace(glob=glob_in_course)
    wrap(api.Gradebook, "__init__", open_safely)
