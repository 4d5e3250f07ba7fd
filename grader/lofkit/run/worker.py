"""The process that runs a student's code. It gets inputs, and returns plain data."""

import builtins
import contextlib
import functools
import json
import linecache
import marshal
import os
import pickle
import random
import sys
import tracemalloc
import types
import warnings
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from lofkit.lofcheck import COMMANDS
from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.encoding import encode
from lofkit.lofcheck.personal import data_for
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.errors import describe_error
from lofkit.lofcheck.runtime.output import Silence
from lofkit.lofcheck.runtime.perform import perform
from lofkit.lofcheck.values import Opaque
from lofkit.run.requests import Import, Load, Request


class NoKit:
    """An import finder that hides the reference and the suites, even without confinement."""

    def find_spec(self, name: str, *_: Any) -> None:
        if name.partition(".")[0] in ("lofref", "lofkit"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


class Inert(types.ModuleType):
    """Stands for lofcheck and for IPython's shell: every method does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        return COMMANDS if name == "__all__" else nothing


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
    vars(builtins).update(display=nothing, get_ipython=lambda: Inert("shell"))
    vars(main)["__builtins__"] = vars(builtins) | {"print": unread_print}
    return vars(main)


def import_all(request: Import) -> Iterator[None]:
    for name in request.modules:
        with contextlib.suppress(BaseException), warnings.catch_warnings(action="ignore"):
            __import__(name)
    yield None


def load(request: Load, namespace: dict[str, Any], folder: Path) -> Iterator[Any]:
    functions: dict[str, Any] = {}
    vars(sys.modules["lofcheck"])["my_data"] = functools.partial(data_for, request.personal)
    for name, source, code in request.statements:
        linecache.cache[name] = (0, None, source.splitlines(keepends=True), name)
        outcome = None
        try:
            os.chdir(folder)
            with warnings.catch_warnings(action="ignore"):
                if awaited := eval(marshal.loads(code), namespace):  # a top-level `await`
                    list(awaited.__await__())
        except BaseException as error:
            outcome = describe_error(error, namespace)
        functions |= {
            step: namespace[step] for step in request.steps if callable(namespace.get(step))
        }
        yield outcome
    # A trial such as `densities = densities(d, n)` must not cost the step.
    namespace.update(functions)
    tracemalloc.stop()  # what it has seen would count against a step's memory limit


def reply(result: Any) -> bytes:
    try:
        return json.dumps(encode(result)).encode()
    except (MemoryError, RecursionError):
        return reply(Opaque("too large to send"))


def serve(connection: Connection, folder: Path, canvas: Canvas) -> None:
    """Answer each statement and each call with one reply, until the judge hangs up."""
    namespace = notebook_namespace()
    sys.path.insert(0, str(folder))
    sys.meta_path.insert(0, NoKit())
    while True:
        request: Request = pickle.loads(connection.recv_bytes())
        os.chdir(folder)
        random.seed(0)
        np.random.seed(0)
        results: Iterator[Any]
        match request:
            case Import():
                results = import_all(request)
            case Load():
                results = load(request, namespace, folder)
            case Calls():
                results = perform(request, namespace, canvas)
        for result in results:
            connection.send_bytes(reply(result))
