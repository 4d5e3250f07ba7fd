"""A lab's one file in solutions/, read into nbgrader's source notebook."""

import ast
import base64
import hashlib
import mimetypes
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import jupytext
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, v4

from lofkit.built import build_stamp
from lofkit.errors import UserError

MARKS = {"step", "hints", "question", "points", "lines_to_next_cell"}
SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)
PICTURE = re.compile(r"!\[([^\]]*)\]\((?!https?:|data:)([^)\s]+)\)")
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class Master:
    path: Path
    cells: list[NotebookNode]

    def marked(self, role: str) -> dict[str, NotebookNode]:
        return {cell.metadata[role]: cell for cell in self.cells if role in cell.metadata}

    @property
    def steps(self) -> list[str]:
        return list(self.marked("step"))

    def hints(self, step: str) -> list[str]:
        cell = self.marked("hints").get(step)
        items = re.split(r"^\d+\. ", cell.source, flags=re.MULTILINE)[1:] if cell else []
        return [" ".join(item.split()) for item in items]

    def namespace(self) -> dict[str, Any]:
        """The solutions, after the setup cell."""
        setup = next(cell for cell in self.cells if cell.cell_type == "code")
        namespace: dict[str, Any] = {}
        sys.modules["lofcheck"] = mock.Mock()
        try:
            for cell in (setup, *self.marked("step").values()):
                exec(cell.source, namespace)
        finally:
            del sys.modules["lofcheck"]
        return namespace

    def notebook(self, points: dict[str, float]) -> NotebookNode:
        """With the solutions in, as nbgrader's generate_assignment wants it."""
        cells = [made for cell in self.cells for made in self.notebook_cells(cell, points)]
        seen: set[str] = set()
        for cell in cells:
            while cell.id in seen:
                cell.id += "-again"
            seen.add(cell.id)
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        return v4.new_notebook(cells=cells, metadata=metadata | {"lofkit": build_stamp(self.path)})

    def notebook_cells(
        self, cell: NotebookNode, points: dict[str, float]
    ) -> Iterator[NotebookNode]:
        if name := cell.metadata.get("step"):
            yield graded_cell("code", name, cell.source, solution=True)
            yield graded_cell("code", f"check_{name}", f"lofcheck.check({name})", points[name])
        elif name := cell.metadata.get("question"):
            yield graded_cell("markdown", name, cell.source, cell.metadata.points, solution=True)
        elif "hints" not in cell.metadata:
            id = f"given-{hashlib.sha256(cell.source.encode()).hexdigest()[:8]}"
            if cell.cell_type == "code":
                yield v4.new_code_cell(cell.source, id=id)
            else:
                yield v4.new_markdown_cell(PICTURE.sub(self.embed, cell.source), id=id)

    def embed(self, link: re.Match[str]) -> str:
        """A picture inside the notebook shows in Colab, formgrader and feedback alike."""
        file = self.path.parent / link[2]
        if not file.is_file():
            raise UserError(f"{self.path} shows the picture {file}, which is missing.")
        content = base64.b64encode(file.read_bytes()).decode()
        return f"![{link[1]}](data:{mimetypes.guess_type(file)[0]};base64,{content})"


def graded_cell(
    kind: str, id: str, source: str, points: float | None = None, *, solution: bool = False
) -> NotebookNode:
    role = {"grade_id": id, "schema_version": 3, "task": False, "solution": solution}
    role |= {"grade": points is not None, "locked": not solution}
    role |= {} if points is None else {"points": points}
    make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    cell: NotebookNode = make(source, id=id, metadata={"nbgrader": role})
    return cell


def read_master(path: Path) -> Master:
    cells = jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt="py:percent").cells
    names: set[str] = set()
    for cell in cells:
        name = cell.metadata.get("step") or cell.metadata.get("question")
        if problem := flaw(cell, name, names):
            raise UserError(f"{path}: {problem}")
        names.add(name)
    master = Master(path, cells)
    if not master.steps:
        raise UserError(f'{path} has no step. Start one with the line: # %% step="name"')
    if "step" in next(cell for cell in cells if cell.cell_type == "code").metadata:
        raise UserError(
            f"{path} needs a setup cell, with `import lofcheck`, before its first step."
        )
    return master


def flaw(cell: NotebookNode, name: Any, taken: set[str]) -> str:
    which = "the cell that starts " + repr(cell.source.strip().partition("\n")[0][:60])
    if marks := cell.metadata.get("incorrectly_encoded_metadata"):
        return f'cannot read the marks {marks!r}. Write them like question="why" points=3'
    if unknown := set(cell.metadata) - MARKS:
        return f"{which} has the unknown mark {min(unknown)!r}."
    if cell.cell_type == "code":
        try:
            ast.parse(TransformerManager().transform_cell(cell.source))  # type: ignore[no-untyped-call]
        except SyntaxError as error:
            return f"{which} is not valid Python: {error.msg}, in {(error.text or '').strip()!r}."
    if name is None:
        leaks = "BEGIN SOLUTION" in cell.source
        return f'{which} holds a solution. Mark it: # %% step="name"' if leaks else ""
    if not re.fullmatch(r"[A-Za-z]\w{0,50}", str(name), re.ASCII) or name in taken:
        return f"{name!r} is used twice, or is not a name of letters, digits and underscores."
    if "question" in cell.metadata:
        has_points = type(cell.metadata.get("points")) in (int, float)
        is_sound = has_points and cell.cell_type == "markdown"
        return "" if is_sound else f'write # %% [markdown] question="{name}" points=N'
    if f"\ndef {name}(" not in f"\n{cell.source}" or not SOLUTION.search(cell.source):
        return f"the step {name} needs `def {name}(`, then ### BEGIN SOLUTION and ### END SOLUTION."
    return ""
