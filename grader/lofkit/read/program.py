"""Which of a notebook's code runs, and which steps it attempts."""

import re
from collections.abc import Iterable
from dataclasses import replace

from lofkit.read.formats import RawCell
from lofkit.read.outline import Outline
from lofkit.read.statements import ParsedStatement, parse_statements
from lofkit.read.work import Statement

INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]+[^\s#]")
DEFINITION = re.compile(r"^def (\w+)\(", re.M)
LONGEST_JOINED_CELL = 10_000


def cell_name(index: int) -> str:
    return f"<cell {index + 1}>"


def attempts(
    statements: Iterable[ParsedStatement], steps: tuple[str, ...]
) -> dict[str, ParsedStatement]:
    """Each step's last definition that is not a stub. A broken one counts only for want of any."""
    found: dict[str, ParsedStatement] = {}
    for statement in statements:
        for step in () if statement.is_stub else statement.binds.intersection(steps):
            if statement.compiled or step not in found or found[step].error:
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


def statements_to_run(statements: list[ParsedStatement], outline: Outline) -> list[Statement]:
    """The setup, the student's own statements, and the demonstrations that those depend on."""
    steps = set(outline.steps)
    runnable = [p for p in statements if p.compiled and not (p.is_stub and p.binds <= steps)]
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
    kept = [*outline.setup, *(statement for statement in runnable if statement.text not in skipped)]
    return [statement.compiled for statement in kept if statement.compiled]


def written_files(statements: list[ParsedStatement]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name, text, appends in (statement.writes for statement in statements if statement.writes):
        files[name] = (files.get(name, b"") if appends else b"") + text.encode()
    return files
