"""Native charts, which follow the cells as they change."""

from typing import Any

from openpyxl.chart import BarChart, Reference, ScatterChart
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.worksheet.worksheet import Worksheet

from lofref.scores import Variant
from lofref.workbook.cells import Area

COLOR = "3E7CB1"


def scatter(sheet: Worksheet, points: Area) -> Any:
    x, y = (_reference(sheet, Area(points.top, points.left + n, points.height)) for n in (0, 1))
    series: Any = SeriesFactory(y, x)
    series.marker.symbol, series.marker.size = "circle", 7
    series.marker.graphicalProperties = GraphicalProperties(solidFill=COLOR)
    series.graphicalProperties.line.noFill = True
    title = "The points" if points.width == 2 else "The first two columns"
    return _finished(ScatterChart(varyColors=False, ser=[series]), title)


def bars(sheet: Worksheet, scores: Area, names: Area, variant: Variant) -> Any:
    series: Any = SeriesFactory(_reference(sheet, scores))
    series.graphicalProperties.solidFill = COLOR
    chart = BarChart(varyColors=False, ser=[series])
    chart.set_categories(_reference(sheet, names))
    side = "high" if variant.outliers_are_high else "low"
    return _finished(chart, f"{variant.score}: outliers are {side}")


def _finished(chart: Any, title: str) -> Any:
    chart.title, chart.legend, chart.width, chart.height = title, None, 13, 7
    # Left unset, these make Excel hide the axes and lay the title over the plot.
    chart.x_axis.delete = chart.y_axis.delete = chart.title.overlay = False
    chart.y_axis.number_format, chart.roundedCorners = "General", False
    chart.x_axis.majorGridlines = chart.y_axis.majorGridlines = None
    return chart


def _reference(sheet: Worksheet, column: Area) -> Reference:
    return Reference(sheet, column.left, column.top, column.left, column.top + column.height - 1)
