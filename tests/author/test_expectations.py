"""`Equal` and properties, as the grader has them and as a student's check does."""

import json
import math
import random
import time
from collections import Counter, OrderedDict
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lofkit.lofcheck.encoding import RESULT_TYPES, decode, encode
from lofkit.lofcheck.exercise import RECORD_TYPES
from lofkit.lofcheck.storage import Packer, Unpacker
from lofkit.lofcheck.values import plain
from lofkit.steps import Equal, satisfies


def released(expect):
    packer = Packer(RECORD_TYPES)
    packed, shared = json.loads(json.dumps([packer.pack(expect), packer.shared]))
    return Unpacker(RECORD_TYPES, shared).unpack(packed)


def verdict(expect, result):
    """What is wrong with the result, on which the check and the grader must agree."""
    graded = expect.miss(decode(json.loads(json.dumps(encode(plain(result)))), RESULT_TYPES))
    checked = released(expect).miss(plain(result))
    assert bool(graded) == bool(checked)
    return checked and checked.text


@pytest.mark.parametrize(
    ("expected", "result"),
    [
        ("café", "café"),
        (None, None),
        ((1, "a", None), [np.int64(1), np.str_("a"), None]),
        ([[1], [2, 3], []], ([1], np.array([2, 3]), ())),
        ({1: "a", (2, 3): {4}}, {(np.int64(2), 3): {4}, np.int64(1): "a"}),
        ({"a": 2}, Counter("aa")),
        (Counter("aa"), {"a": 2}),
        ({"a": 1, "b": 2}, OrderedDict(b=2, a=1)),
        ({1, "a", None, (2, 3)}, {(2, 3), None, "a", 1}),
        ({3, 1, 2}, [2, 3, 1]),
        ({frozenset({1, 2}), frozenset({3})}, [{3}, {2, 1}]),
        (set(), set()),
        ([0.3, math.nan, math.inf], pd.Series([0.1 + 0.2, math.nan, math.inf])),
        (0.5, Fraction(1, 2)),
        (["a", "b"], np.array(["a", "b"])),
        (np.arange(3), range(3)),
        (math.factorial(30), math.factorial(30)),
    ],
)
def test_equal_accepts(expected, result):
    assert verdict(Equal(expected), result) is None


@pytest.mark.parametrize(
    ("expected", "result", "words"),
    [
        ("a", "A", "yours 'A'    expected 'a'"),
        ("ab", ["a", "b"], "yours ['a', 'b']"),
        (1, "1", "yours '1'"),
        (10**12, 10**12 + 1, "yours 1000000000001"),
        (0.0, 1e-30, "yours 1e-30"),
        ([1, 2], None, "`return` missing"),
        ([1, 2], [2, 1], "Look at result[0]"),
        ([1], 1, "expected [1]"),
        ([], {}, "yours {}"),
        ({"a": [1, {"b": 2}]}, {"a": [1, {"b": 3}]}, "result['a'][1]['b']"),
        ({"a": 1}, {}, "lacks the key 'a'"),
        ({}, {"z": 1}, "should not have the key 'z'"),
        ({1, 2}, {1}, "lacks 2"),
        ({1, 2}, [1, 2, 2], "one 2 too many"),
        ([1], (x for x in [1]), "generator"),
        ("a", object(), "an object of type"),
        ([1], pd.DataFrame({"a": [1]}), "a DataFrame"),
    ],
)
def test_equal_says_what_differs(expected, result, words):
    assert words in verdict(Equal(expected), result)


def any_value(chance, depth=3, hashable=False):
    kinds = ["text", "whole", "float", "none", *["tuple"] * bool(depth)]
    kind = chance.choice(kinds + ["list", "dict", "set"] * (depth and not hashable))
    if kind in ("text", "whole", "float", "none"):
        leaves = {"text": chance.choice("xyz"), "whole": chance.randrange(9), "none": None}
        return leaves.get(kind, chance.randrange(9) + 0.5)
    inner = hashable or kind == "set"
    items = [any_value(chance, depth - 1, inner) for _ in range(chance.randrange(4))]
    if kind == "dict":
        return {any_value(chance, 1, True): item for item in items}
    return {"list": list, "tuple": tuple, "set": set}[kind](items)


def test_any_plain_value_equals_itself_and_no_longer_one():
    chance = random.Random(0)
    for value in (any_value(chance) for _ in range(500)):
        assert verdict(Equal(value), value) is None
        assert verdict(Equal([value]), [value, 1])
        assert verdict(Equal([value]), [[value, "other"]])


def test_a_large_set_in_any_order_is_quick_and_a_huge_result_is_refused():
    start = time.process_time()
    assert verdict(Equal(set(range(20_000))), list(range(20_000))[::-1]) is None
    for expect in (Equal({1, 2}), satisfies(same_clusters, np.array([0, 0, 1]))):
        assert "far too many" in verdict(expect, np.arange(1_000_000))
    assert time.process_time() - start < 10  # comparing all pairs takes many minutes


LIMIT = 2


def groups_of(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in labels}


def same_clusters(labels: pd.Series, expected) -> bool:
    """The clusters must be ours, under any numbers."""
    if len(groups_of(labels)) > LIMIT:
        return "There are too many clusters."
    return groups_of(labels) == groups_of(expected)


@pytest.fixture(autouse=True)
def helpers_are_of_a_suite(monkeypatch):
    monkeypatch.setattr(groups_of, "__module__", "suites.test_clusters")


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ([7, 7, 3], None),
        (pd.Series([1, 1, 0]), None),
        ([0, 1, 1], "The clusters must be ours, under any numbers.\n  yours [0, 1, 1]"),
        ([0, 1, 2], "There are too many clusters."),
        (None, "Testing your result raised TypeError"),
        ("text", "The clusters must be ours"),
    ],
)
def test_a_property_travels_with_its_helpers(result, words):
    text = verdict(satisfies(same_clusters, np.array([0, 0, 1])), result)
    assert words in text if words else text is None


def test_a_lambda_may_use_plain_values_around_it():
    target = 2
    expect = satisfies(lambda root: math.isclose(root**2, target))
    assert verdict(expect, -math.sqrt(2)) is None
    assert verdict(expect, 1.4)


@pytest.mark.parametrize("outcome", [None, 1, [], ""])
def test_only_true_accepts(outcome):
    assert verdict(satisfies(lambda result, outcome: outcome, outcome), 1)


def test_a_property_may_not_need_what_students_lack():
    expected = np.arange(3)
    with pytest.raises(ValueError, match="uses expected, which students' checks would not have"):
        satisfies(lambda result: (result == expected).all())
    with pytest.raises(ValueError, match="uses plain, which"):
        satisfies(lambda result: plain(result))
