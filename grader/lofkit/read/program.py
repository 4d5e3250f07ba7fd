"""Which of a notebook's code runs, and which steps it attempts."""

import re
from collections.abc import Iterable
from dataclasses import replace

from lofkit.read.formats import RawCell
from lofkit.read.outline import Outline
from lofkit.read.statements import parse_statements
from lofkit.read.work import Statement

INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")
DEFINITION = re.compile(r"^def (\w+)\(", re.M)
LONGEST_JOINED_CELL = 10_000


def cell_name(index: int) -> str:
    return f"<cell {index + 1}>"


def attempts(statements: Iterable[Statement], steps: tuple[str, ...]) -> dict[str, Statement]:
    """Each step's last definition that is not a stub. A broken one counts only for want of any."""
    found: dict[str, Statement] = {}
    for statement in statements:
        for step in () if statement.is_stub else statement.binds.intersection(steps):
            if statement.code or step not in found or found[step].error:
                found[step] = statement
    return found


def retyped(cells: list[RawCell], outline: Outline) -> list[RawCell]:
    """Turn answer cells that became Markdown back into code."""
    step_places = {outline.places[step] for step in outline.steps}
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    missing = {step for step in outline.steps if f"def {step}(" not in code}

    def is_answer(cell: RawCell) -> bool:
        place = next(filter(None, map(outline.places.get, cell.labels)), None)
        if place in step_places:
            return True
        # With no id to go by, quoted code must not replace the answer.
        return place is None and not missing.isdisjoint(DEFINITION.findall(cell.source))

    return [replace(c, kind="code") if c.kind != "code" and is_answer(c) else c for c in cells]


def rejoined(cells: list[RawCell]) -> list[RawCell]:
    """Put together the halves of functions that were split across cells."""
    whole: list[RawCell] = []
    last = None
    for cell in cells:
        if cell.kind == "code" and cell.source.strip():
            if last is not None and continues(whole[last].source, cell.source):
                whole[last] = replace(whole[last], source=f"{whole[last].source}\n{cell.source}")
                continue
            last = len(whole)
        whole.append(cell)
    return whole


def continues(head: str, tail: str) -> bool:
    if len(head) + len(tail) > LONGEST_JOINED_CELL or not INDENTED.match(tail):
        return False
    before, after, joined = (
        parse_statements(text, "<cell>") for text in (head, tail, f"{head}\n{tail}")
    )
    if not before or not joined:
        return False
    is_cut = before[-1].unfinished or any(statement.error for statement in (before[-1], *after))
    longer = joined[: len(before)][-1]
    # A half that is still broken may be mended by a third part.
    is_better = not longer.error or (bool(before[-1].error) and any(p.error for p in after))
    return is_cut and is_better and longer.text != before[-1].text


def statements_to_run(statements: list[Statement], outline: Outline) -> list[Statement]:
    """The setup, the student's own statements, and the demonstrations that those depend on."""
    steps = set(outline.steps)
    runnable = [p for p in statements if p.code and not (p.is_stub and p.binds <= steps)]
    setup = {statement.text for statement in outline.setup}
    first = next((n for n, p in enumerate(runnable) if p.text not in setup), len(runnable))
    runnable = runnable[first:]

    skipped = {p.text: p for p in runnable if p.text in outline.demonstrations}
    variables = {name for statement in skipped.values() for name in statement.binds}
    needed = steps.union(*(p.uses for p in runnable if p.text not in skipped))
    while wanted := [
        statement
        for statement in skipped.values()
        if statement.star_import or (statement.binds | statement.changes & variables) & needed
    ]:
        for statement in wanted:
            needed |= skipped.pop(statement.text).uses
    return [*outline.setup, *(each for each in runnable if each.text not in skipped)]


def check_positions(
    statements: list[Statement], kept: list[Statement], counted: dict[str, Statement]
) -> dict[str, int]:
    """How many of `kept` come before each step's check or, without one, up to its definition."""
    running = set(kept)
    positions = {}
    count, waiting = len(kept) - len(running.intersection(statements)), set()
    for statement in statements:
        count += statement in running
        for step in statement.binds.intersection(counted):
            if counted[step] is statement:
                positions[step] = count
                waiting.add(step)
        if "check" in statement.uses and not statement.is_declaration:
            checked = {step for step in waiting if step in statement.text}
            positions |= dict.fromkeys(checked, count)
            waiting -= checked
    return positions
