"""Each general rule, on steps that have no known mistakes."""

import ast
import re
import textwrap
import time
from inspect import signature

import numpy as np
import pytest

from lofkit.lofcheck.causes import DOES, RULES
from lofkit.lofcheck.runtime.experiments import all_edits
from lofkit.lofcheck.runtime.source import Definition

RNG = np.random.default_rng(0)
TABLES = [(RNG.uniform(1, 9, shape), k) for shape in [(4, 3), (5, 2), (3, 4)] for k in (1, 2)]
LISTS = [[3, 1, 2], [4, 1, 9, 2], [7], [5, 5, 8, 20], [-3, -10, -4], [], [9, 6], [0, 2, 6, 1, 4]]
WORDS = ["sun rain sun", "Fog fog", "b a c", "wind hail"]
STEPS = {
    "means": (lambda a, k: a.mean(axis=1) * k, TABLES),
    "table": (lambda a, k: (a - 5) * k, TABLES),
    "gaps": (lambda a, k: abs(a[:, :1] - a[:, 0]) * k, TABLES),
    "square": (lambda a: a.sum(axis=1), [(RNG.random((n, n)),) for n in (3, 4)]),
    "ranks": (lambda a, k: np.argsort(-a[:, k - 1]).argsort(), TABLES),
    "doubled": (lambda xs: [2 * x for x in xs], [(each,) for each in LISTS]),
    "shifted": (lambda xs: [x + 1 for x in xs], [([n, 7],) for n in range(-2, 7)]),
    "largest": (lambda xs: max(xs, default=0), [(each,) for each in LISTS]),
    "total": (lambda xs: sum(xs), [(each,) for each in LISTS]),
    "large": (lambda xs: [x > 4 for x in xs], [(each,) for each in LISTS]),
    "middle": (lambda xs: float(np.median(xs)), [(each,) for each in LISTS if each]),
    "joined": (lambda s: "-".join(sorted(s.lower().split())), [(each,) for each in WORDS]),
    "lengths": (lambda s: {w: len(w) for w in s.split()}, [(each,) for each in WORDS]),
}
SIGNATURES = {name: ", ".join(signature(step[0]).parameters) for name, step in STEPS.items()}

