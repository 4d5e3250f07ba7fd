"""How lofkit's own processes start."""

import os
import sys


def skip_slow_imports() -> None:
    """nbformat loads jsonschema, which spends a second on an optional grammar that we never use."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def restart_in_utf8() -> None:
    """Students' names become file names, which must mean the same under any locale."""
    if sys.getfilesystemencoding() != "utf-8":
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-Xutf8", *sys.orig_argv[1:]])
