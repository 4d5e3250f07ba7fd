"""Recognizing a copy of the lab from before the lecturer changed it."""

import ast
import contextlib
import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lofkit.read.formats import RawCell, entry
from lofkit.read.outline import NO_ANSWER, POINTS, bare
from lofkit.read.syntax import COMPILER_ERRORS
from lofkit.read.work import Statement, Template, grade_id

PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)|\(In the notebook, a picture: .*")
SHARED_WORDS = 0.5


@dataclass(frozen=True)
class Changes:
    """`prompts` are as the student saw them. `absent` steps and questions are not in the copy."""

    prompts: dict[str, str] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)


def build_of(notebook: object) -> object:
    return entry(notebook, "metadata", "lofkit", "made_from")


def words(text: str) -> list[str]:
    """What a task asks, without its layout, pictures and points."""
    return re.findall(r"\w+|[-+<>=/]", POINTS.sub("", PICTURE.sub("", text)))


def lines(text: str) -> set[str]:
    return {bare(line) for line in PICTURE.sub("", text).split("\n")}


def is_typo(old: str, new: str) -> bool:
    """One letter is missing or wrong, or two are swapped, in an ordinary word."""
    if not all(word.isalpha() and len(word) > 2 and word[1:].islower() for word in (old, new)):
        return False
    matched = sum(
        block.size for block in difflib.SequenceMatcher(a=old, b=new).get_matching_blocks()
    )
    return matched >= max(len(old), len(new)) - 1


def says_the_same(old: str, new: str) -> bool:
    before, after = words(old), words(new)
    pairs = zip(before, after, strict=False)
    return len(before) == len(after) and all(a == b or is_typo(a, b) for a, b in pairs)


def likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


def former_version(source: str, foreign: dict[int, set[str]], before_answer: int) -> int | None:
    """The cell most like a released one or, failing that, the one that stands before its answer."""
    ours = set(words(source))
    best = max(foreign, key=lambda index: likeness(foreign[index], ours), default=-1)
    if likeness(foreign.get(best, set()), ours) >= SHARED_WORDS:
        return best
    return before_answer if before_answer in foreign else None


def brought_up_to_date(
    cells: Sequence[RawCell], build: object, template: Template
) -> tuple[list[RawCell], Changes]:
    """The cells with today's prose in place of older prose, which must not pass for an answer."""
    cells, is_older = list(cells), build is not None
    if is_older and build == build_of(template.notebook):
        return cells, Changes()
    released = template.notebook["cells"]
    known = {label for cell in released for label in (cell["id"], grade_id(cell))}
    texts = {cell["source"].strip() for cell in released}
    present = {cell.source.strip() for cell in cells}
    present_lines = lines("\n".join(present))
    foreign = {
        index: set(words(cell.source))
        for index, cell in enumerate(cells)
        if cell.kind != "code"
        and cell.source.strip() not in texts
        and known.isdisjoint(cell.labels)
    }
    places = {label: index for index, cell in enumerate(cells) for label in cell.labels}
    tasks = {cell["id"]: name for name, cell in template.prompt_cells.items()}
    prompts, unseen = {}, []
    for cell in released:
        source, task = cell["source"], tasks.get(cell["id"], "")
        if cell["cell_type"] == "code" or source.strip() in {*present, NO_ANSWER}:
            continue
        has_every_line = lines(source) <= present_lines
        # With every line there, the student has typed into the cell, merged it, or exported it.
        if (former := places.get(cell["id"])) is not None:
            is_longer = len(words(cells[former].source)) > len(words(source))
            if has_every_line or not is_older or (is_longer and not task):
                continue
        elif has_every_line and not (is_older and task):
            continue
        elif (former := former_version(source, foreign, places.get(task, 0) - 1)) is None:
            unseen += [task] if task and not has_every_line else []
            continue
        if task and not says_the_same(cells[former].source, source):
            prompts[task] = cells[former].source
        cells[former] = replace(cells[former], source=source, labels=(cell["id"],))
        foreign.pop(former, None)
    # A file of bare answers lacks every prompt, and is no older for that.
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    absent = [
        task
        for task in (unseen if is_older or len(unseen) < len(tasks) / 2 else [])
        if task not in places and f"def {task}(" not in code
    ]
    return cells, Changes(prompts, absent)


def changed_stubs(attempts: dict[str, Statement], template: Template) -> Iterator[str]:
    """The steps whose parameters or docstring differ from today's stub."""
    for step, attempt in attempts.items():
        with contextlib.suppress(*COMPILER_ERRORS):
            ours = ast.parse(template.answer_cells[step]["source"]).body
            stubs = [node for node in ours if getattr(node, "name", "") == step]
            match stubs, ast.parse(attempt.text).body:
                case [ast.FunctionDef() as new], [ast.FunctionDef() as old]:
                    text = ast.get_docstring(new) or ""
                    is_reworded = not says_the_same(ast.get_docstring(old) or text, text)
                    if is_reworded or len(old.args.args) != len(new.args.args):
                        yield step
