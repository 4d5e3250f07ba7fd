"""An exception as plain data."""

from __future__ import annotations

import linecache
import traceback
from typing import Any

from ..values import Raised


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """Name an exception and the last line of the student's own that led to it."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [
        (frame.f_code.co_filename, line) for frame, line in frames if frame.f_globals is namespace
    ]
    code = linecache.getline(*own[-1]).strip() if own else ""
    kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return Raised(kind.__name__, str(error)[:300], code[:200])
