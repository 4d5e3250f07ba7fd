"""Setting a step's results beside the expected ones, for the rules in `rules/results`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .expect import Columns, Expectation, Numbers, as_array
from .rules.results import RELATIONS
from .rules.results.inputs import INPUT_RELATIONS
from .rules.results.pair import Pair
from .rules.rule import Cause, first_cause
from .runtime.output import quiet
from .trials import Trial
from .values import Raised, Stopped, Table, plain

MAX_ENTRIES, MAX_DEPTH = 50_000, 6


def entries(value: Any, depth: int = 0) -> float:
    """How much there is to compare. A worker may send anything."""
    if depth > MAX_DEPTH:
        return np.inf
    if isinstance(value, np.ndarray):
        return max((value.size, *value.shape, 1)) if value.ndim <= MAX_DEPTH else np.inf
    value = value.columns if isinstance(value, Table) else value
    parts = list(value.values()) if isinstance(value, dict) else value
    if isinstance(parts, list):
        return 1 + sum(entries(part, depth + 1) for part in parts)
    return len(value) if isinstance(value, str) else 1


def expected_value(expect: Any) -> Any:
    if isinstance(expect, Columns):
        return Table({name: expected_value(each) for name, each in expect.columns.items()})
    return plain(expect.value) if hasattr(expect, "value") else None


def pair_of(trial: Trial, column: str | None = None) -> Pair:
    expect: Any = trial.case.expect
    result = trial.result
    if column is not None:
        expect, result = expect.columns[column], result.columns[column]
    expected = expected_value(expect)
    yours = as_array(result) if isinstance(expected, np.ndarray) else result
    is_alike = isinstance(expect, Numbers) and getattr(yours, "shape", None) == expected.shape
    if is_alike and np.any(expect.skip):
        yours, expected = (np.where(expect.skip, np.nan, each) for each in (yours, expected))
    arguments = list(map(plain, trial.case.arguments))
    return Pair(yours, expected, arguments, expect.miss(result) is None)


def has_column(trial: Trial, name: str) -> bool:
    expect: Expectation = trial.case.expect
    is_table = isinstance(expect, Columns) and isinstance(trial.result, Table)
    return is_table and name in trial.result.columns and name in getattr(expect, "columns", ())


def relation_cause(trials: Sequence[Trial]) -> Cause | None:
    """Of the cases that expect a value and got a result. In a table, of its first wrong column."""
    # What the wrong inputs have in common cannot be told from some of them.
    has_crashes = any(t.miss and isinstance(t.result, (Raised, Stopped)) for t in trials)
    rules = [rule for rule in RELATIONS if not (has_crashes and rule in INPUT_RELATIONS)]
    trials = [
        trial
        for trial in trials
        if isinstance(trial.case.expect, Columns) or hasattr(trial.case.expect, "value")
        if not isinstance(trial.result, (Raised, Stopped))
    ]
    if not any(trial.miss for trial in trials):
        return None
    if any(entries(trial.result) > MAX_ENTRIES for trial in trials):
        return None
    with quiet():
        if cause := first_cause(rules, list(map(pair_of, trials))):
            return cause
        for name in getattr(trials[0].case.expect, "columns", ()):
            if all(has_column(trial, name) for trial in trials):
                pairs = [pair_of(trial, name) for trial in trials]
                if not all(pair.right for pair in pairs):
                    cause = first_cause(rules, pairs)
                    return cause and replace(cause, text=f"In the column {name!r}: {cause.text}")
    return None
