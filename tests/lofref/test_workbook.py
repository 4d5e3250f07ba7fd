"""The workbook's formulas, as LibreOffice calculates them, against lofref."""

import os
import re
import shutil
import subprocess
import time
import zipfile
from typing import NamedTuple

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lofref
from lofref.workbook import write_workbook

SEVEN = lofref.datasets.load("seven_points").to_numpy()
GRID = np.random.default_rng(0).integers(0, 5, (20, 3)) / 10


class Case(NamedTuple):
    points: object
    k: int
    metric: str | None = None
    edited_k: int | None = None
    edited_last_point: tuple = ()


CASES = {
    "documented": Case(SEVEN, 2),
    "edited into ties": Case(SEVEN, 2, edited_k=1, edited_last_point=(8, 7)),
    "edited into a duplicate": Case(
        [[0], [0], [1], [3], [7]], 3, edited_k=2, edited_last_point=(0,)
    ),
    "tie lost to rounding, score at the threshold": Case([[0.1], [0.2], [0.4], [0.6]], 1),
    "ties far from zero": Case((GRID + 1000).round(1), 3),
    "chebyshev": Case(GRID, 4, "chebyshev"),
    "metrics swapped": Case(GRID, 2, "manhattan"),
    "large whole numbers": Case([[1e15 + step] for step in (0, 10, 21, 33, 60)], 1),
    "largest k": Case(SEVEN, 6, "euclidean"),
}


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Each case's workbook after its edits and one run of LibreOffice."""
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("workbooks")
    paths = {name: folder / f"{number}.xlsx" for number, name in enumerate(CASES)}
    for name, case in CASES.items():
        write_workbook(case.points, paths[name], k=case.k, metric=case.metric)
        if case.edited_k:
            book = openpyxl.load_workbook(paths[name])
            sheet = book["Points"]
            sheet["B4"] = case.edited_k
            for column, value in enumerate(case.edited_last_point, start=2):
                sheet.cell(sheet.max_row, column, value)
            book.save(paths[name])
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *paths.values()], check=True, capture_output=True, timeout=300)
    return {
        name: openpyxl.load_workbook(folder / "out" / path.name, data_only=True)
        for name, path in paths.items()
    }


def below(sheet, heading, count):
    """The cells under the first cell that holds `heading`."""
    top = next(cell for row in sheet.iter_rows() for cell in row if cell.value == heading)
    return [sheet.cell(top.row + 1 + row, top.column).value for row in range(count)]


@pytest.mark.parametrize("name", CASES)
def test_libreoffice_recalculates_every_step_to_lofrefs_values(recalculated, name):
    case, book = CASES[name], recalculated[name]
    points = np.array(case.points, float)
    points[-1] = case.edited_last_point or points[-1]
    options = {"k": case.edited_k or case.k} | ({"metric": case.metric} if case.metric else {})
    simple, classic = lofref.simplified_lof(points, **options), lofref.lof(points, **options)
    expected = {
        "Points": {"ARD": simple.ards, "LOF": classic.scores},
        "Simplified LOF": {
            "k-distance": simple.k_distances,
            "cardinal": simple.cardinals,
            "density": simple.densities,
            "ARD": simple.ards,
        },
        "Classic LOF": {
            "k-distance": classic.k_distances,
            "cardinal": classic.cardinals,
            "mean reach": classic.mean_reachability,
            "LRD": classic.lrd,
            "LOF": classic.scores,
        },
    }
    for title, columns in expected.items():
        for heading, values in columns.items():
            found = [float(cell) for cell in below(book[title], heading, len(points))]
            assert found == pytest.approx(values, rel=1e-9), (title, heading)
    for title, flags in (
        ("Simplified LOF", simple.outliers(0.5)),
        ("Classic LOF", classic.outliers(1.5)),
    ):
        assert below(book[title], "verdict", len(points)) == [
            "outlier" if flag else "inlier" for flag in flags
        ]
    assert not book["Points"]["A3"].value  # the alarm for missing numbers


def formulas(path):
    book = openpyxl.load_workbook(path)
    cells = (cell for sheet in book for row in sheet.iter_rows() for cell in row)
    return [cell.value for cell in cells if cell.data_type == "f"]


@pytest.mark.parametrize("metric", ["manhattan", "euclidean", "chebyshev"])
def test_only_functions_that_all_spreadsheets_share(tmp_path, metric):
    write_workbook(SEVEN, tmp_path / "a.xlsx", k=2, metric=metric)
    used = set(re.findall(r"([A-Z][A-Z0-9.]*)\(", " ".join(formulas(tmp_path / "a.xlsx"))))
    shared = "ABS AVERAGE COLUMNS COUNT COUNTIF IF INT MAX ROUND SMALL SQRT SUM SUMPRODUCT SUMXMY2"
    assert {"SMALL"} < used <= set(shared.split())


def test_blank_steps_give_nothing_away(tmp_path):
    write_workbook(SEVEN, tmp_path / "a.xlsx", k=2, methods=["lof"], blank_from="reach")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Points", "Classic LOF"]
    assert all(below(book["Classic LOF"], "cardinal", 7))
    for heading in "mean reach", "LRD", "mean", "LOF", "verdict":
        assert below(book["Classic LOF"], heading, 7) == [None] * 7
    assert not any("MAX(" in formula for formula in formulas(tmp_path / "a.xlsx"))


def test_equal_arguments_give_equal_bytes_at_any_time(tmp_path, monkeypatch):
    write_workbook(SEVEN, tmp_path / "a.xlsx", k=2)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    write_workbook(SEVEN, tmp_path / "b.xlsx", k=2)
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert set(re.findall(rb">(\d{4})-", archive.read("docProps/core.xml"))) == {b"1980"}


def test_names_stay_text(tmp_path):
    frame = pd.DataFrame({"=2+2": [1, 2, 4]}, index=["=1+1", "#N/A", "bell\a"])
    write_workbook(frame, tmp_path / "a.xlsx", k=1)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["Points"]
    cells = [sheet[address] for address in ("B8", "A9", "A10", "A11")]
    assert [cell.value for cell in cells] == ["=2+2", "=1+1", "#N/A", "bell"]
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (np.arange(101), {"k": 2}, "at most 100 points"),
        (SEVEN, {"k": 7}, "from 1 to 6"),
        (SEVEN, {"k": 2, "methods": ["kdist"]}, "'ard', 'lof' or both"),
        (SEVEN, {"k": 2, "blank_from": "end"}, "one of distances"),
    ],
)
def test_refusals_write_nothing(tmp_path, points, options, message):
    with pytest.raises(ValueError, match=message):
        write_workbook(points, tmp_path / "a.xlsx", **options)
    assert not list(tmp_path.iterdir())
