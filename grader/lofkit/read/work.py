"""What reading a submission starts from and ends with."""

import itertools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from lofkit.lofcheck.personal import Personal


class Unreadable(Exception):
    """Nothing gradable was handed in. The message says why, for student and instructor."""


@dataclass(frozen=True)
class Cell:
    """A student's cell, with the id of the released cell that it replaces or, if added, follows."""

    kind: str
    source: str
    place: str
    added: bool = False


@dataclass(frozen=True)
class Template:
    """A released lab. `steps` and `questions` are the `grade_id`s of its answer cells."""

    lab: str
    notebook: dict[str, Any]
    steps: tuple[str, ...]
    questions: tuple[str, ...]
    other_labs: dict[str, tuple[str, ...]]
    released_files: dict[str, bytes]

    @cached_property
    def answer_cells(self) -> dict[str, dict[str, Any]]:
        """The released cell of each step and question."""
        cells = {grade_id(cell): cell for cell in self.notebook["cells"]}
        return {name: cells[name] for name in (*self.steps, *self.questions)}

    @cached_property
    def prompt_cells(self) -> dict[str, dict[str, Any]]:
        """The Markdown cell right before each step and question, where there is one."""
        return {
            grade_id(cell): before
            for before, cell in itertools.pairwise(self.notebook["cells"])
            if grade_id(cell) in self.answer_cells
            if before["cell_type"] == "markdown" and not grade_id(before)
        }

    @property
    def prompts(self) -> dict[str, str]:
        return {name: cell["source"] for name, cell in self.prompt_cells.items()}

    def grade_cell(self, name: str) -> str:
        """The id of the cell that carries the points of a step or question."""
        return check_cell(name) if name in self.steps else name

    def answers(self, cells: Iterable[Cell]) -> dict[str, str]:
        """What a student wrote for each step and question, unless it is empty or the stub."""
        written = {cell.place: cell.source for cell in cells if not cell.added}
        return {
            name: source
            for name, stub in self.answer_cells.items()
            if (source := written.get(stub["id"], "")).strip() not in ("", stub["source"].strip())
        }


def grade_id(cell: dict[str, Any]) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def check_cell(step: str) -> str:
    """The id of the cell that checks a step and carries its points."""
    return f"check_{step}"


def answer_ids(notebook: dict[str, Any], kind: str) -> tuple[str, ...]:
    marks = (c["metadata"].get("nbgrader", {}) for c in notebook["cells"] if c["cell_type"] == kind)
    return tuple(mark["grade_id"] for mark in marks if mark.get("solution"))


def cell_points(notebook: dict[str, Any]) -> dict[str, float]:
    """By the `grade_id` of each cell that carries points."""
    marks = (cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"])
    return {mark["grade_id"]: float(mark["points"]) for mark in marks if mark.get("grade")}


def load_template(release: Path) -> Template:
    """From release/LAB. Every cell's source is one string."""
    notebooks = {
        path.stem: json.loads(path.read_bytes())
        for path in sorted(release.parent.glob("*/*.ipynb"))
        if path.stem == path.parent.name
    }
    notebook = notebooks.pop(release.name)
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return Template(
        release.name,
        notebook,
        answer_ids(notebook, "code"),
        answer_ids(notebook, "markdown"),
        {lab: answer_ids(other, "code") for lab, other in notebooks.items()},
        {path.name: path.read_bytes() for path in sorted(release.iterdir()) if path.is_file()},
    )


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. `code` is marshaled, and counts lines within its cell's `source`.

    One that does not compile has an `error` and no code; an unparsed one is not even in this
    Python's grammar. `changes` are names whose values it may alter in place, and `imports` the
    dotted names that it imports at any depth. A declaration only defines or imports. `unfinished`
    is a function that does not end in `return` or `raise`. `writes` is a `%%writefile` cell's
    name, text and append flag.
    """

    filename: str = ""
    source: str = ""
    code: bytes = b""
    text: str = ""
    error: str = ""
    is_unparsed: bool = False
    binds: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    star_import: str | None = None
    is_declaration: bool = False
    is_stub: bool = False
    unfinished: bool = False
    writes: tuple[str, str, bool] | None = None


@dataclass(frozen=True)
class PassedCheck:
    """What a notebook's saved output claims: that this code passed its check on these versions."""

    step: str
    code: str
    versions: dict[str, str]


@dataclass(frozen=True)
class Work:
    """A submission, ready to run and to show.

    `statements` begin with the lab's own `setup`. `checked_at` counts those that come before each
    step's check. `started` are the steps with an attempt, even one that does not compile, and
    `broken` all statements that do not. `files` go into the worker's folder, and `libraries` are
    the installed modules that the code imports. `old_prompts` are those that have changed since
    the student's copy, and `changed_steps` the steps that have. `notes` are reasons to look.
    `personal` is the released data for `lofcheck.my_data`, if the code calls it.
    """

    statements: list[Statement]
    cells: list[Cell]
    started: frozenset[str]
    files: dict[str, bytes] = field(default_factory=dict)
    syntax_errors: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    setup: tuple[Statement, ...] = ()
    checked_at: dict[str, int] = field(default_factory=dict)
    broken: list[Statement] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    passed_checks: dict[str, PassedCheck] = field(default_factory=dict)
    old_prompts: dict[str, str] = field(default_factory=dict)
    changed_steps: frozenset[str] = frozenset()
    personal: Mapping[str, Personal] = field(default_factory=dict)
