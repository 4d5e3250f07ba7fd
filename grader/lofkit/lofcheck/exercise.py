"""The public side of a lab: its cases, hints and known mistakes, as lofcheck.json holds them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .calls import Answers
from .encoding import RESULT_TYPES, decode
from .equal import Equal
from .expect import Colored, Columns, Expectation, Flags, Numbers, Raises
from .forms import AnyNumbers, AnyText, Fields, OwnAnswer
from .personal import OneOf, Personal, Shifted, Shuffled
from .properties import Property
from .storage import Unpacker
from .values import Axes

FORMAT = 2


@dataclass(frozen=True)
class Sketch:
    """Points to draw, with each row's links to others and its ball in the given norm."""

    points: np.ndarray
    links: np.ndarray | None = None
    radii: np.ndarray | None = None
    norm: float = 2


@dataclass(frozen=True)
class Case:
    """Arguments and what to expect, with the words and picture that present them.

    `story` sets the scene, `names` label the rows, and `facts` has a sentence for each row
    with what one needs to work it out on paper. `stand_ins` are the right results of the calls
    that an answer makes to earlier steps. A step adds those for `builds_on`, and its limits.
    """

    arguments: Sequence[Any]
    expect: Expectation
    story: str = ""
    names: Sequence[str] = ()
    facts: Sequence[str] = ()
    sketch: Sketch | None = None
    stand_ins: dict[str, Answers] = field(default_factory=dict)
    memory_mb: float | None = None
    patience: float = 1


def answers(cases: Sequence[Case]) -> Answers:
    """Of the cases that expect one particular value."""
    known = (Numbers, Flags, Equal)
    return [(c.arguments, c.expect.value) for c in cases if isinstance(c.expect, known)]


@dataclass(frozen=True)
class KnownMistake:
    """A mistake, known by what its variants return on each public case ("right" if right)."""

    id: str
    does: str
    question: str
    variants: list[list[Any]]


@dataclass(frozen=True)
class Exercise:
    """One step. With `form_only`, the public cases cannot tell whether the answer is right.

    `large` cases are tried last. A call may compute for `seconds` times its case's patience.
    A step `assembles` if the stand-ins answer every call that it should make to earlier ones.
    Only format 1 has `memory_mb` and `patience` here, and not in each case.
    """

    name: str
    points: dict[str, float]
    cases: dict[str, list[Case]]
    hints: list[str]
    mistakes: list[KnownMistake] = field(default_factory=list)
    builds_on: list[str] = field(default_factory=list)
    form_only: bool = False
    memory_mb: float | None = None
    patience: float = 1
    variants: list[Any] = field(default_factory=list)
    forbid: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)
    large: dict[str, list[Case]] = field(default_factory=dict)
    seconds: float | None = None
    assembles: bool = False

    @property
    def probes(self) -> list[Case]:
        return [case for cases in self.cases.values() for case in cases]


RECORD_TYPES = (
    *(Exercise, Case, Sketch, KnownMistake, Axes, *RESULT_TYPES),
    *(Numbers, Flags, Columns, Raises, Colored, AnyNumbers, AnyText, Fields),
    *(Equal, Property, OwnAnswer, Personal, OneOf, Shuffled, Shifted),
)


class Exercises:
    """A lab's steps in order, each decoded when first needed."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        if data["format"] not in (1, FORMAT):
            raise ValueError(f"{path} is from another version of lofcheck. Fetch the lab again.")
        self.lab: str = data["lab"]
        self.encoded: dict[str, Any] = data["steps"]
        self.names = list(self.encoded)
        self.decoded: dict[str, Exercise] = {}
        self.unpacker = Unpacker(RECORD_TYPES, data["shared"]) if data["format"] > 1 else None

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.decoded:
            read = self.unpacker.unpack if self.unpacker else self.from_format_1
            self.decoded[name] = read(self.encoded[name])
        return self.decoded[name]

    def from_format_1(self, data: Any) -> Exercise:
        """There the limits were the step's, and the earlier steps' own cases stood in."""
        old: Exercise = decode(data, RECORD_TYPES)
        stand_ins = {name: answers(self[name].probes) for name in old.builds_on}
        limits: Any = {"memory_mb": old.memory_mb, "patience": old.patience}
        cases = {
            group: [replace(case, stand_ins=stand_ins, **limits) for case in cases]
            for group, cases in old.cases.items()
        }
        return replace(old, cases=cases)

    @cached_property
    def personal(self) -> dict[str, Personal]:
        """Of each step that has personal data."""
        found = {}
        for name in self.names:
            for case in self[name].probes:
                if isinstance(case.expect, OwnAnswer):
                    found[name] = case.expect.personal
            if self[name].variants:
                found[name] = Personal(OneOf(self[name].variants))
        return found
