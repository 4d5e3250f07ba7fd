"""Notebooks and scripts as plain lists of cells. Errors read as the rest of "lab1.ipynb ..."."""

import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from lofkit.lofcheck.stamp import STAMP_PATTERN
from lofkit.payload import without_payload
from lofkit.read.colab import from_colab
from lofkit.read.gather import clean
from lofkit.read.work import Unreadable

MAX_CELLS = 2000
MAX_LINES = 50_000
MAX_PICTURE_BYTES = 8_000_000
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# As git writes them, and as nbdime writes them into Markdown cells.
MERGE_MARKER = re.compile(r"(^|<b>)<{7} \S", re.M)
EXPORT_LINE = re.compile(r"^# ?(In ?\[[ \d*]*\]:?|!/.*|(-\*- )?coding[:=].*)$", re.M)
MERGE_CONFLICT = "has merge markers (<<<<<<<). Resolve the conflict and hand it in again"


@dataclass(frozen=True)
class RawCell:
    """`labels` are the grade id and cell id that it came with, which may be stale or copied.

    `stamps` are what passed checks left in its saved output.
    """

    kind: str
    source: str
    labels: tuple[str, ...] = ()
    stamps: tuple[str, ...] = ()


def entry(record: object, *keys: str) -> object:
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def joined(text: object) -> str | None:
    """A notebook stores text whole, or as a list of lines."""
    if isinstance(text, list) and all(isinstance(line, str) for line in text):
        return "".join(text)
    return text if isinstance(text, str) else None


def raw_cell(cell: object) -> RawCell:
    if (source := joined(entry(cell, "source"))) is None:
        raise Unreadable("is damaged: a cell has no text. Save it again from Jupyter")
    labels = (
        entry(cell, "metadata", "nbgrader", "grade_id"),
        entry(cell, "metadata", "question"),
        entry(cell, "id"),
        entry(cell, "metadata", "id"),  # where Colab keeps it
    )
    kind = entry(cell, "cell_type")
    return RawCell(
        "markdown" if kind in ("markdown", "raw", "heading") else "code",
        with_pictures(
            without_payload(clean(source)).removeprefix("\ufeff"), entry(cell, "attachments")
        ),
        tuple(label for label in labels if isinstance(label, str)),
        tuple(stamps_in(entry(cell, "outputs"))),
    )


def stamps_in(outputs: object) -> Iterator[str]:
    for output in outputs if isinstance(outputs, list) else ():
        yield from re.findall(STAMP_PATTERN, joined(entry(output, "data", "text/html")) or "")


def with_pictures(source: str, attachments: object) -> str:
    """Put pasted pictures into the text, so that they go wherever it goes."""
    unused = dict(attachments) if isinstance(attachments, dict) else {}

    def inline(link: re.Match[str]) -> str:
        bundle = unused.pop(link[1], None) or unused.pop(unquote(link[1]), None)
        for kind in PICTURE_TYPES:
            content = "".join((joined(entry(bundle, kind)) or "").split())
            if len(content) < MAX_PICTURE_BYTES and re.fullmatch(r"[A-Za-z0-9+/=]+", content):
                return f"(data:{kind};base64,{content})"
        return link[0]

    return re.sub(r"\(attachment:([^)\n]{1,200})\)", inline, source) if unused else source


def notebook_cells(notebook: Any) -> list[RawCell]:
    if entry(notebook, "worksheets") and not entry(notebook, "cells"):
        notebook = upgraded(notebook)
    cells = entry(notebook, "cells")
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook: it has no cells")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has over {MAX_CELLS} cells. Delete those that are not needed")
    found = [raw_cell(cell) for cell in cells]
    check_text([cell.source for cell in found])
    return found


def check_text(sources: list[str]) -> None:
    if sum(source.count("\n") for source in sources) > MAX_LINES:
        raise Unreadable(f"has over {MAX_LINES} lines. Delete those that are not needed")
    if any("<<<<<<<" in source and MERGE_MARKER.search(source) for source in sources):
        raise Unreadable(MERGE_CONFLICT)


def upgraded(notebook: dict[str, Any]) -> Any:
    from nbformat import v3, v4

    try:
        sheets = v3.to_notebook_json(notebook).worksheets
        cells = [cell for sheet in sheets for cell in sheet.cells]
        return {"cells": list(map(v4.convert.upgrade_cell, cells))}
    except Exception:
        raise Unreadable("is a damaged notebook of an old format") from None


def parse_json(content: bytes) -> Any:
    try:
        return json.loads(content, strict=False)
    except (ValueError, RecursionError):
        if b"\n<<<<<<< " in content or content.startswith(b"<<<<<<< "):
            raise Unreadable(MERGE_CONFLICT) from None
        raise Unreadable(
            "is cut short or damaged: it is not valid JSON. Save it again from Jupyter"
        ) from None


def script_text(content: bytes) -> str:
    return without_payload(from_colab(clean(content.decode("utf-8-sig", errors="replace"))))


def script_cells(text: str) -> list[RawCell]:
    """For showing a script and finding its written answers. What runs is the text itself."""
    import jupytext

    check_text([text])
    style = "py:percent" if re.search(r"^# ?%%( |$)", text, re.M) else "py:light"
    try:
        with warnings.catch_warnings(action="ignore"):
            return notebook_cells(jupytext.reads(EXPORT_LINE.sub("", text), style))
    except Exception:  # Such as a broken header, which does not keep the script from running.
        return [RawCell("code", text)]
