"""The process that runs a student's code. It gets inputs, and returns plain data."""

import builtins
import json
import linecache
import marshal
import os
import pickle
import random
import sys
import types
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.encoding import encode
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.errors import describe_error
from lofkit.lofcheck.runtime.output import Silence
from lofkit.lofcheck.runtime.perform import perform
from lofkit.lofcheck.values import Opaque
from lofkit.read.work import Statement
from lofkit.run.watch import Watch


@dataclass(frozen=True)
class Load:
    """A request to run statements, after which `steps` name the last function given to each."""

    statements: list[Statement]
    steps: tuple[str, ...]


class Inert(types.ModuleType):
    """Stands for lofcheck and for IPython's shell: every method does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        return ("check", "hint", "summary") if name == "__all__" else nothing


def nothing(*args: Any, **kwargs: Any) -> None:
    pass


def unread_print(*values: Any, file: Any = None, **options: Any) -> None:
    """Spare the time of formatting what nobody will read."""
    if not isinstance(file or sys.stdout, Silence):
        print(*values, file=file, **options)


def notebook_namespace() -> dict[str, Any]:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    sys.modules["lofcheck"] = Inert("lofcheck")
    sys.stdout = sys.stderr = Silence()
    extras = {"display": nothing, "get_ipython": lambda: Inert("shell"), "print": unread_print}
    vars(main)["__builtins__"] = vars(builtins) | extras
    return vars(main)


def load(request: Load, namespace: dict[str, Any], scratch: Path) -> Iterator[Any]:
    functions: dict[str, Any] = {}
    for statement in request.statements:
        name = statement.filename
        linecache.cache[name] = (0, None, statement.source.splitlines(keepends=True), name)
        os.chdir(scratch)
        outcome = None
        try:
            with warnings.catch_warnings(action="ignore"):
                exec(marshal.loads(statement.code), namespace)
        except BaseException as error:
            outcome = describe_error(error, namespace)
        functions |= {
            step: namespace[step] for step in request.steps if callable(namespace.get(step))
        }
        yield outcome
    # A trial such as `densities = densities(d, n)` must not cost the step.
    namespace.update(functions)


def reply(result: Any, seen: set[str]) -> bytes:
    try:
        return json.dumps([encode(result), sorted(seen)]).encode()
    except (MemoryError, RecursionError):
        return reply(Opaque("too large to send"), seen)


def serve(connection: Connection, scratch: Path, canvas: Canvas) -> None:
    """Answer each statement and each call with one reply, until the judge hangs up."""
    namespace = notebook_namespace()
    sys.path.append(str(scratch))
    watch = Watch(scratch)
    while True:
        request: Load | Calls = pickle.loads(connection.recv_bytes())
        os.chdir(scratch)
        random.seed(0)
        np.random.seed(0)
        if isinstance(request, Load):
            results = load(request, namespace, scratch)
        else:
            results = perform(request, namespace, canvas)
        for result in results:
            connection.send_bytes(reply(result, watch.seen))
