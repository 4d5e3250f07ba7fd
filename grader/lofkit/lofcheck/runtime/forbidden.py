"""Noticing calls of the library functions that a step may not use.

A call is known by the code that runs, so no alias hides it and no library need be imported.
"""

from __future__ import annotations

import contextlib
import inspect
import sys
import threading
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any


def runs_part_of(name: str, frame: FrameType) -> bool:
    """Whether the frame runs the function `name`, or a function of that class or module.

    Libraries move code among their private modules, so the middle of the name is not compared.
    """
    module, code, last = module_of(frame), frame.f_code, name.rpartition(".")[2]
    if f"{module}.".startswith(f"{name}."):
        return True
    if module.partition(".")[0] != name.partition(".")[0]:
        return False
    if code.co_argcount and code.co_varnames[0] == "self":
        classes = type(frame.f_locals.get("self")).__mro__
        return last in (code.co_name, *(each.__name__ for each in classes))
    return code.co_name == last


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def compiled_routine(name: str) -> Any:
    """The built-in function or method of this name, whose calls make no frame."""
    package, *path = name.split(".") if "." in name else ["builtins", name]
    found = sys.modules.get(package)
    for part in path:
        found = inspect.getattr_static(found, part, None)
    return found if inspect.isbuiltin(found) or inspect.ismethoddescriptor(found) else None


@contextlib.contextmanager
def watch_calls(forbid: Sequence[str], own: dict[str, Any]) -> Iterator[list[str]]:
    """A list that gains each name in `forbid` that is called. `own` are the student's globals."""
    used: list[str] = []
    if not forbid:
        yield used
        return
    packages = tuple({name.partition(".")[0] for name in forbid})
    routines = {each.__qualname__: name for name in forbid if (each := compiled_routine(name))}
    top = sys._getframe(2)

    def is_importing(frame: FrameType | None) -> bool:
        """What a library calls while it loads is none of the student's doing."""
        while frame and frame is not top:
            if module_of(frame).endswith("importlib._bootstrap"):
                return True
            frame = frame.f_back
        return False

    def on_python_call(frame: FrameType, event: str, argument: Any) -> None:
        if module_of(frame).startswith(packages) and frame.f_globals is not own and not used:
            names = [name for name in forbid if runs_part_of(name, frame)]
            used.extend(names if names and not is_importing(frame) else ())

    def on_compiled_call(frame: FrameType, event: str, routine: Any) -> None:
        # Every library calls built-ins, so only the student's own calls count.
        if event == "c_call" and frame.f_globals is own and routine.__qualname__ in routines:
            used.append(routines[routine.__qualname__])

    tracer, profiler = sys.gettrace(), sys.getprofile()
    threading.settrace(on_python_call)
    sys.settrace(on_python_call)
    if routines:
        threading.setprofile(on_compiled_call)
        sys.setprofile(on_compiled_call)
    try:
        yield used
    finally:
        sys.settrace(tracer)
        threading.settrace(tracer)
        if routines:
            sys.setprofile(profiler)
            threading.setprofile(profiler)
