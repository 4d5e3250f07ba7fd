"""A lab's one file in solutions/, read into nbgrader's source notebook."""

import ast
import base64
import hashlib
import itertools
import mimetypes
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import jupytext
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, v4

from lofkit.built import build_stamp
from lofkit.errors import UserError
from lofkit.marking.rubric import Rubric, parse_rubric
from lofkit.read.work import check_cell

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

    def prompts(self) -> dict[str, NotebookNode]:
        """For each step and question, the prose right before it, if there is some."""
        return {
            name: before
            for before, cell in itertools.pairwise(self.cells)
            if (name := cell.metadata.get("step") or cell.metadata.get("question"))
            and before.cell_type == "markdown"
            and not before.metadata.keys() & {"hints", "question"}
        }

    def rubric(self, question: str) -> Rubric:
        return parse_rubric(question, self.marked("question")[question].source)

    def question_points(self, question: str) -> float:
        rubric = self.rubric(question)
        return rubric.points if rubric.items else self.marked("question")[question].metadata.points

    def notebook(self, points: Mapping[str, float], rules: Mapping[str, str]) -> NotebookNode:
        """With the solutions in, as nbgrader's generate_assignment wants it.

        `rules` has a paragraph to end the prompt of some steps.
        """
        cells: list[NotebookNode] = []
        prompts, rubrics = self.prompts(), {q: self.rubric(q) for q in self.marked("question")}
        endings = {name: rubric.summary() for name, rubric in rubrics.items() if rubric.items}
        for cell in self.cells:
            name = cell.metadata.get("step") or cell.metadata.get("question")
            if ending := endings.get(name) or rules.get(name):
                if name not in prompts:
                    cells.append(v4.new_markdown_cell("", id=f"given-{name}"))
                cells[-1].source = f"{cells[-1].source}\n\n{ending}".lstrip()
            cells += self.notebook_cells(cell, points)
        seen: set[str] = set()
        for cell in cells:
            while cell.id in seen:
                cell.id += "-again"
            seen.add(cell.id)
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        return v4.new_notebook(cells=cells, metadata=metadata | {"lofkit": build_stamp(self.path)})

    def notebook_cells(
        self, cell: NotebookNode, points: Mapping[str, float]
    ) -> Iterator[NotebookNode]:
        if name := cell.metadata.get("step"):
            yield graded_cell("code", name, cell.source, solution=True)
            yield graded_cell("code", check_cell(name), f"lofcheck.check({name})", points[name])
        elif name := cell.metadata.get("question"):
            yield graded_cell("markdown", name, cell.source, points[name], solution=True)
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


def cell_name(cell: NotebookNode) -> str:
    return "the cell that starts " + repr(cell.source.strip().partition("\n")[0][:60])


def flaw(cell: NotebookNode, name: Any, taken: set[str]) -> str:
    which = cell_name(cell)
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
        return question_flaw(cell, name)
    if f"\ndef {name}(" not in f"\n{cell.source}" or not SOLUTION.search(cell.source):
        return f"the step {name} needs `def {name}(`, then ### BEGIN SOLUTION and ### END SOLUTION."
    return ""


def question_flaw(cell: NotebookNode, name: str) -> str:
    rubric, points = parse_rubric(name, cell.source), cell.metadata.get("points")
    if cell.cell_type != "markdown" or not (rubric.items or type(points) in (int, float)):
        return f'write # %% [markdown] question="{name}", and give it a rubric or points=N'
    if rubric.items and points not in (None, rubric.points):
        return f"the rubric of {name} sets its points. Remove points={points}."
    if rubric.items and "BEGIN SOLUTION" in cell.source:
        return f"remove ### BEGIN SOLUTION from {name}: students would get the rest of the cell."
    return ""
