"""LOF in Excel: an .xlsx file of live formulas, one block for each step.

After the idea of the article "The Machine Learning Advent Calendar Day 9: LOF in Excel".
"""

import io
import zipfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from numpy.typing import ArrayLike
from openpyxl import Workbook
from openpyxl.writer.excel import ExcelWriter

from lofref import display
from lofref.inputs import read_k, read_metric, read_points
from lofref.scores import CLASSIC, SIMPLIFIED
from lofref.workbook import cells, sheets
from lofref.workbook.steps import ORDER, steps

__all__ = ["MAX_COLUMNS", "MAX_POINTS", "ORDER", "write_workbook"]

MAX_POINTS = 100
MAX_COLUMNS = 100

_METHODS = {"ard": (SIMPLIFIED, "manhattan"), "lof": (CLASSIC, "euclidean")}
_EPOCH = (1980, 1, 1, 0, 0, 0)  # the earliest time that a zip file can hold


def write_workbook(
    points: ArrayLike,
    path: Path | str,
    *,
    k: int,
    methods: Sequence[str] = ("ard", "lof"),
    metric: str | None = None,
    blank_from: str | None = None,
) -> None:
    """Write a sheet of points and results, and a sheet of steps for each of the `methods`.

    `blank_from` names a step of `ORDER`: its cells and all later ones are left for a student to
    fill in, and their formulas appear nowhere in the file. Equal arguments give equal bytes.
    """
    table = read_points(points)
    count, width = table.points.shape
    if count > MAX_POINTS or width > MAX_COLUMNS:
        raise ValueError(
            f"a workbook holds at most {MAX_POINTS} points and {MAX_COLUMNS} columns, not "
            f"{count:,} and {width:,}, since it has formulas for every pair; take a sample"
        )
    if not methods or not set(methods) <= set(_METHODS):
        raise ValueError(f"methods must list 'ard', 'lof' or both, not {methods!r}")
    if blank_from not in (None, *ORDER):
        raise ValueError(f"blank_from must be one of {', '.join(ORDER)}, not {blank_from!r}")
    blank = ORDER[ORDER.index(blank_from) :] if blank_from else ()
    chosen = [_METHODS[method] for method in methods]
    metrics = {variant: read_metric(metric or usual).name for variant, usual in chosen}
    labels = range(count) if table.labels is None else table.labels
    names = [display.point_name(label) for label in labels]
    columns = display.column_names(table.columns, width)

    book = Workbook()
    book.remove(book.worksheets[0])
    cells.add_styles(book)
    front = book.create_sheet("Points")
    inputs = sheets.write_inputs(front, table.points, names, columns, read_k(k, count), [*metrics])
    found = {
        variant: sheets.write_steps(
            book.create_sheet(variant.title), inputs, variant, steps(variant, name), blank
        )
        for variant, name in metrics.items()
    }
    sheets.write_results(front, inputs, found)
    for sheet in book.worksheets:
        cells.lay_out(sheet, max(map(len, names)))
    Path(path).write_bytes(_timeless_bytes(book))


def _timeless_bytes(book: Workbook) -> bytes:
    """The file without clock times, and uncompressed, since builds of zlib differ in output."""
    book.properties.creator = "lofref"
    book.properties.created = book.properties.modified = datetime(*_EPOCH)
    draft, final = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(draft, "w")).save()  # book.save would stamp the time
    with zipfile.ZipFile(draft) as source, zipfile.ZipFile(final, "w") as target:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name, _EPOCH)
            entry.create_system = 0
            target.writestr(entry, source.read(name))
    return final.getvalue()
