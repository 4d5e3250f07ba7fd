"""The sheet of inputs and results, and a sheet of steps for each variant."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from lofref.arrays import Floats
from lofref.scores import Variant
from lofref.workbook import charts
from lofref.workbook.cells import Area, highlight, put, put_text
from lofref.workbook.steps import Quantity, Step

NEIGHBOR_COLOR, OUTLIER_COLOR = "FFCFE4F5", "FFF8CBAD"


@dataclass(frozen=True)
class Inputs:
    """Where the editable cells lie on the sheet "Points"."""

    k: Area
    thresholds: dict[Variant, Area]
    names: Area
    points: Area


@dataclass(frozen=True)
class Seen:
    """A quantity as seen from the cell of the points p and o. `steps` explains the three views."""

    area: Area
    p: int
    o: int

    def __str__(self) -> str:
        if self.area.width == 1:
            return self.area.cell(self.p).address("$", "")
        return self.area.cell(self.p, self.o).address("", "")

    @property
    def row(self) -> str:
        return self.area.row(self.p).address("$", "")

    @property
    def other(self) -> str:
        return self.area.cell(self.o).address()


def write_inputs(
    sheet: Worksheet,
    points: Floats,
    names: Sequence[str],
    columns: Sequence[str],
    k: int,
    variants: Sequence[Variant],
) -> Inputs:
    count, width = points.shape
    top = 7 + len(variants)
    inputs = Inputs(
        k=Area(4, 2),
        thresholds={variant: Area(row, 2) for row, variant in enumerate(variants, start=5)},
        names=Area(top, 1, count),
        points=Area(top, 2, count, width),
    )
    put_text(sheet, Area(1, 1), "Local Outlier Factor", "title")
    advice = "Change a yellow cell and every step follows. If Excel asks, click Enable Editing."
    put_text(sheet, Area(2, 1), advice, "note")
    put_text(sheet, inputs.k.cell(0, -1), "k", "name")
    put(sheet, inputs.k, k, "input")
    _allow(sheet, inputs.k, "whole", 1, count - 1, f"k is a whole number from 1 to {count - 1}.")
    for variant, at in inputs.thresholds.items():
        put_text(sheet, at.cell(0, -1), f"{variant.score} threshold", "name")
        put(sheet, at, variant.threshold, "input")

    put_text(sheet, inputs.names.cell(-1), "point", "name")
    for column, heading in enumerate(columns):
        put_text(sheet, inputs.points.cell(-1, column), heading, "heading")
    for row, name in enumerate(names):
        put_text(sheet, inputs.names.cell(row), name, "name")
        for column, value in enumerate(points[row].tolist()):
            put(sheet, inputs.points.cell(row, column), value, "input")
    _allow(sheet, inputs.points, "decimal", -1e150, 1e150, "A coordinate is a number.")
    # Deleting or pasting gets past the validation, and a spreadsheet reads an empty cell as 0.
    alarm = "The scores are not valid: k and every coordinate must be a number."
    complete = f"COUNT({inputs.k.address()},{inputs.points.address()})={points.size + 1}"
    put(sheet, Area(3, 1), f'=IF({complete},"","{alarm}")', "step")
    return inputs


def write_steps(
    sheet: Worksheet, inputs: Inputs, variant: Variant, steps: list[Step], blank: Collection[str]
) -> dict[str, Area]:
    """Write one block for each step, and return where each quantity lies."""
    count = inputs.points.height
    names = [f"=Points!{inputs.names.cell(row).address()}" for row in range(count)]
    fixed = {
        "k": f"Points!{inputs.k.address()}",
        "threshold": f"Points!{inputs.thresholds[variant].address()}",
        "points": f"Points!{inputs.points.address()}",
    }
    coordinates = [f"Points!{inputs.points.row(row).address()}" for row in range(count)]
    areas: dict[str, Area] = {}

    def formula(quantity: Quantity, p: int, o: int) -> str | int:
        if p == o and quantity.diagonal is not None:
            return quantity.diagonal
        seen = {name: Seen(area, p, o) for name, area in areas.items() if name in quantity.formula}
        return quantity.formula.format(p=coordinates[p], o=coordinates[o], **fixed, **seen)

    put_text(sheet, Area(1, 1), variant.title, "title")
    for number, step in enumerate(steps):
        top, left = 6 + number * (count + 4), 2
        task = ": fill in the yellow cells" if step.key in blank else ""
        put_text(sheet, Area(top - 3, 1), f"Step {number + 1}. {step.title}{task}", "step")
        put_text(sheet, Area(top - 2, 1), step.text, "note")
        for row, name in enumerate(names):
            put(sheet, Area(top + row, 1), name, "name")
        for quantity in step.quantities:
            headings = [quantity.heading] if quantity.heading else names
            area = areas[quantity.name] = Area(top, left, count, len(headings))
            left += area.width
            for o, heading in enumerate(headings):
                put(sheet, area.cell(-1, o), heading, "heading")
                for p in range(count):
                    if step.key in blank:
                        cell = put(sheet, area.cell(p, o), None, "input")
                    else:
                        cell = put(sheet, area.cell(p, o), formula(quantity, p, o), "formula")
                    cell.number_format = quantity.number_format
    highlight(sheet, areas["neighbor"], "1", NEIGHBOR_COLOR)
    highlight(sheet, areas["verdict"], '"outlier"', OUTLIER_COLOR)
    return areas


def write_results(sheet: Worksheet, inputs: Inputs, found: dict[Variant, dict[str, Area]]) -> None:
    """Repeat each variant's scores and verdicts beside the points, and chart them."""
    points = inputs.points
    left = points.left + points.width
    drawn = [charts.scatter(sheet, points)] if points.width > 1 else []
    for variant, areas in found.items():
        scores, verdicts = (Area(points.top, column, points.height) for column in (left, left + 1))
        left += 2
        for name, heading, area in (
            ("score", variant.score, scores),
            ("verdict", "verdict", verdicts),
        ):
            put_text(sheet, area.cell(-1), heading, "heading")
            for row in range(points.height):
                source = f"'{variant.title}'!{areas[name].cell(row).address()}"
                cell = put(sheet, area.cell(row), f'=IF({source}="","",{source})', "formula")
                cell.number_format = "0.0000"
        highlight(sheet, verdicts, '"outlier"', OUTLIER_COLOR)
        drawn.append(charts.bars(sheet, scores, inputs.names, variant))
    for number, chart in enumerate(drawn):
        sheet.add_chart(chart, Area(4 + 15 * number, left + 1).address("", ""))


def _allow(
    sheet: Worksheet,
    area: Area,
    kind: Literal["whole", "decimal"],
    low: float,
    high: float,
    error: str,
) -> None:
    rule = DataValidation(
        kind, f"{low:G}", f"{high:G}", operator="between", showErrorMessage=True, error=error
    )
    rule.add(area.address("", ""))
    sheet.add_data_validation(rule)
