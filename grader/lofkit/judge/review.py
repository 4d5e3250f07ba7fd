"""Why a lost step may not be the student's fault. That asks for a review, and earns nothing."""

import subprocess
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from lofkit.lofcheck.values import Raised
from lofkit.read.dependencies import Dependencies
from lofkit.read.work import PassedCheck, Statement
from lofkit.run.meter import TooSlow
from lofkit.run.sandbox import Sandbox
from lofkit.versions import describe, installed_versions

PARSE_ANY_PYTHON = "import sys, libcst; libcst.parse_module(sys.stdin.buffer.read())"
MAX_PARSES = 3


@dataclass(frozen=True)
class Concern:
    """If it `is_transient`, the cause lies in the machine, and grading again may help."""

    for_instructor: str
    for_student: str
    is_transient: bool = False


def concerns(step: str, sandbox: Sandbox, dependencies: Dependencies) -> Iterator[Concern]:
    """From what happened to a step that lost marks, and to the statements that it relies on."""
    work, needed = sandbox.work, dependencies.of([step])
    if step in work.changed_steps:
        yield Concern(
            f"This is an older copy of the lab, and {step} has been changed or added since.",
            f"{step} has been changed or added since you got your copy of the lab.",
        )
    if not sandbox.stalled.isdisjoint([step, *needed]):
        yield Concern(
            f"The wall clock stopped {step}. If the machine was busy, grade again.",
            f"{step} gave no result in time. A busy grading machine can cause that.",
            is_transient=True,
        )
    own = sandbox.errors[step]
    earlier = [error for each in needed for error in sandbox.errors[each]] if own else []
    yield from (error_concern(step, error) for error in (*earlier, *own) if error.limit)
    if own and any(type(sandbox.history.stopped.get(each)) is TooSlow for each in needed):
        text = f"{step} relies on a statement that takes longer than grading allows."
        yield Concern(f"{text} To allow it, raise call_cpu_seconds and grade again.", text)
    names = dependencies.names([step])
    broken = [each for each in work.broken if each.binds & names]
    if any(map(is_newer_python, broken[-MAX_PARSES:])):
        python = f"Python {installed_versions()['Python']}"
        text = f"{step} uses syntax from a newer Python. Grading runs on {python}."
        yield Concern(text, text)


def error_concern(step: str, error: Raised) -> Concern:
    message = textwrap.shorten(error.message.partition("\n")[0], 150, placeholder="...")
    cause = f"{step} met {error.kind[:40]}: {message.rstrip('.')}. {error.limit}"
    if error.kind != "ModuleNotFoundError":
        return Concern(cause, error.limit)
    advice = "Add the student's module to the submission, or install the library, and grade again."
    return Concern(f"{cause} {advice}", error.limit, is_transient=True)


def is_newer_python(statement: Statement) -> bool:
    """LibCST parses the newest grammar. It runs apart, since odd code may crash or stall it."""
    if not statement.is_unparsed:
        return False
    command, text = [sys.executable, "-P", "-c", PARSE_ANY_PYTHON], f"{statement.text}\n".encode()
    try:
        return not subprocess.run(command, input=text, capture_output=True, timeout=30).returncode
    except subprocess.TimeoutExpired:
        return False


def contradiction(check: PassedCheck) -> Concern:
    """For a step that the notebook shows passing, and that fails the same cases here."""
    ours = installed_versions()
    theirs = {name: str(check.versions[name])[:20] for name in ours if name in check.versions}
    differing = {name: version for name, version in theirs.items() if version != ours[name]}
    text = f"{check.step} passed its check in the notebook, but fails a public case in grading."
    if differing:
        here = {name: ours[name] for name in differing}
        text += f" The notebook ran on {describe(differing)}, and grading on {describe(here)}."
    return Concern(text, text)
