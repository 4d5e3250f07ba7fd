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
from lofkit.suites.personal import classic_by_hand, simplified_by_hand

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
def test_variants_are_distinct_equally_hard_and_not_from_the_public_pools(method):
    exam = EXAMS[method]
    variants = exam.variants("seed", 200)
    public = {str(p.tolist()) for p in [*simplified_by_hand.pool, *classic_by_hand.pool]}
    tables = set()
    for points in variants:
        assert str(points.to_numpy().tolist()) not in public
        result = exam.method(points, k=2)
        tables.add(result.distance_matrix().tobytes())
        assert sorted(result.cardinals) == [2, 2, 2, 2, 2, 3]
        assert result.outliers(exam.threshold).sum() == 1
        for score in scores_of(method, points):
            assert float(Fraction(score).limit_denominator(60)) == pytest.approx(score, rel=1e-12)
    assert len(tables) == 200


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
