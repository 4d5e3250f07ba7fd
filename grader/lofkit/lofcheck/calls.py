"""A request to call a student's function, in a notebook or in the grader's sandbox."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

# For one function, pairs of arguments and the right result.
Answers = list[tuple[Sequence[Any], Any]]


@dataclass(frozen=True)
class Calls:
    """A request to call one function on each of several argument lists.

    With `inspect`, each result is an `Inspection`. With `edits`, it is a list that has a
    `Finding` for each of those small changes to the code, which are numbered from 0.
    """

    name: str
    arguments: list[Sequence[Any]]
    stand_ins: dict[str, Answers] = field(default_factory=dict)
    memory_mb: float | None = None
    patience: float = 1
    forbid: Sequence[str] = ()
    inspect: bool = False
    edits: Sequence[int] = ()


# Gives a result for each argument list, and may end early after a `Stopped`.
Caller = Callable[[Calls], list[Any]]
