"""An exception as plain data."""

from __future__ import annotations

import itertools
import linecache
import traceback
from typing import Any

from ..values import Raised
from .stand_ins import StandIn


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """Name an exception and the student's last line that led to it, short of an earlier step."""
    frames = itertools.takewhile(
        lambda entry: entry[0].f_code is not StandIn.__call__.__code__,
        traceback.walk_tb(error.__traceback__),
    )
    own = [
        (frame.f_code.co_filename, line) for frame, line in frames if frame.f_globals is namespace
    ]
    code = linecache.getline(*own[-1]).strip() if own else ""
    kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return Raised(kind.__name__, str(error)[:300], code[:200])
