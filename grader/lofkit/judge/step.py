"""A step of a hidden suite: its cases, points and known mistakes."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pytest

from lofkit.lofcheck.exercise import Case, answers
from lofkit.lofcheck.expect import Expectation

Test = TypeVar("Test", bound=Callable[..., None])


class Wrong(AssertionError):
    """Fails a group. The student reads the message, so it must not hold a hidden case.

    `mistake` is an id for the export, and `does` completes "code that ..." in the class report.
    The sketch of `case` is drawn, with `row` ringed.
    """

    def __init__(
        self,
        message: str = "",
        mistake: str = "",
        does: str = "",
        case: Case | None = None,
        row: int | None = None,
    ) -> None:
        super().__init__(message)
        self.mistake, self.does, self.case, self.row = mistake, does, case, row


@dataclass(frozen=True)
class Group:
    """The scenes of one rubric group. Students get the public ones, so list the smallest first.

    `large` scenes show students the group's limits: their check tries these last. `memory_mb`
    replaces the step's, and `patience` multiplies it.
    """

    public: Sequence[Any]
    hidden: Callable[[np.random.Generator], Sequence[Any]] = lambda rng: ()
    large: Sequence[Any] = ()
    memory_mb: float | None = None
    patience: float = 1


@dataclass(frozen=True)
class Mistake:
    id: str
    does: str
    question: str
    spellings: Sequence[Callable[..., Any]]


@dataclass(eq=False)
class Step:
    """One function that students write. `case` turns a scene into arguments and expectation.

    `builds_on` lists earlier steps that an answer may call. It also passes with right
    results in their place. `chain(own, *arguments)` gives an assembling step's result from the
    student's own steps, as in `own.first_step(x)`, which is accepted too. `patience` multiplies
    the time limits of a call, and `memory_mb` bounds what it may allocate. `forbid` names the
    library calls that are the exercise itself.
    """

    name: str
    case: Callable[[Any], Case]
    groups: Mapping[str, Group]
    builds_on: Sequence["Step"] = ()
    chain: Callable[..., Any] | None = None
    memory_mb: float | None = None
    patience: float = 1
    form_only: bool = False
    variants: Sequence[Any] = ()
    forbid: Sequence[str] = ()
    mistakes: list[Mistake] = field(default_factory=list)

    def mistake(self, id: str, does: str, question: str, *spellings: Callable[..., Any]) -> None:
        """Add a known mistake. `does` completes "Your results match code that ..."."""
        self.mistakes.append(Mistake(id, does, question, spellings))

    def worth(self, **points: float) -> Callable[[Test], Test]:
        """Run the decorated `test(student, group)` once for each group, for these points."""
        groups = [
            pytest.param(group, marks=pytest.mark.worth(step=self, group=group, points=value))
            for group, value in points.items()
        ]
        return pytest.mark.parametrize("group", groups)

    def pose(self, scene: Any, group: str) -> Case:
        """The scene's case, with its limits and the right results of the earlier steps."""
        case, limits = self.case(scene), self.groups[group]
        stand_ins = {each.name: answers([each.case(scene)]) for each in self.builds_on}
        for name, more in case.stand_ins.items():
            stand_ins[name] = [*stand_ins.get(name, ()), *more]
        memory_mb, patience = limits.memory_mb or self.memory_mb, limits.patience * self.patience
        return replace(case, stand_ins=stand_ins, memory_mb=memory_mb, patience=patience)

    def scenes(self, group: str, seed: str) -> list[Any]:
        """Each step has scenes of its own, so no step's input is another's answer."""
        if group not in self.groups:
            raise ValueError(f"{self.name} has no group {group!r}, only {', '.join(self.groups)}")
        words = (seed, self.name, group)
        rng = np.random.default_rng([*seed.encode(), *(zlib.crc32(w.encode()) for w in words)])
        return [*self.groups[group].public, *self.groups[group].hidden(rng)]


def step(groups: Mapping[str, Group], **options: Any) -> Callable[[Callable[[Any], Case]], Step]:
    """Make a step from a function that is named like it and turns a scene into a `Case`."""
    return lambda case: Step(case.__name__, case, groups, **options)


def answer_step(name: str, form: Expectation, variants: Sequence[Any] = ()) -> Step:
    """A function without arguments that returns a typed answer, which its test judges freely.

    Students can check its `form`. `variants` are personal datasets, picked by student id.
    """
    groups = {"form": Group([None])}
    return Step(name, lambda _: Case((), form), groups, form_only=True, variants=variants)
