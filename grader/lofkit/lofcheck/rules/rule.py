"""A general rule, and the cause that it finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cause:
    """`id` is for the export, and `does` completes "code that ..." in the class report.

    `text` is what the student reads.
    """

    id: str
    does: str
    text: str


@dataclass(frozen=True)
class Rule:
    """`find` looks at the evidence, and gives the text of a `Cause` or nothing."""

    id: str
    does: str
    find: Callable[[Any], Any]


def first_cause(rules: Iterable[Rule], evidence: Any) -> Cause | None:
    for rule in rules:
        if text := rule.find(evidence):
            return Cause(rule.id, rule.does, text)
    return None
