"""What a passed check leaves in the notebook's output: the code that passed, and on what.

If that code then fails a public case in grading, an instructor looks. A stamp earns no mark.
"""

from __future__ import annotations

import base64
import inspect
import json
import platform
import sys
from typing import Any

STAMP_PATTERN = r"<!--lofcheck:([\w+/=]+)-->"
LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib", "sklearn")


def stamp(step: str, function: Any) -> str:
    """An HTML comment, since every editor saves a cell's HTML as it is."""
    try:
        code = inspect.getsource(function)
    except Exception:  # it has no source that Python can find
        code = ""
    loaded = [name for name in LIBRARIES if name in sys.modules]
    versions = {name: str(getattr(sys.modules[name], "__version__", "")) for name in loaded}
    record = [step, code, {"Python": platform.python_version(), **versions}]
    return f"<!--lofcheck:{base64.b64encode(json.dumps(record).encode()).decode()}-->"
