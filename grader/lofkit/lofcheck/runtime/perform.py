"""Calling a student's function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ..calls import Caller, Calls
from ..values import FORBIDDEN_CALL, NAME_TAKEN, Raised, Stopped, plain
from .canvas import Canvas
from .errors import describe_error
from .experiments import Experiments
from .forbidden import watch_calls
from .inspection import inspect_call
from .limits import TimeIsUp, memory_limit, time_limit
from .output import quiet
from .stand_ins import StandIn, fresh, rebound

UNDEFINED = Raised("NotImplementedError", "not defined")


def perform(calls: Calls, namespace: dict[str, Any], canvas: Canvas) -> Iterator[Any]:
    """Yield each call's result as plain data."""
    function = namespace.get(calls.name)
    home = getattr(function, "__globals__", namespace)
    stand_ins = {
        name: StandIn(home.get(name, namespace.get(name)), answers)
        for name, answers in calls.stand_ins.items()
    }

    def call(arguments: Sequence[Any]) -> Any:
        with watch_calls(calls.forbid, home) as used:
            try:
                with memory_limit(calls.memory_mb):
                    result = plain(canvas.call(function, list(map(fresh, arguments))))
            except (Exception, SystemExit) as error:
                result = describe_error(error, home)
        return Raised(FORBIDDEN_CALL, used[0]) if used else result

    with quiet(), rebound(namespace, stand_ins), rebound(home, stand_ins):
        experiments = Experiments(function, calls.edits) if calls.edits else None
        for arguments in calls.arguments:
            if not callable(function):
                yield UNDEFINED if function is None else Raised(NAME_TAKEN, calls.name)
            elif calls.inspect:
                yield inspect_call(function, arguments, stand_ins, canvas)
            elif experiments:
                yield experiments.run(partial(call, arguments))
            else:
                yield call(arguments)


def local_caller(namespace: dict[str, Any], canvas: Canvas, seconds: float | None = None) -> Caller:
    """Calls in this process: on a student's own computer, or of the course's own code.

    Like the grader's sandbox, it ends with a `Stopped` when a call exceeds a limit.
    """

    def caller(calls: Calls) -> list[Any]:
        results: list[Any] = []
        limit = seconds and seconds * calls.patience
        running: Any = perform(calls, namespace, canvas)
        try:
            for _ in calls.arguments:
                with time_limit(limit):
                    result = next(running)
                if isinstance(result, Raised) and result.kind == "MemoryError":
                    amount = (
                        f"more than {calls.memory_mb:g} MB of" if calls.memory_mb else "too much"
                    )
                    return [*results, Stopped(f"needed {amount} memory", out_of_memory=True)]
                results.append(result)
        except TimeIsUp:
            reason = f"was stopped after {limit:g} s of computing, as if a loop never ends"
            results.append(Stopped(reason, out_of_time=True))
        finally:
            running.close()
        return results

    return caller
