"""The `lofref` command. Each command imports what it needs, so that `--help` is quick."""

from __future__ import annotations

import io
import sys
from collections.abc import Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import lofref
from lofref import display
from lofref.cli import options
from lofref.scores import CLASSIC, SIMPLIFIED

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from lofref.reading import PointTable
    from lofref.result import Result

COLUMNS = {"lof": "lof", "ard": "ard", "kdist": "k_distance", "iforest": "isolation_forest"}
VARIANTS = ("lof", "ard")
PICTURES = (".png", ".svg", ".pdf")
USUAL_THRESHOLDS = f"[default: {CLASSIC.threshold} for lof, {SIMPLIFIED.threshold} for ard]"


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="lofkit")
def main() -> None:
    """Find outliers with the Local Outlier Factor, and see why.

    FILE has one point a row: CSV or TSV (up to 100 MB), or xlsx (up to 50 MB
    unpacked).

    \b
      lofref score points.csv -k 20
      lofref explain points.csv -k 20 --point 7
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # so that no locale mangles names in a pipe


command = partial(options.on_table, main)


@command
@options.method(*COLUMNS)
@options.threshold("Add a column that flags scores above this (for ard: below).")
@options.output("-o", "--output", suffixes=(".csv",), help="Write the CSV to this file.")
def score(
    table: PointTable,
    k: int,
    metric: str | None,
    method: str,
    threshold: float | None,
    output: Path | None,
) -> None:
    """Score every point: a table on a terminal, CSV in a pipe."""
    from lofref.cli.tables import emit
    from lofref.inputs import read_threshold

    if method in VARIANTS:
        result = _result(table, k, metric, method)
        scores, ranking = result.to_frame(), display.outlyingness(result)
        if threshold is not None:
            scores["outlier"] = result.outliers(threshold)
    else:
        scores = _other_scores(table, k, metric, method)
        ranking = scores[COLUMNS[method]].to_numpy()
        if threshold is not None:
            scores["outlier"] = ranking > read_threshold(threshold)
    emit(scores, table.others, ranking, output)


@command
@options.method(*VARIANTS)
@options.point
@options.threshold(USUAL_THRESHOLDS)
@click.option("--fractions", is_flag=True, help="Show simple ratios exactly, as 7/8.")
@click.option("--theory/--no-theory", default=True, help="With or without the definitions.")
@options.output("-o", "--output", suffixes=(".html",), help="Write a page with pictures.")
def explain(
    table: PointTable,
    k: int,
    metric: str | None,
    method: str,
    point: str | None,
    threshold: float | None,
    fractions: bool,
    theory: bool,
    output: Path | None,
) -> None:
    """Work through every step with the file's numbers.

    Beyond 15 points, the steps follow one: --point, or else the most outlying.
    """
    from lofref import tutorial

    label = _label(table, point)
    result = _result(table, k, metric, method)
    steps = tutorial.explain(result, label, threshold=threshold, fractions=fractions, theory=theory)
    if output:
        output.write_text(steps.html(whole_page=True), encoding="utf-8")
        options.tell(f"Wrote {output}.")
    else:
        click.echo(steps)


@command
@options.method(*COLUMNS)
@options.point
@options.threshold(USUAL_THRESHOLDS)
@options.output("-o", "--output", suffixes=PICTURES, default="lof.png", help="PNG, SVG or PDF.")
def plot(
    table: PointTable,
    k: int,
    metric: str | None,
    method: str,
    point: str | None,
    threshold: float | None,
    output: Path,
) -> None:
    """Draw the scores and outliers; with --point, its neighborhood too."""
    from lofref import plots

    if method in VARIANTS:
        label, figure = _label(table, point), plots.new_figure()
        _result(table, k, metric, method).plot(threshold, point=label, ax=figure.add_subplot())
    elif point is None and threshold is None:
        figure = plots.plot_scores(table.points, _other_scores(table, k, metric, method))
    else:
        raise click.UsageError("--point and --threshold need --method lof or ard.")
    _save(figure, output)


@command
@options.methods(*COLUMNS)
@options.output("--plot", "picture", suffixes=PICTURES, help="Also draw them: PNG, SVG or PDF.")
@options.output("-o", "--output", suffixes=(".csv",), help="Write the CSV to this file.")
def compare(
    table: PointTable,
    k: int,
    metric: str | None,
    methods: Sequence[str],
    picture: Path | None,
    output: Path | None,
) -> None:
    """Set four detectors' scores and ranks side by side.

    Rank 1 is the most outlying.
    """
    from lofref.cli.tables import emit

    scores = lofref.detectors.compare(table.points, k=k, metric=metric)
    unwanted = [column for method, column in COLUMNS.items() if method not in methods]
    scores = scores.drop(columns=[*unwanted, *(f"{column}_rank" for column in unwanted)])
    if picture:
        from lofref.plots import plot_scores

        _save(plot_scores(table.points, scores), picture)
    emit(scores, table.others, -scores.filter(like="_rank").to_numpy().min(axis=1), output)


@command
@options.methods("ard", "lof")
@options.output("-o", "--output", suffixes=(".xlsx",), default="lof.xlsx", help="The workbook.")
def workbook(
    table: PointTable, k: int, metric: str | None, methods: Sequence[str], output: Path
) -> None:
    """Write an Excel workbook with live formulas (up to 100 points)."""
    from lofref.workbook import write_workbook

    write_workbook(table.points, output, k=k, methods=methods, metric=metric)
    options.tell(f"Wrote {output}.")


def _result(table: PointTable, k: int, metric: str | None, method: str) -> Result:
    variant = lofref.lof if method == "lof" else lofref.simplified_lof
    return variant(table.points, k=k, **({"metric": metric} if metric else {}))


def _other_scores(table: PointTable, k: int, metric: str | None, method: str) -> pd.DataFrame:
    import pandas as pd

    if method == "kdist":
        scores = lofref.detectors.k_distance(table.points, k=k, metric=metric or "euclidean")
    else:
        scores = lofref.detectors.isolation_forest(table.points)
    return pd.DataFrame({COLUMNS[method]: scores}, table.points.index)


def _label(table: PointTable, point: str | None) -> Hashable | None:
    """The label of the point with that name or, failing that, with that number from 1."""
    if point is None:
        return None
    labels, number = table.points.index, point.removeprefix("p")
    for name in point, number:
        if name in labels:
            return name
    if number.isdecimal() and 1 <= int(number) <= len(labels):
        label: Hashable = labels[int(number) - 1]
        return label
    raise ValueError(
        f"No point is called {point!r}. Give a name such as {str(labels[0])!r}, "
        f"or a number from 1 to {len(labels)}."
    )


def _save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=150)
    options.tell(f"Wrote {path}.")