# All on the step "means".
CRASHES = {
    "refuses-valid-input": "assert k > 5",
    "missing-import": "return math.sqrt(k)",
    "undefined-name": "return totl",
    "shadowed-name": "sum = 0\nreturn sum(a)",
    "unset-variable": "for row in a:\n    total += row",
    "import-fails": "from lab0 import helper",
    "none-value": "rows = a.sort()\nreturn rows[k]",
    "indexes-function": "return len[a]",
    "not-called": "return a.mean * k",
    "calls-a-value": "return a(k)",
    "removed-name": "return a.astype(np.int)",
    "no-attribute": "return a.tolist().mean()",
    "shape-as-arguments": "return np.zeros(len(a), k)",
    "unknown-keyword": "return a.mean(axes=1)",
    "no-instance": "return np.polynomial.Polynomial.deriv()",
    "argument-count": "return len(a, k)",
    "empty-list": "out = []\nout[0] = k",
    "missing-axis": "return a[a > 0].mean(axis=1)",
    "index-past-end": "return [a[i + 1] for i in range(len(a))]",
    "list-as-array": "return a.tolist()[:, k]",
    "index-type": "return a[k / 2]",
    "indexes-a-number": "return k[0]",
    "missing-key": "seen = {}\nseen[k] += 1",
    "operator-precedence": "return a > 1 & a < 3",
    "max-of-arrays": "return max(a, a * k)",
    "logic-on-arrays": "return a > k and a < 9",
    "if-on-array": "if k and a > k:\n    pass",
    "value-as-axis": "return np.max(a, a * k)",
    "array-as-number": "return float(a)",
    "uneven-rows": "return np.array([[k], [k, k]])",
    "cannot-reshape": "return a.reshape(7, k)",
    "shapes-mismatch": "return a - a.mean(axis=1)",
    "caret-for-power": "return a ^ 2",
    "logic-on-numbers": "return ~a",
    "arithmetic-on-booleans": "return (a > 1) - (a > k)",
    "floats-into-integers": "out = np.zeros(a.shape, int)\nout += a",
    "text-and-number": "return 'k is ' + k",
    "list-arithmetic": "return a.tolist() / k",
    "not-a-sequence": "for i in len(a):\n    pass",
    "unpacking": "x, y = a",
    "unhashable": "return set(a)",
    "division-by-zero": "return k / (k - k)",
    "empty-input": "return a[a < 0].max()",
    "wrong-argument": "return np.sort(a, kind='fast')",
    "stub-left": "raise NotImplementedError()\nreturn a.mean(axis=1) * k",
    "blanks-left": "return [_, _]",
    "unfinished-helper": "return unwritten(a) * k",
}
LOOP = "out = []\nfor x in xs:\n"
SLIPS = [
    ("value-as-axis", "means", "return np.max(a[0, 0], a[0, k])"),
    ("not-called", "means", "b = a.copy\nb[0] = k"),
    ("indexes-unordered", "doubled", "return set(xs)[:1]"),
    (
        "broadcast-to-table",
        "means",
        "return a.sum(1, keepdims=True) / np.full(len(a), len(a.T) / k)",
    ),
    ("shapes-mismatch", "means", "return a[a[0] > 0]"),
    ("array-as-number", "means", "out = np.zeros(3)\nout[0] = a[0]"),
    ("index-type", "means", "return range(k / 2)"),
    ("wrong-argument", "means", "return sorted(a)"),
    ("reads-notebook-variable", "means", "return DEMO.mean(axis=1) * k"),
    ("reads-notebook-variable", "means", "return a.sum(axis=1) / n * k"),
    ("reads-notebook-variable", "doubled", "return [2 * xs[i] for i in range(len(WEEK))]"),
    ("reads-notebook-variable", "doubled", "return [2 * xs[i] for i in range(len(WEEK) + 9)]"),
    ("returns-in-loop", "doubled", f"{LOOP}    out.append(2 * x)\n    return out"),
    ("no-return", "means", "print(a.mean(axis=1) * k)"),
    ("no-return", "largest", "if xs:\n    return max(xs)"),
    ("ignores-argument", "means", "return a.mean(axis=1)"),
    ("changes-argument", "doubled", "for x in xs:\n    xs.remove(x)\nreturn xs"),
    ("result-unused", "joined", "ws = s.lower().split()\nsorted(ws)\nreturn '-'.join(ws)"),
    ("not-reset", "doubled", f"{LOOP}    out = []\n    out.append(2 * x)\nreturn out"),
    ("wrong-indentation", "doubled", f"{LOOP}    y = 2 * x\nout += [y] if xs else []\nreturn out"),
    ("overwrites-total", "total", "t = 0\nfor x in xs:\n    t = x\nreturn t"),
    ("boolean-as-index", "means", "return [a[0][int(x > k)] for x in a[:, 0]]"),
    ("index-type", "square", "return [sum(a.tolist()[row]) for row in a.tolist()]"),
    ("list-arithmetic", "doubled", f"{LOOP}    out += 2 * x\nreturn out"),
    ("extra-operation", "doubled", "return [2 * x for x in xs if x != len(xs)]"),
    ("boundary", "large", "return [x >= 4 for x in xs]"),
    ("wrong-axis", "means", "return a.mean(axis=0) * k"),
    ("off-by-one", "doubled", "return [2 * xs[i] for i in range(len(xs) - 1)]"),
    ("extra-operation", "doubled", "return [2 * x for x in set(xs)]"),
    ("wrong-function", "means", "return a.max(axis=1) * k * a.mean(axis=1) / a.min(axis=1)"),
    ("wrong-operator", "means", "return a.mean(axis=1) + k"),
    ("wrong-order", "table", "return a - 5 * k"),
    ("wrong-constant", "gaps", "return abs(a[:, :1] - a[:, 1]) * k"),
    ("wrong-variable", "table", "b = a - 5\nreturn a * k"),
    ("assumes-sorted", "largest", "return xs[-1] if xs else 0"),
    ("reversed-sense", "ranks", "return np.argsort(a[:, k - 1]).argsort()"),
    ("lazy-result", "doubled", "return (2 * x for x in xs)"),
    ("returns-error", "doubled", "return ValueError(xs)"),
    ("returns-too-much", "means", "return a.mean(axis=1) * k, k"),
    ("text-result", "middle", "return f'{np.median(xs)}'"),
    ("wrong-container", "lengths", "return [len(w) for w in s.split()]"),
    ("positions-for-booleans", "large", "return [i for i, x in enumerate(xs) if x > 4]"),
    ("letter-case", "joined", "return '-'.join(sorted(s.split()))"),
    ("separators", "joined", "return ''.join(w + '-' for w in sorted(s.lower().split()))"),
    ("reordered", "joined", "return '-'.join(s.lower().split())"),
    ("wrong-keys", "lengths", "return {w[0]: len(w) for w in s.split()}"),
]
# What becomes of the expected value `e`, in code that cannot be read.
RELATIONS = [
    ("transposed", "table", "e.T"),
    ("extra-axis", "means", "e[:, None]"),
    ("flattened", "table", "e.ravel()"),
    ("one-part-only", "means", "e[-1]"),
    ("skips-an-end", "means", "e[1:]"),
    ("half-table", "gaps", "np.triu(e)"),
    ("shared-rows", "table", "[e[-1]] * len(e)"),
    ("reordered", "means", "np.sort(e)"),
    ("one-number", "means", "e.mean()"),
    ("rows-missing", "table", "e[::2]"),
    ("rows-extra", "table", "np.vstack([e, e[:1]])"),
    ("not-combined", "means", "np.outer(e, e)"),
    ("over-combined", "table", "e.sum(axis=1)"),
    ("uneven-rows", "table", "[row[: i + 1] for i, row in enumerate(e)]"),
    ("returns-argument", "table", "arguments[0]"),
    ("returns-argument", "means", "e * 0 + arguments[1]"),
    ("constant-result", "means", "e * 0"),
    ("reciprocal", "means", "1 / e"),
    ("booleans-for-numbers", "means", "e > 5"),
    ("negated", "means", "-e"),
    ("squared", "means", "e**2"),
    ("signs", "table", "abs(e)"),
    ("whole-numbers", "table", "e.astype(int)"),
    ("single-precision", "means", "e.astype('float32')"),
    ("rounds", "means", "e.round(3)"),
    ("running-total", "means", "e.cumsum()"),
    ("nearly-right", "means", "e + 1e-6"),
    ("shifted", "means", "e + 3"),
    ("scaled", "means", "e * 100"),
    ("off-by-a-count", "means", "e * np.arange(1, len(e) + 1)"),
    ("diagonal", "gaps", "e + np.eye(len(e)) * e.sum()"),
    ("not-a-number", "table", "np.where(e > 0, e, np.nan)"),
    ("fails-on-negatives", "shifted", "[max(x, 1) for x in e]"),
    (None, "means", "np.sin(e)"),
    (None, "largest", "e + len(*arguments) ** 3 % 5"),
]
TESTED_ELSEWHERE = {
    *("draws-elsewhere", "wrong-input", "wrong-columns", "numbers-for-booleans"),
    *("fails-on-columns", "inexact", "calls-itself"),
}
NOTEBOOK = """
DEMO, WEEK, n = np.ones((4, 2)), [1, 2], 3
def unwritten(a):
    raise NotImplementedError()
"""


