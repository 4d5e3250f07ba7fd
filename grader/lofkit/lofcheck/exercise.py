"""The public side of a lab: its cases, hints and known mistakes, as lofcheck.json holds them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .encoding import RESULT_TYPES, decode
from .equal import Equal
from .expect import Colored, Columns, Expectation, Flags, Numbers, Raises
from .forms import AnyNumbers, AnyText, Fields, OwnAnswer
from .personal import OneOf, Personal, Shifted, Shuffled
from .properties import Property
from .values import Axes

FORMAT = 1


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
    with what one needs to work it out on paper.
    """

    arguments: Sequence[Any]
    expect: Expectation
    story: str = ""
    names: Sequence[str] = ()
    facts: Sequence[str] = ()
    sketch: Sketch | None = None


@dataclass(frozen=True)
class KnownMistake:
    """A mistake, known by what its spellings return on each public case ("right" if right)."""

    id: str
    does: str
    question: str
    spellings: list[list[Any]]


@dataclass(frozen=True)
class Exercise:
    """One step. With `form_only`, the public cases cannot tell whether the answer is right."""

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

    @property
    def probes(self) -> list[Case]:
        return [case for cases in self.cases.values() for case in cases]


RECORD_TYPES = (
    *(Exercise, Case, Sketch, KnownMistake, Axes, *RESULT_TYPES),
    *(Numbers, Flags, Columns, Raises, Colored, AnyNumbers, AnyText, Fields),
    *(Equal, Property, OwnAnswer, Personal, OneOf, Shuffled, Shifted, tuple, set, frozenset),
)


class Exercises:
    """A lab's steps in order, each decoded when first needed."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT:
            raise ValueError(f"{path} is from another version of lofcheck. Fetch the lab again.")
        self.lab: str = data["lab"]
        self.encoded: dict[str, Any] = data["steps"]
        self.names = list(self.encoded)
        self.decoded: dict[str, Exercise] = {}

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.decoded:
            self.decoded[name] = decode(self.encoded[name], RECORD_TYPES)
        return self.decoded[name]

    def before(self, name: str) -> list[Exercise]:
        """The steps that this one may call."""
        return [self[earlier] for earlier in self[name].builds_on]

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
