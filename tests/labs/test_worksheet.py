"""`lofkit worksheet`, as an instructor runs it."""

import dataclasses
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from lofkit.cli import main
from lofkit.errors import UserError
from lofkit.settings import settings_text
from lofkit.suites.extras.exams import EXAMS

both_methods = pytest.mark.parametrize("method", EXAMS)


@pytest.fixture(autouse=True)
def in_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lofkit.toml").write_text(settings_text("a private seed"))


def worksheet(*options, code=0):
    result = CliRunner().invoke(main, ["worksheet", *options], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def articles(path):
    return re.findall(r"<article.*?</article>", Path(path).read_text(encoding="utf-8"), re.S)


def points_on(sheet):
    rows = re.search(r'class="data">(.*?)</table>', sheet, re.S)[1].split("<tr>")[2:]
    return np.array([re.findall(r"<td>(\d+)</td>", row) for row in rows], dtype=int)


def scores_of(method, points):
    result = EXAMS[method].method(points, k=2)
    return result.scores if method == "lof" else result.ards


@both_methods
def test_each_key_works_out_the_points_on_its_sheet(method):
    worksheet("-n", "5", "--method", method)
    sheets, keys = (articles(f"worksheets/{method}-{part}.html") for part in ("sheets", "keys"))
    assert len(sheets) == 5
    for sheet, key in zip(sheets, keys, strict=True):
        assert re.search(r"Variant \d+, set \w+", sheet)[0] in key
        line = rf"{method.upper()}\([A-F]\) = [^<]*= ([\d/]+)"
        worked = [float(Fraction(score)) for score in re.findall(line, key)]
        assert worked == pytest.approx(scores_of(method, points_on(sheet)))
        assert not re.search(r"\d/\d|N\([A-F]\)", sheet)


@both_methods
def test_variants_are_distinct_and_equally_hard(method):
    exam = EXAMS[method]
    variants = exam.variants("seed", 200)
    tables = set()
    for points in variants:
        result = exam.method(points, k=2)
        tables.add(result.distance_matrix().tobytes())
        assert sorted(result.cardinals) == [2, 2, 2, 2, 2, 3]
        assert result.outliers(exam.threshold).sum() == 1
        for score in scores_of(method, points):
            assert float(Fraction(score).limit_denominator(60)) == pytest.approx(score, rel=1e-12)
    assert len(tables) == 200
    scores = [np.sort(scores_of(method, points)).round(9) for points in variants[:120]]
    assert len({tuple(each) for each in scores}) == 120
    assert len({each[-1 if method == "lof" else 0] for each in scores[:60]}) == 60


@both_methods
def test_work_in_three_places_ends_in_the_range_that_the_key_states(method):
    worksheet("-n", "25", "--method", method)
    sheets, keys = (articles(f"worksheets/{method}-{part}.html") for part in ("sheets", "keys"))
    for sheet, key in zip(sheets, keys, strict=True):
        low, high = np.array(re.findall(r">[A-F] ([\d.]+) to ([\d.]+)<", key), dtype=float).T
        result = EXAMS[method].method(points_on(sheet), k=2)
        exact = result.lrd if method == "lof" else result.densities
        for density in (exact.round(3), (1 / (1 / exact).round(3)).round(3)):
            means = np.array([density[list(each)].mean() for each in result.neighbors])
            for mean in (means, means.round(3)):
                scores = (mean / density if method == "lof" else density / mean).round(3)
                assert ((low <= scores) & (scores <= high)).all()
        assert (high - low < 0.03 * high + 0.003).all()


def test_asking_for_more_adds_sheets_and_asking_for_fewer_loses_none():
    worksheet()
    first = articles("worksheets/lof-keys.html")
    worksheet("-n", "6")
    assert "among its 6" in worksheet("-n", "2", code=1)
    more = articles("worksheets/lof-keys.html")
    assert (len(more), more[:4]) == (6, first)


def test_the_seed_decides_and_stays_private():
    worksheet()
    worksheet("--seed", "a private seed", "-n", "6", "-o", "more")
    worksheet("--seed", "retake", "-o", "retake")
    first, more, retake = (
        articles(f"{x}/lof-sheets.html") for x in ("worksheets", "more", "retake")
    )
    assert more[:4] == first
    assert not {points_on(s).tobytes() for s in first} & {points_on(s).tobytes() for s in retake}
    assert not any(b"private seed" in path.read_bytes() for path in Path().glob("*/*.html"))


def test_other_sheets_are_never_overwritten():
    worksheet()
    worksheet()
    Path("worksheets/lof-sheets.html").unlink()
    key = Path("worksheets/lof-keys.html").read_bytes()
    assert "holds other sheets" in worksheet("--seed", "retake", code=1)
    assert [path.read_bytes() for path in Path("worksheets").iterdir()] == [key]


def test_the_default_folder_is_the_courses_own(tmp_path, monkeypatch):
    Path("release").mkdir()
    monkeypatch.chdir("release")
    worksheet("-n", "1")
    assert (tmp_path / "worksheets/lof-keys.html").exists()
    assert not list(Path().iterdir())


def test_outside_a_course_it_needs_a_seed():
    Path("lofkit.toml").unlink()
    assert "--seed" in worksheet(code=1)
    assert "empty" in worksheet("--seed", " ", code=1)
    worksheet("--seed", "größe", "-n", "1")
    assert len(articles("worksheets/lof-sheets.html")) == 1


@pytest.mark.parametrize("options", [("-n", "0"), ("--method", "knn"), ("-o", "lofkit.toml")])
def test_bad_options_write_nothing(options):
    assert "Invalid value" in worksheet(*options, code=2)
    assert [path.name for path in Path().iterdir()] == ["lofkit.toml"]


def test_running_out_of_variants_is_refused():
    exam = EXAMS["lof"]
    cramped = dataclasses.replace(exam, recipe=dataclasses.replace(exam.recipe, side=6))
    with pytest.raises(UserError, match="Ask for fewer"):
        cramped.variants("seed", 1000)