def answer(step, body):
    return f"def f({SIGNATURES[step]}):\n{textwrap.indent(body, '    ')}\n"


@pytest.mark.parametrize(
    ("cause", "step", "body"), [*((id, "means", body) for id, body in CRASHES.items()), *SLIPS]
)
def test_a_slip_gets_its_cause(own_step, cause, step, body):
    feedback = own_step(*STEPS[step]).check("f", NOTEBOOK, answer(step, body))
    assert (feedback.mistake, feedback.cause) == (cause, DOES[cause]), feedback.text()


@pytest.mark.parametrize(("cause", "step", "spoiled"), RELATIONS)
def test_a_relation_needs_no_source(own_step, cause, step, spoiled):
    notebook = own_step(*STEPS[step])
    notebook.namespace["right"] = STEPS[step][0]
    feedback = notebook.check("f", f"f = lambda *arguments: (e := right(*arguments), {spoiled})[1]")
    assert (feedback.state, feedback.mistake) == ("failed", cause or ""), feedback.text()


def test_every_rule_has_an_example():
    assert {*CRASHES, *(row[0] for row in SLIPS + RELATIONS), *TESTED_ELSEWHERE} >= set(DOES)


def test_rules_that_share_an_id_share_its_sentence():
    assert all(rule.does == DOES[rule.id] for rule in RULES)


