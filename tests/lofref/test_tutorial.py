"""The tutorial's working is right, complete, and safe to show."""

import dataclasses
import math
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lofref
from lofref.tutorial import explain
from lofref.tutorial.document import Working
from lofref.tutorial.numerals import simple_fraction

SEVEN = lofref.datasets.load("seven_points").set_axis(range(1, 8))


def working(explanation):
    blocks = (block for section in explanation.sections for block in section.blocks)
    return [line for block in blocks if isinstance(block, Working) for line in block.lines]


def test_classic_steps_in_fractions():
    lines = working(explain(lofref.lof([1, 2, 3, 9], k=2), fractions=True))
    assert {
        "N(p3) = {p2, p1}, cardinal 2",
        "reach(p1, p0) = max(2, 1) = 2",
        "LRD(p3) = 1 / ((6 + 7) / 2) = 1 / 6.5 = 2/13 (0.1538)",
        "mean LRD of N(p3) = (2/3 + 1/2) / 2 = 7/12",
        "LOF(p3) = (7/12) / (2/13) = 91/24 (3.792)",
    } <= set(lines)


def test_simplified_steps_show_the_documented_fractions():
    text = str(explain(lofref.simplified_lof(SEVEN, k=2), fractions=True))
    ards = "156/445 156/895 124/171 93/70 1612/2793 2548/2325 1519/6240"
    assert re.findall(r"ARD\(p\d\) = .* = (\S+) \(", text) == ards.split()
    assert re.findall(r"(p\d) .* outlier$", text, re.MULTILINE) == ["p1", "p2", "p7"]


def test_a_tie_is_marked():
    text = str(lofref.simplified_lof(SEVEN, k=1).explain())
    assert re.findall(r"p\d: [\d.]+=", text) == ["p3: 1.3=", "p6: 1.3="]
    assert "N(p4) = {p3, p6}, cardinal 2 (more than k: 2 points tie at 1.3)" in text


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.integers(-9, 9)] * 2), min_size=4, max_size=7, unique=True),
    st.sampled_from([lofref.lof, lofref.simplified_lof]),
    st.sampled_from(["manhattan", "euclidean", "chebyshev"]),
    st.integers(1, 3),
    st.booleans(),
)
def test_every_equation_holds_as_printed(rows, variant, metric, k, fractions):
    result = variant(np.array(rows) / 10, k=k, metric=metric)
    equations = [line for line in working(explain(result, fractions=fractions)) if line[0] != "N"]
    assert len(equations) > 3 * len(rows)
    for line in equations:
        python = re.sub(r"\|(.*?)\|", r"abs(\1)", line).replace("^", "**")
        sides = re.sub(r"(?<=\d) \((.*)\)$", r" = \1", python).split(" = ")[1:]
        values = [eval(side, {"sqrt": math.sqrt}) for side in sides]
        assert values == pytest.approx([values[-1]] * len(values), rel=2e-3), line


def test_it_shows_the_result_and_recomputes_nothing():
    doctored = dataclasses.replace(lofref.lof([1, 2, 3, 9], k=2), scores=np.array([1, 1, 1, 77.0]))
    assert working(explain(doctored))[-1].endswith("= 77")


def test_large_data_gets_its_most_outlying_point():
    points = np.vstack([np.random.default_rng(0).normal(size=(2000, 40)), np.full(40, 9)])
    text = explain(lofref.lof(points, k=50)).text(width=80)
    assert "The steps follow p2000, the most outlying one" in " ".join(text.split())
    assert len(text.splitlines()) < 250
    assert max(map(len, text.splitlines())) <= 80


def test_many_copies_are_explained_briefly():
    text = str(lofref.lof([0] * 5000 + [1], k=2).explain())
    assert "LOF(p5000) = inf / 1 = inf" in text
    assert "More than k copies" in text
    assert len(text.splitlines()) < 250


def test_a_point_is_its_label_or_else_its_position():
    assert "follow p7." in str(lofref.lof(SEVEN, k=2).explain(7))
    assert "follow p6." in str(lofref.lof(SEVEN.to_numpy(), k=2).explain(-1))
    for points, point, message in [
        (SEVEN, 0, "the labels run 1 to 7"),
        (SEVEN.to_numpy(), 7, "from 0 to 6"),
        (SEVEN.set_axis(list("aabcdef")), "a", "2 points are labeled 'a'"),
    ]:
        with pytest.raises(ValueError, match=message):
            lofref.lof(points, k=2).explain(point)


def test_a_notebook_gets_tables_and_pictures_and_an_answer_key_only_the_steps():
    result = lofref.lof(SEVEN, k=2)
    full, key = result.explain()._repr_html_(), explain(result, theory=False, pictures=False).html()
    assert (full.count("<table"), full.count("data:image/png"), "Breunig" in full) == (4, 2, True)
    assert (key.count("<table"), key.count("<img"), "Breunig" in key) == (4, 0, False)


def test_names_stay_text():
    frame = pd.DataFrame({"<i>": [1, 2, 4]}, index=["<script>", 'a"b', "\x1b[31mred"])
    explanation = explain(lofref.lof(frame, k=1), pictures=False)
    assert "&lt;script&gt;" in explanation.html()
    assert not re.search('<script|<i>|a"b|\x1b', explanation.html())
    assert "\x1b" not in str(explanation)


def test_a_score_near_the_threshold_shows_its_side():
    text = str(lofref.lof([0, 1, 2.50001], k=1).explain(threshold=1.5))
    assert re.search(r"p2 +1\.50001 +outlier", text)


@pytest.mark.parametrize("fractions", [False, True])
@pytest.mark.parametrize("point", [None, 0])
@pytest.mark.parametrize(
    ("near", "far"),
    [([10.1, 0.957], [10.1, 1.023]), ([10.151, 0], [10.1, 1.023]), ([1e5, 1], [1e5, 2])],
)
def test_a_neighbor_prints_as_nearer_than_a_point_that_is_none(near, far, point, fractions):
    result = lofref.lof([[0, 0], near, np.negative(far)], k=1)
    text = explain(result, point, fractions=fractions).text(width=200)
    inside, outside = re.search(r"p1:? +([\d./]+)\*\s+(?:2nd +)?p2:? +([\d./]+)", text).groups()
    assert Fraction(inside) < Fraction(outside)


def test_a_difference_too_small_for_floats_is_pointed_out():
    text = explain(lofref.lof([[0, 0], [10**9, 0], [10**9, 1]], k=1)).text(width=300)
    assert "farther by less than floats can show" in text
    assert "floats" not in str(lofref.lof(SEVEN, k=1).explain())


def test_irrational_numbers_are_not_taken_for_fractions():
    roots = [math.sqrt(number) for number in range(2, 2000) if math.isqrt(number) ** 2 != number]
    assert not any(map(simple_fraction, roots))
