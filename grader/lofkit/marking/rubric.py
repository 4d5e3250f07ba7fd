"""A question's rubric, which ends its model answer in the lab file:

    Rubric:
    - `scores` (1) both scores, with their cause
      16/9 and 17/16. Charge an arithmetic slip once.
    - `verdict` (1.5) an argued verdict

Students read an item's first line, and only markers the lines below it. Marks are stored by the
item's id, so items can be reworded, reordered and given other points.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from lofkit.errors import UserError
from lofkit.text import counted, number

MOST_ITEMS = 9  # one for each digit key
HEADING = re.compile(r"^[#*_ ]*rubric[*_: ]*$", re.IGNORECASE | re.MULTILINE)
SUMMARY = re.compile(r"^\*Rubric: .*\*$", re.MULTILINE)
ITEM = re.compile(
    r"[-*+] +`?(?P<id>[A-Za-z]\w*)`?:? +\((?P<points>\d*\.?\d+)(?: points?)?\):? +(?P<text>\S.*)",
    re.ASCII,
)


@dataclass(frozen=True)
class Item:
    """`text` is public, and `guidance` is for markers. Both are Markdown."""

    id: str
    points: float
    text: str
    guidance: str = ""


@dataclass(frozen=True)
class Rubric:
    """A question without a rubric has no `items`."""

    model_answer: str
    items: tuple[Item, ...] = ()

    @property
    def points(self) -> float:
        return self.score([item.id for item in self.items])

    def score(self, ticked: Collection[str]) -> float:
        return round(sum(item.points for item in self.items if item.id in ticked), 6)

    def summary(self) -> str:
        """The last paragraph of the prompt."""
        items = "; ".join(f"{item.text} ({number(item.points)})" for item in self.items)
        return f"*Rubric: {items}. In all, {counted(self.points, 'point')}.*"

    def without_summary(self, prompt: str) -> str:
        """For pages that show the items themselves."""
        return SUMMARY.sub("", prompt) if self.items else prompt


def parse_rubric(question: str, cell: str) -> Rubric:
    """From the source of a question's cell."""
    model_answer, *lists = HEADING.split(cell)
    if not lists:
        return Rubric(cell.strip())
    blocks = re.split(r"\n(?=\S)", "".join(lists).strip())
    items = tuple(parse_item(question, block) for block in blocks)
    ids = [item.id.casefold() for item in items]
    if repeated := [id for id in ids if ids.count(id) > 1]:
        raise UserError(f"The rubric of {question} has two items `{repeated[0]}`. Rename one.")
    if len(items) > MOST_ITEMS:
        raise UserError(
            f"The rubric of {question} has {len(items)} items, and markers have {MOST_ITEMS} "
            "digit keys. Merge some items, or split the question."
        )
    return Rubric(model_answer.strip(), items)


def parse_item(question: str, block: str) -> Item:
    first, *rest = block.split("\n")
    if not (item := ITEM.fullmatch(first.strip())):
        raise UserError(
            f"Cannot read the line {first!r} in the rubric of {question}. Write an item like "
            '"- `reason` (1.5) the reason", and indent notes for markers below it.'
        )
    guidance = "\n".join(line.strip() for line in rest).strip()
    return Item(item["id"], float(item["points"]), item["text"].rstrip(".;"), guidance)


def notebook_rubrics(notebook: dict[str, Any]) -> dict[str, Rubric]:
    """Of each question in a source notebook."""
    roles = ((cell, cell["metadata"].get("nbgrader", {})) for cell in notebook["cells"])
    return {
        role["grade_id"]: parse_rubric(role["grade_id"], "".join(cell["source"]))
        for cell, role in roles
        if cell["cell_type"] == "markdown" and role.get("solution")
    }
