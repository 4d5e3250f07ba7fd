"""The functions that students call."""

from __future__ import annotations

import contextlib
import copy
import functools
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from .calls import Caller
from .causes import diagnose
from .chains import chain_break, side_effects
from .exercise import Exercise, Exercises
from .feedback import Feedback, explain
from .personal import data_for
from .runtime.canvas import Canvas
from .runtime.perform import local_caller
from .stamp import stamp
from .trials import all_right, probe
from .values import Axes
from .wording import listing

hints_given: dict[str, int] = {}


@functools.cache
def exercises() -> Exercises:
    path = Path(__file__).with_name("lofcheck.json")
    if not path.exists():
        raise FileNotFoundError("Put lofcheck.json, from the lab's folder, beside lofcheck.py.")
    return Exercises(path)


def locate(function: Any) -> tuple[str, dict[str, Any]]:
    """A step's name and the student's namespace, from the function or from its name."""
    frame = sys._getframe()
    while frame.f_globals is globals() and frame.f_back:
        frame = frame.f_back
    names = exercises().names
    for namespace in (getattr(function, "__globals__", {}), frame.f_globals):
        for name in names:
            if function is not None and namespace.get(name) is function:
                return name, namespace
    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    if name in names:
        own = {**frame.f_globals, name: function}
        return name, own if callable(function) else frame.f_globals
    raise ValueError(f"Pass one of this lab's functions, without calling it: {listing(names)}.")


@contextlib.contextmanager
def caller_for(name: str, namespace: dict[str, Any]) -> Iterator[Caller]:
    with contextlib.closing(Canvas()) as canvas:
        yield local_caller(namespace, canvas, exercises()[name].seconds)


def show(feedback: Feedback, stamps: str = "") -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        bundle = {"text/plain": feedback.text(), "text/html": feedback.html() + stamps}
        sys.modules["IPython.display"].display(bundle, raw=True)
    else:
        print(feedback.text())


def stamp_of(function: Any) -> str:
    name, namespace = locate(function)
    return stamp(name, namespace.get(name))


def verdict(function: Any) -> Feedback:
    """What `check` would show, as a record with `.state` and `.text()`."""
    name, namespace = locate(function)
    exercise = exercises()[name]
    with caller_for(name, namespace) as caller:
        feedback = explain(exercise, probe(caller, exercise), caller)
        if feedback.state != "passed" or exercise.form_only:
            return feedback
        warning = chain_break(caller, exercises(), name) or side_effects(caller, exercise)
    return replace(feedback, advice=warning)


def check(function: Any) -> float | None:
    """Try a step on the public cases, and show the smallest one that it gets wrong."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # nbgrader is running this notebook without the hidden suites. It would take any
        # output for a mark, but it refuses a result above the cell's points.
        print("This course's nbgrader_config.py was not loaded, so nothing can be graded.")
        return float("inf")
    feedback = verdict(function)
    if mode == "validate" and feedback.state != "passed":
        print(feedback.text(), file=sys.stderr)  # how a cell tells nbgrader that it failed
    else:
        show(feedback, stamp_of(function) if feedback.state == "passed" else "")
    return None


def ready(*functions: Any) -> bool:
    """Whether these steps work as they stand. If not, say which ones this cell waits for."""
    waiting = {}
    for name, namespace in map(locate, functions):
        exercise = replace(exercises()[name], large={})
        with caller_for(name, namespace) as caller:
            if not all_right(probe(caller, exercise)):
                waiting[name] = ""
            elif reason := chain_break(caller, exercises(), name):
                waiting[name] = f"\n{reason}"
    if waiting:
        print(f"This cell waits for {listing(waiting)}.{next(filter(None, waiting.values()), '')}")
    return not waiting


def hint(function: Any, level: int | None = None) -> None:
    """Show one more hint for a step, or those up to `level`. Each gives away more."""
    name, _ = locate(function)
    hints = exercises()[name].hints
    level = hints_given[name] = min(max(level or hints_given.get(name, 0) + 1, 1), len(hints))
    lines = [f"{number}. {text}" for number, text in enumerate(hints[:level], start=1)]
    more = f'For the next: lofcheck.hint("{name}", {level + 1})' if level < len(hints) else ""
    show(Feedback("not started", f"{name}: hint {level} of {len(hints)}", "\n".join(lines), more))


def example(function: Any) -> tuple[Any, ...]:
    """The arguments of the case that `check` shows, or of the first case if all pass."""
    name, namespace = locate(function)
    with caller_for(name, namespace) as caller:
        trials = probe(caller, exercises()[name])
        trial = (
            trials[0] if all_right(trials) else diagnose(caller, exercises()[name], trials).trial
        )
    arguments = copy.deepcopy(list(trial.case.arguments))
    if not arguments:
        print(f"`{name}` takes no arguments. Its input is in the text of the step.")
    return tuple(Canvas().empty_axes() if isinstance(each, Axes) else each for each in arguments)


def my_data(function: Any, student_id: str) -> Any:
    """The data that your student id picks for a personal exercise."""
    return data_for(exercises().personal, locate(function)[0], student_id)


def is_warning(exercise: Exercise, feedback: Feedback) -> bool:
    return feedback.state == "passed" and bool(exercise.builds_on and feedback.advice)


def progress_text(lab: Exercises, todo: list[str]) -> str:
    """A typed answer does not pass yet when its form is right."""
    counts = []
    for form_only, words in (False, "steps pass"), (True, "typed answers have the right form"):
        if names := {name for name in lab.names if bool(lab[name].form_only) == form_only}:
            counts.append(f"{len(names.difference(todo))} of {len(names)} {words}")
    return f"{lab.lab}: {', and '.join(counts)}."


def summary() -> None:
    """Show which steps pass, the next one to work on, and what grading adds."""
    lab = exercises()
    verdicts = {name: verdict(name) for name in lab.names}
    states = {name: each.state for name, each in verdicts.items()}
    width = max(map(len, states))
    lines = []
    for name, state in states.items():
        word = {"passed": "form is right" if lab[name].form_only else "passes", "failed": "not yet"}
        points = sum(lab[name].points.values())
        is_limit = verdicts[name].mistake in ("too-much-memory", "too-slow")
        cause = f": it {verdicts[name].cause}" if is_limit else ""
        lines.append(f"  {name:{width}}  {points:4g} points  {word.get(state, state)}{cause}")
    todo = [name for name, state in states.items() if state != "passed"]
    warnings = [each.advice for name, each in verdicts.items() if is_warning(lab[name], each)]
    advice = (
        *warnings[-1:],
        f"Next: {todo[0]}." if todo else "Next: finish the written answers, save, and hand in.",
        "Grading adds larger cases of the same kinds, on data that you have not seen, under the "
        "rules stated in the lab. Each group of cases earns its points when all of it passes.",
    )
    title = progress_text(lab, todo)
    page = Feedback("not started" if todo else "passed", title, "\n".join(lines), "\n".join(advice))
    show(page, "".join(stamp_of(name) for name in states if name not in todo))
