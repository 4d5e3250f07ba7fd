"""Which statements a step may depend on, judged by names and erring toward yes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from lofkit.read.work import Statement, Work

GLOBALS = re.compile(r"^[ \t]+global (.+)", re.M)


def closure(names: Iterable[str], uses_of: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += uses_of(name)
    return found


class Dependencies:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        declared: defaultdict[str, set[str]] = defaultdict(set)
        variables: set[str] = set()
        for each in statements:
            variables.update(re.findall(r"\w+", " ".join(GLOBALS.findall(each.text))))
            for name in each.binds:
                declared[name].update(each.uses if each.is_declaration else ())
            variables.update(() if each.is_declaration else each.binds)
        self.writers: defaultdict[str, list[Statement]] = defaultdict(list)
        for each in statements:
            # A call may change any variable that it, or a function that it reaches, can name.
            reached = () if each.is_declaration else closure(each.uses, declared.__getitem__)
            for name in each.binds | each.changes | variables.intersection(reached):
                self.writers[name].append(each)

    def names(self, steps: Iterable[str]) -> set[str]:
        return closure(steps, lambda name: (n for s in self.writers[name] for n in s.uses))

    def of(self, steps: Iterable[str]) -> list[Statement]:
        needed = {each for name in self.names(steps) for each in self.writers[name]}
        return [each for each in self.statements if each in needed or each.star_import]


def as_at_check(work: Work, step: str, dependencies: Dependencies) -> list[Statement] | None:
    """The statements up to a step's check, if a later one touches a name that it relies on."""
    end = work.checked_at.get(step, len(work.statements))
    is_touched = not set(dependencies.of([step])).isdisjoint(work.statements[end:])
    return work.statements[:end] if is_touched else None


def without_scratch(work: Work, dependencies: Dependencies) -> list[Statement] | None:
    """The statements that the steps depend on, if any other could leave something behind."""
    needed = {*work.setup, *dependencies.of(work.started)}
    kept = [each for each in work.statements if each in needed or each.is_declaration]
    return kept if len(kept) < len(work.statements) else None