def test_a_students_own_constant_is_not_blamed(own_step):
    cells = "HALF, LIMITS = 0.5, [1, 2]", answer("means", "return a.mean(1) * k * HALF * LIMITS[0]")
    assert own_step(*STEPS["means"]).check("f", *cells).mistake != "reads-notebook-variable"


def test_experiments_leave_the_notebook_as_it_was(own_step):
    notebook = own_step(*STEPS["doubled"])
    body = (
        "out, i = [], 0\nwhile i < len(xs):\n    out.append(3 + xs[i] ** 2)\n    i += 1\nreturn out"
    )
    notebook.run(answer("doubled", body))
    before, code = dict(notebook.namespace), notebook.namespace["f"].__code__
    assert notebook.check("f").mistake == ""  # and no change that made the loop endless hung it
    assert notebook.namespace == before
    assert notebook.namespace["f"].__code__ is code


SLOW_SEARCHES = {
    "a helper's loop": "def count(n):\n    while n != 0:\n        n -= 2\n    return 1\n"
    + answer("total", "return sum(xs) ** 2 + count(2 * len(xs))"),
    "long code": answer(
        "total", "t = len(xs)\n" + "t = (t * 3 + xs[:1].count(t)) % 7\n" * 190 + "return t"
    ),
}


@pytest.mark.parametrize("cell", SLOW_SEARCHES.values(), ids=SLOW_SEARCHES)
def test_the_search_for_an_edit_ends_soon(own_step, cell):
    notebook, began = own_step(*STEPS["total"]), time.process_time()
    assert notebook.check("f", cell).state == "failed"
    assert time.process_time() - began < 2


def test_code_with_a_huge_number_is_not_experimented_on(own_step):
    causes = [
        own_step(*STEPS["large"]).check("f", answer("large", f"return [4 <= x < {n} for x in xs]"))
        for n in ("10**3", "5000")
    ]
    assert [each.mistake for each in causes] == ["boundary", ""]


def test_an_edit_that_passes_one_case_is_no_evidence(own_step):
    notebook = own_step(STEPS["total"][0], [([4, 5],)])
    assert notebook.check("f", answer("total", "return sum(xs[i] for i in range(1))")).mistake == ""


def test_no_edit_shows_its_change():
    source = answer("means", f"{LOOP}    out.append(np.min(a[x - 1], axis=0) < k / 2)\nreturn out")
    definition = Definition(answer, source, ast.parse(source).body[0])
    for _, _, edit in all_edits([definition]):
        quoted = re.findall(r"`(.*?)`|^  (.*)", edit.text, re.MULTILINE)
        assert all("".join(each) in source for each in quoted), edit.text
