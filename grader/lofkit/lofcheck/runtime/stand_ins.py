"""Right results in place of earlier steps, so that their mistakes are not charged again."""

from __future__ import annotations

import contextlib
import copy
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..calls import Answers
from ..values import plain, same


def fresh(value: Any) -> Any:
    """A copy that the student's code may change."""
    return value.copy() if type(value) is np.ndarray else copy.deepcopy(value)


def matching(given: Sequence[Any], known: Sequence[Any]) -> Iterator[bool]:
    """For each argument, whether the plain data given is the known value."""
    return (same(one, plain(other)) for one, other in zip(given, known))


@dataclass
class StandIn:
    """Answers the arguments that it knows, and leaves others to the student's `own` step."""

    own: Any
    answers: Answers
    on_unknown: Callable[[StandIn, list[Any]], None] | None = None
    times_called: int = 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.times_called += 1
        given = [*args, *kwargs.values()]
        if kwargs:
            with contextlib.suppress(TypeError, ValueError):
                given = list(inspect.signature(self.own).bind(*args, **kwargs).args)
        data = list(map(plain, given))
        for arguments, result in self.answers:
            if len(data) == len(arguments) and all(matching(data, arguments)):
                return fresh(result)
        if self.on_unknown:
            self.on_unknown(self, given)
        # The step may change its arguments or return a list, and pass its own check.
        result = self.own(*(a.copy() if type(a) is np.ndarray else a for a in args), **kwargs)
        wants_array = any(isinstance(known, np.ndarray) for _, known in self.answers[:1])
        array = plain(result) if wants_array else None
        return array if isinstance(array, np.ndarray) and array.ndim else result


@contextlib.contextmanager
def rebound(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)
