"""The `lofref` command, as a user runs it."""

import io
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from click import testing

import lofref
from lofref import memory
from lofref.cli import main

SEVEN = lofref.datasets.load("seven_points").set_axis(pd.Index(list("abcdefg"), name="name"))


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SEVEN.to_csv("seven.csv")


def run(line):
    return testing.CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def table(line):
    return pd.read_csv(io.StringIO(run(line).stdout), index_col=0, converters={"lof": float})


def test_a_pipe_gets_every_digit_and_the_remarks_go_to_stderr():
    assert table("score seven.csv -k 2")["lof"].tolist() == lofref.lof(SEVEN, k=2).scores.tolist()
    assert "7 points. Columns used: r, d." in run("score seven.csv -k 2").stderr


@pytest.mark.parametrize(
    ("arguments", "column", "expected"),
    [
        ("-k 2 --method ard", "ard", lofref.simplified_lof(SEVEN, k=2).ards),
        ("-k 2 --method ard --threshold 0.5", "outlier", [1, 1, 0, 0, 0, 0, 1]),
        ("-k 2 --metric chebyshev", "lof", lofref.lof(SEVEN, k=2, metric="chebyshev").scores),
        ("-k 2 --metric L1", "lof", lofref.lof(SEVEN, k=2, metric="manhattan").scores),
        ("-k 1 --method kdist --columns r", "k_distance", [0.5, 0.5, 0.5, 0.5, 0.9, 0.9, 6.9]),
        ("-k 1 --method kdist --columns r --threshold 0.9", "outlier", [0, 0, 0, 0, 0, 0, 1]),
    ],
)
def test_score_options(arguments, column, expected):
    assert np.allclose(table(f"score seven.csv {arguments}")[column], expected)


def test_isolation_forest_needs_no_k():
    scores = table("score seven.csv --method iforest")["isolation_forest"]
    assert np.allclose(scores, lofref.detectors.isolation_forest(SEVEN))


def test_a_terminal_gets_the_most_outlying_rows_of_a_long_table(monkeypatch):
    monkeypatch.setattr(testing._NamedTextIOWrapper, "isatty", lambda _: True)
    monkeypatch.setenv("TERM", "dumb")
    names = [*(f"n{number}" for number in range(99)), "[red]far"]
    pd.DataFrame({"x": [*range(99), 500]}, index=names).to_csv("long.csv")
    lines = run("score long.csv -k 2").stdout.splitlines()
    assert lines[2].startswith("[red]far")
    assert "The 20 most outlying of 100" in lines[-1]


def test_text_is_carried_along_and_stays_text():
    Path("odd.csv").write_text("=n,x,lof,outlier\n=1+1,1,a,no\n@b,2,a,no\nÅ,4,+cmd,no", "utf-8")
    run("score odd.csv -k 1 -o out.csv")
    written = pd.read_csv("out.csv", index_col="'=n")
    assert written.index.tolist() == ["'=1+1", "'@b", "Å"]
    assert written["lof"].tolist() == [1, 1, 2]
    assert written["input_lof"].tolist() == ["a", "a", "'+cmd"]
    assert "outlier" not in written


@pytest.mark.parametrize("point", ["g", "7", "p7"])
def test_explain_finds_a_point_by_name_or_number(point):
    text = run(f"explain seven.csv -k 2 --method ard --fractions --point {point}").stdout
    assert "ARD(g) = (5/39) / (800/1519) = 1519/6240" in text


@pytest.mark.parametrize(
    ("arguments", "file", "content"),
    [
        ("explain -o steps.html", "steps.html", b"data:image/png"),
        ("plot --point b", "lof.png", b"\x89PNG"),
        ("plot --method kdist -o k.svg", "k.svg", b"k-distance"),
        ("compare --method lof --plot all.pdf", "all.pdf", b"%PDF"),
    ],
)
def test_files_are_written(arguments, file, content):
    assert f"Wrote {file}." in run(f"{arguments} seven.csv -k 2").stderr
    assert content in Path(file).read_bytes()


def test_compare_sets_ranks_side_by_side():
    lofref.datasets.load("six_points").to_csv("six.csv", index=False)
    picks = table("compare six.csv -k 2").filter(like="_rank").idxmin().to_dict()
    assert picks == {"k_distance_rank": 6, "ard_rank": 6, "lof_rank": 4, "isolation_forest_rank": 6}
    assert list(table("compare six.csv -k 2 --method ard")) == ["ard", "ard_rank"]


def test_workbook_has_both_variants_and_the_files_points():
    run("workbook seven.csv -k 3")
    book = openpyxl.load_workbook("lof.xlsx")
    assert book.sheetnames == ["Points", "Simplified LOF", "Classic LOF"]
    assert [book["Points"][cell].value for cell in ("B4", "A10", "B10")] == [3, "b", 3.5]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("score seven.csv", "Missing option '-k'"),
        ("score seven.csv -k 7", "k must be from 1 to 6"),
        ("score absent.csv -k 2", "does not exist"),
        ("score seven.csv -k 2 --columns name", "Row 2, column 1 (name) holds 'a'"),
        ("score seven.csv -k 2 --separator ab", "one character"),
        ("score seven.csv -k 2 --encoding nonsense", "unknown encoding"),
        ("score seven.csv -k 2 --header 99", "no data below row 99"),
        ("score seven.csv -k 2 --threshold nan", "threshold must be a number"),
        ("score seven.csv -k 2 -o seven.csv", "would replace FILE"),
        ("explain seven.csv -k 2 --point 8", "a number from 1 to 7"),
        ("plot seven.csv -k 2 -o a.gif", "must end in .png"),
        ("plot seven.csv -k 2 -o absent/a.png", "no folder 'absent'"),
        ("plot seven.csv -k 2 --method kdist --point a", "need --method lof or ard"),
    ],
)
def test_errors_name_the_cause(line, message):
    outcome = run(line)
    assert outcome.exit_code != 0
    assert message in outcome.stderr
    assert not outcome.stdout


def test_too_many_neighbors_are_refused_before_the_search(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**8)
    pd.DataFrame({"x": range(5000)}).to_csv("long.csv", index=False)
    assert "0.1 GB is free; use a smaller k" in run("score long.csv -k 4000").stderr


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        ("--help", {"pandas", "scipy", "matplotlib", "rich", "jinja2", "openpyxl", "sklearn"}),
        ("score seven.csv -k 2", {"matplotlib", "openpyxl", "sklearn"}),
    ],
)
def test_commands_import_only_what_they_need(arguments, unneeded):
    script = "import sys, lofref.cli; lofref.cli.main(standalone_mode=False); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, *arguments.split()], text=True)
    loaded = set(output.splitlines()[-1].split())
    assert "click" in loaded
    assert not loaded & unneeded
