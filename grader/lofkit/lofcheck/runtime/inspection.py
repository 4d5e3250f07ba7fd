"""One closely watched call, on the case that a student is shown."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..rules.behavior import CERTAIN_BEHAVIOR, SUSPECT_BEHAVIOR
from ..rules.earlier_steps import EARLIER_STEP_RULES, UnknownCall
from ..rules.exceptions import EXCEPTION_RULES
from ..rules.exceptions.crash import Crash
from ..rules.rule import first_cause
from ..values import Finding, Inspection, plain, same
from ..wording import live_value_text
from .canvas import Canvas
from .output import Transcript
from .recording import Recording
from .source import called_name, definitions_of
from .stand_ins import StandIn, fresh, rebound


def parameters_of(function: Any) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return []


def noting_changes(function: Any, name: str, changes: list[str]) -> Callable[..., Any]:
    """The function, which adds a clause to `changes` for each argument that it changes."""

    def watched(*args: Any, **kwargs: Any) -> Any:
        before = [fresh(plain(argument)) for argument in args]
        result = function(*args, **kwargs)
        for parameter, argument, old in zip(parameters_of(function), args, before):
            if not same(plain(argument), old):
                changes.append(f"`{name}` changes its argument `{parameter}` in place")
        return result

    return watched


def inspect_call(
    function: Any, arguments: Sequence[Any], stand_ins: Mapping[str, StandIn], canvas: Canvas
) -> Inspection:
    try:
        return watch_call(function, arguments, stand_ins, canvas)
    except Exception:  # The student's objects may do anything when looked at. No cause, then.
        return Inspection()


def watch_call(
    function: Any, arguments: Sequence[Any], stand_ins: Mapping[str, StandIn], canvas: Canvas
) -> Inspection:
    run, transcript = Recording(definitions_of(function)), Transcript()
    changes: list[str] = []
    unknown: list[UnknownCall] = []

    def note_call(step: StandIn, given: list[Any]) -> None:
        if run.unfinished and len(unknown) < 10:
            node, names = run.unfinished[-1], parameters_of(step.own)
            is_recursive = run.definitions[0].tree.name in map(called_name, run.unfinished)
            known, number = step.answers, step.times_called
            unknown.append(UnknownCall(node, names, fresh(given), known, number, is_recursive))

    for each in stand_ins.values():
        each.on_unknown = note_call
    home = run.definitions[0].function.__globals__ if run.definitions else {}
    helpers = {
        each.tree.name: noting_changes(each.function, each.tree.name, changes)
        for each in run.definitions[1:]
        if home.get(each.tree.name) is each.function
    }
    watched = noting_changes(function, getattr(function, "__name__", "it"), changes)
    with contextlib.redirect_stdout(transcript), rebound(home, helpers), run.running():
        try:
            run.result = canvas.call(watched, list(map(fresh, arguments)))
        except (Exception, SystemExit) as error:
            run.error = error
    run.printed = transcript.text
    crash = Crash(run, run.error) if run.error else None
    failed = [each for each in unknown if crash and each.node is crash.node]
    causes = {
        "certain": first_cause(CERTAIN_BEHAVIOR, run) if run.definitions else None,
        "suspect": first_cause(SUSPECT_BEHAVIOR, run) if run.definitions else None,
        "call": first_cause(EARLIER_STEP_RULES, unknown[0]) if unknown else None,
        "failed call": first_cause(EARLIER_STEP_RULES, failed[-1]) if failed else None,
        "crash": first_cause(EXCEPTION_RULES, crash) if crash else None,
    }
    return Inspection(
        run.printed,
        crash.evidence() if crash else "",
        next(iter(changes), ""),
        live_value_text(run.result),
        {table: Finding(cause.id, cause.text) for table, cause in causes.items() if cause},
    )
