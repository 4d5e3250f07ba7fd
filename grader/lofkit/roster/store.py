"""The JSON files that hold what a course knows of its class."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lofkit.errors import UserError
from lofkit.files import write_atomically
from lofkit.settings import check_format

T = TypeVar("T")


def load(path: Path, format: int, parse: Callable[[Any], T], remedy: str) -> T | None:
    """None if there is no such file. `remedy` says how to make a damaged one again."""
    if not path.exists():
        return None
    try:
        data = json.loads(path.read_bytes())
        check_format(data["format"], format, path)
        return parse(data)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(
            f"{path} is damaged. Restore it from a backup, or delete it and {remedy}."
        ) from None


def save(path: Path, format: int, **content: Any) -> None:
    write_atomically(path, json.dumps({"format": format, **content}, default=vars, indent=1))
