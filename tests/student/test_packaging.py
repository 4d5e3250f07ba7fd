"""lofcheck.py and lofcheck.json hold what the package and the suite do, or are refused."""

import ast
import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lofkit.author.bundler import CannotBundle, bundle
from lofkit.author.checker import checker_data, checker_module
from lofkit.author.master import read_master
from lofkit.errors import UserError
from lofkit.lofcheck.storage import Packer, Unpacker
from lofkit.steps import Case, Expectation, Group, Step


def bundled(tmp_path, **modules):
    for name, source in {"__init__": '"""A package."""', **modules}.items():
        (tmp_path / f"{name}.py").write_text(source)
    return bundle(tmp_path, [])


def test_modules_come_after_those_that_they_import(tmp_path):
    modules = {"a": "from .b import B\nA = B + 1", "b": "from .c import C\nB = C + 1", "c": "C = 1"}
    exec(bundled(tmp_path, **modules), namespace := {})
    assert namespace["A"] == 3


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("def f(): pass\nimport os", "", "belongs at the top"),
        ("def f():\n    from .b import g", "def g(): pass", "belongs at the top"),
        ("def f(): pass", "f = 1", "f comes from both"),
        ("from time import time", "import time", "time comes from both"),
        ("def sum(): pass", "", "sum comes from both"),
        ("from .b import g as h", "g = 1", "by its own name"),
        ("from . import b", "", "not in a module's file"),
        ("from lofkit.errors import UserError", "", "must read"),
        ("from .b import g\nf = 1", "from .a import f\ng = 1", "import each other"),
    ],
)
def test_what_one_file_would_change_is_refused(tmp_path, a, b, reason):
    with pytest.raises(CannotBundle, match=reason):
        bundled(tmp_path, a=a, b=b)


def test_the_bundle_has_nothing_that_python_3_9_is_known_to_lack():
    tree = ast.parse(checker_module(), feature_version=(3, 9))
    assert "strict" not in {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}


@pytest.mark.parametrize(
    "value",
    [
        [(1, 2.0), {3}, frozenset("a"), {1: None, (2, "b"): [True]}, "@", {"@": 0}],
        [np.float32(0.1), np.array(2), np.array([np.nan, -np.inf, -0.0, 1e22, 0.1 + 0.2])],
        [np.array([2**62 + 1]), np.eye(2, dtype=bool), np.zeros((0, 3), "int8"), np.array(["ab"])],
        np.arange(3000).reshape(-1, 2) // 3,
        np.random.default_rng(0).random(240),
    ],
)
def test_stored_values_keep_their_types_and_digits(value):
    packer = Packer(())
    data, shared = json.loads(json.dumps([packer.pack(value), packer.shared], allow_nan=False))
    with np.printoptions(floatmode="unique", threshold=10**6):
        assert repr(Unpacker((), shared).unpack(data)) == repr(value)


def test_what_repeats_is_stored_once():
    packer, block = Packer(()), np.random.default_rng(0).random(20)
    packer.pack([block.copy() for _ in range(50)] + [np.tile(block, 500)])
    assert len(json.dumps(packer.shared)) < 2000


def test_a_subclass_of_expectation_is_refused_with_a_remedy():
    class Positive(Expectation):
        pass

    master = read_master(Path(__file__).parents[2] / "solutions/lab1.py")
    step = Step("by_hand", lambda scene: Case((), Positive()), {"cases": Group([0])})
    with pytest.raises(UserError, match=r"(?s)by_hand holds a Positive.*satisfies"):
        checker_data(master, SimpleNamespace(steps={"by_hand": step}, points=lambda name: {}))
