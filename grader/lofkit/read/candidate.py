"""One notebook or script, read as an attempt at a lab."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from lofkit.read.formats import (
    RawCell,
    notebook_cells,
    parse_json,
    script_cells,
    script_text,
)
from lofkit.read.gather import MB
from lofkit.read.older import Changes, brought_up_to_date, build_of
from lofkit.read.outline import outline_of
from lofkit.read.placing import Layout, lay_out
from lofkit.read.program import attempts, cell_name, rejoined, retyped
from lofkit.read.statements import (
    MAX_STATEMENTS,
    TOO_MANY_STATEMENTS,
    parse_statements,
)
from lofkit.read.work import Statement, Template, Unreadable

LOOKS_LIKE_NOTEBOOK = re.compile(rb'\W{0,99}\{\s*"(cells|metadata|nbformat|worksheets)"')


class OtherWork(Unreadable):
    """The file is sound, but it is not this lab."""


@dataclass(frozen=True)
class Candidate:
    """`defines` are all the names that it binds, and `attempts` the steps that it works on."""

    path: PurePosixPath
    is_script: bool
    statements: list[Statement]
    layout: Layout
    defines: frozenset[str]
    attempts: dict[str, Statement]
    changes: Changes
    is_older: bool
    stamps: list[str]

    @property
    def is_blank(self) -> bool:
        return not self.attempts and not self.layout.answers


def read_candidate(
    path: PurePosixPath, content: bytes, template: Template, code_mb: float
) -> Candidate | None:
    """None for a file that does not claim to be the lab, such as a helper module or data."""
    is_named_notebook = ".ipynb" in path.name.lower()
    if not LOOKS_LIKE_NOTEBOOK.match(content):
        text = script_text(content)
        names = "|".join(map(re.escape, template.steps + template.questions))
        mentions = (
            rf"(?:^[ \t]*(?:def +)?|^from \S+ import .*|\\n?def |'def |question=\")(?:{names})\b"
        )
        is_python = path.suffix.lower() == ".py"
        if (is_python or not is_named_notebook or "\ndef " in text) and any(
            name in text for name in template.steps + template.questions
        ):
            check_size(len(text) - embedded_size(text), code_mb)
            if re.search(mentions if is_python else rf"^def (?:{names})\(", text, re.M):
                return candidate_of(path, script_cells(text), template, code_mb, text)
        if not is_named_notebook:
            return None
    if not content.strip():
        raise Unreadable("is empty. Save the notebook and hand it in again")
    if content.startswith(b"%PDF"):
        raise Unreadable("is a PDF under another name")
    notebook = parse_json(content)
    return candidate_of(path, notebook_cells(notebook), template, code_mb, build=build_of(notebook))


def embedded_size(script: str) -> int:
    """Exports carry the lab's pictures in comments, and those are not code."""
    return sum(map(len, re.findall(r";base64,[\w+/=]+", script)))


def check_size(size: int, code_mb: float) -> None:
    if size > code_mb * MB:
        raise Unreadable(f"has over {code_mb:g} MB of code (code_mb). Delete any pasted data")


def candidate_of(
    path: PurePosixPath,
    cells: list[RawCell],
    template: Template,
    code_mb: float,
    script: str | None = None,
    build: object = None,
) -> Candidate:
    outline = outline_of(template)
    stamps = [stamp for cell in cells for stamp in cell.stamps]
    cells, changes = brought_up_to_date(cells, build, template)
    if script is None:  # In a script, Markdown that looks like code was commented out.
        cells = retyped(cells, outline)
    check_size(sum(len(cell.source) for cell in cells if cell.kind == "code"), code_mb)
    cells = rejoined(cells)
    by_cell = [
        parse_statements(cell.source, cell_name(index)) if cell.kind == "code" else ()
        for index, cell in enumerate(cells)
    ]
    if script is None:
        statements = [statement for cell in by_cell for statement in cell]
    else:
        statements = list(
            parse_statements(re.sub(r"(?m)^#.*;base64,.*", "#", script), cell_name(0))
        )
    if len(statements) > MAX_STATEMENTS:
        raise Unreadable(TOO_MANY_STATEMENTS)
    defines = frozenset(name for statement in statements for name in statement.binds)
    layout = lay_out(cells, by_cell, outline)
    counted = attempts(statements, template.steps)
    is_older = build not in (None, build_of(template.notebook))
    candidate = Candidate(
        path, script is not None, statements, layout, defines, counted, changes, is_older, stamps
    )
    check_lab(candidate, template)
    return candidate


def check_lab(candidate: Candidate, template: Template) -> None:
    """Labs may share names, and a student may paste a whole earlier lab into this one."""

    def share(steps: tuple[str, ...], without: tuple[str, ...]) -> float:
        telling = set(steps) - set(without)
        return len(telling & candidate.defines) / len(telling) if telling else 0

    for lab, steps in template.other_labs.items():
        ours = share(template.steps, steps)
        if ours < 0.5 and share(steps, template.steps) > max(ours, 0.25):
            raise OtherWork(f"looks like {lab}, not {template.lab}")
    has_imports = any(statement.star_import for statement in candidate.statements)
    if candidate.defines.isdisjoint(template.steps) and not (
        has_imports or candidate.layout.answers
    ):
        raise OtherWork(f"has none of the functions of {template.lab}")
