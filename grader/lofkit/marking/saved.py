"""The CSV that a marking page saves, as it comes back: perhaps by way of a spreadsheet."""

import re
from dataclasses import dataclass
from pathlib import Path

from lofkit.errors import UserError
from lofkit.marking.answers import is_key
from lofkit.marking.marks import Mark
from lofkit.marking.progress import Progress
from lofkit.marking.shares import NAME
from lofkit.platforms.tables import Row, cell, heading, read_table
from lofkit.settings import check_format

FORMAT = 1
# The key comes last, so that a file that was cut short cannot pass for a lower mark.
COLUMNS = (
    "format",
    "lab",
    "question",
    "marker",
    "earned",
    "missed",
    "points_added",
    "comment",
    "passed",
    "changed",
    "answer",
)
HEADINGS = set(map(heading, COLUMNS))
NUMBER = re.compile(r"[-+]?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?", re.ASCII)
CLOCK = re.compile(r"[tT]\d{1,15}", re.ASCII)
YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False, "": False}


@dataclass(frozen=True)
class SavedMark:
    """`where` is the file and row, for messages."""

    where: str
    question: str
    key: str
    marker: str
    changed: int
    mark: Mark


def read_saved(path: Path, progress: Progress) -> list[SavedMark]:
    if (table := read_table(path, is_header)) is None:
        raise UserError(
            f"{path} is not a file of marks, which has the columns {', '.join(COLUMNS)}. Give the "
            "CSV that a marking page's Save button downloads. Nothing was taken."
        )
    columns, marks = {name: table.column(name) for name in COLUMNS}, []
    for number, row in enumerate(table.rows, 1):
        if number > table.top and any(map(str.strip, row)) and not is_header(row):
            cells, where = (
                {name: cell(row, columns[name]) for name in COLUMNS},
                f"{path}, row {number}",
            )
            if problem := flaw(cells, progress, path):
                raise UserError(f"{where}: {problem} Nothing was taken.")
            marks.append(saved_mark(cells, where, progress))
    return marks


def is_header(row: Row) -> bool:
    return HEADINGS.issubset(map(heading, row))


def flaw(cells: dict[str, str], progress: Progress, path: Path) -> str:
    lab, question, again = progress.lab.name, cells["question"], "Save the page again."
    if NUMBER.fullmatch(cells["format"]):
        check_format(int(to_number(cells["format"])), FORMAT, path)
    if not is_key(cells["answer"].lower(), question):
        return f"the row is damaged, for its question and answer columns do not fit. {again}"
    if cells["lab"].casefold() != lab.casefold() or question not in progress.rubrics:
        return f"this marks {question} of {cells['lab']}, not a question of {lab}. Check the lab."
    known = {item.id.casefold() for item in progress.rubrics[question].items}
    earned, missed = ids_in(cells["earned"]), ids_in(cells["missed"])
    if unknown := earned - known:
        return (
            f"the rubric of {question} has no item `{min(unknown)}`. Correct the row, or put the "
            f"item back in solutions/{lab}.py and run `lofkit build {lab}`."
        )
    if both := earned & missed:
        return f"`{min(both)}` is both earned and missed. Keep it in one column."
    if cells["passed"].casefold() not in YES_OR_NO:
        return f"passed is {cells['passed']!r}. Write yes, or leave it empty."
    has_verdict = earned or missed or YES_OR_NO[cells["passed"].casefold()]
    if not NUMBER.fullmatch(cells["points_added"] or ("0" if has_verdict else "")):
        return f"points_added is {cells['points_added']!r}. Write a number such as 0 or -0.5."
    if not (NAME.fullmatch(cells["marker"]) and CLOCK.fullmatch(cells["changed"])):
        return f"the row is damaged in its marker or changed column. {again}"
    return ""


def ids_in(text: str) -> set[str]:
    return set(re.findall(r"[^\s,;]+", text.casefold()))


def to_number(text: str) -> float:
    return float(text.replace(",", ".") or 0)


def saved_mark(cells: dict[str, str], where: str, progress: Progress) -> SavedMark:
    items = progress.rubrics[cells["question"]].items
    earned, missed = (
        frozenset(item.id for item in items if item.id.casefold() in ids_in(cells[column]))
        for column in ("earned", "missed")
    )
    comment = "\n".join(cells["comment"].removeprefix("'").splitlines())
    passed = YES_OR_NO[cells["passed"].casefold()]
    mark = Mark(earned, missed, to_number(cells["points_added"]), comment, passed)
    changed = int(cells["changed"][1:])
    return SavedMark(
        where, cells["question"], cells["answer"].lower(), cells["marker"], changed, mark
    )
