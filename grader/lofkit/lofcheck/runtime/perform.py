"""Calling a student's function."""

from __future__ import annotations

import contextlib
import copy
import inspect
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..calls import Answers, Caller, Calls
from ..encoding import encode
from ..values import FORBIDDEN_CALL, Axes, Raised, plain
from .canvas import Canvas
from .errors import describe_error
from .forbidden import watch_calls
from .output import quiet

UNDEFINED = Raised("NotImplementedError", "not defined")


def perform(calls: Calls, namespace: dict[str, Any], canvas: Canvas) -> Iterator[Any]:
    """Yield each call's result as plain data."""
    function = namespace.get(calls.name)
    own = {name: namespace.get(name) for name in calls.stand_ins}
    namespace.update({name: stand_in(own[name], calls.stand_ins[name]) for name in own})

    def result_of(arguments: Sequence[Any]) -> Any:
        if not callable(function):
            return UNDEFINED
        own_globals = getattr(function, "__globals__", namespace)
        with watch_calls(calls.forbid, own_globals) as used:
            try:
                with memory_limit(calls.memory_mb):
                    result = invoke(function, list(map(fresh, arguments)), canvas)
            except (Exception, SystemExit) as error:
                result = describe_error(error, own_globals)
        return Raised(FORBIDDEN_CALL, used[0]) if used else result

    try:
        with quiet():
            yield from map(result_of, calls.arguments)
    finally:
        namespace.update(own)


def local_caller(namespace: dict[str, Any], canvas: Canvas) -> Caller:
    """Calls in this process: on a student's own computer, or of the course's own code."""
    return lambda calls: list(perform(calls, namespace, canvas))


def invoke(function: Any, arguments: list[Any], canvas: Canvas) -> Any:
    for position, argument in enumerate(arguments):
        if isinstance(argument, Axes):
            return canvas.draw(function, arguments, position)
    return plain(function(*arguments))


def stand_in(own: Any, answers: Answers) -> Callable[..., Any]:
    """Replace an earlier step, so that its mistake is not charged again."""

    def answer(*args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        if kwargs:
            with contextlib.suppress(TypeError, ValueError):
                given = list(inspect.signature(own).bind(*args, **kwargs).args)
        given = list(map(plain, given))
        for arguments, result in answers:
            if len(given) == len(arguments) and all(map(same_argument, given, arguments)):
                return fresh(result)
        return own(*args, **kwargs)

    return answer


def same_argument(given: Any, known: Any) -> bool:
    known = plain(known)
    if not isinstance(known, np.ndarray):
        return bool(encode(given) == encode(known))
    if not isinstance(given, np.ndarray) or given.shape != known.shape:
        return False
    return bool((given == known).all() or np.allclose(given, known, rtol=1e-9, atol=0))


def fresh(value: Any) -> Any:
    """A copy that the student's code may change."""
    return value.copy() if type(value) is np.ndarray else copy.deepcopy(value)


@contextlib.contextmanager
def memory_limit(megabytes: float | None) -> Iterator[None]:
    if megabytes is None:
        yield
        return
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    if peak > megabytes:
        raise MemoryError(f"it held {peak:.0f} MB at once, and the limit is {megabytes:g} MB")
