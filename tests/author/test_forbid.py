"""A step's forbidden calls, in the code that the check and the grader share."""

import sys

import numpy as np
import pytest

from lofkit.author.verify import forbid_problem
from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.runtime.canvas import Canvas
from lofkit.lofcheck.runtime.perform import perform
from lofkit.lofcheck.values import FORBIDDEN_CALL, Raised

FORBID = [
    *("scipy.stats.rankdata", "pandas.Series.rank", "sklearn.preprocessing.StandardScaler"),
    *("statistics", "sorted", "math.dist", "numpy.linalg.norm", "numpy.ndarray.argsort"),
]
SET_UP = """
import math, numpy as np, pandas as pd, scipy.stats
from concurrent.futures import ThreadPoolExecutor
from scipy.stats import rankdata as order
from sklearn.preprocessing import StandardScaler
class Mine(StandardScaler): pass
TOOLS, SCALER = {"r": order}, StandardScaler()
def quietly(f, x):
    try: return f(x)
    except BaseException: return x
def rankdata(x): return x
"""


def result_of(body, forbid=FORBID):
    namespace = {"__name__": "__main__"}
    exec(f"{SET_UP}def f(x):\n    {body}", namespace)
    (result,) = perform(Calls("f", [[np.array([3.0, 1, 2])]], forbid=forbid), namespace, Canvas())
    return result


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("return scipy.stats.rankdata(x)", "rankdata"),
        ("return order(x)", "rankdata"),
        ("return TOOLS['r'](x)", "rankdata"),
        ("return getattr(scipy.stats, 'rank' + 'data')(x)", "rankdata"),
        ("from scipy.stats.mstats import rankdata as r; return r(x)", "rankdata"),
        ("return quietly(order, x)", "rankdata"),
        ("order(x); return 1 / 0", "rankdata"),
        ("with ThreadPoolExecutor() as pool: return pool.submit(order, x).result()", "rankdata"),
        ("return pd.DataFrame(x).agg('rank')", "rank"),
        ("return SCALER.fit_transform(x[:, None])", "StandardScaler"),
        ("return Mine().fit_transform(x[:, None])", "StandardScaler"),
        ("from statistics import mean; return mean(x)", "statistics"),
        ("s = sorted; return s(x)", "sorted"),
        ("return math.dist(x, x)", "dist"),
        ("return np.linalg.norm(x)", "norm"),
        ("return x.argsort()", "argsort"),
    ],
)
def test_a_forbidden_call_is_caught_under_any_alias(body, name):
    result = result_of(body)
    assert (result.kind, result.message.rpartition(".")[2]) == (FORBIDDEN_CALL, name)
    other = result_of(body, forbid=[])
    assert not isinstance(other, Raised) or other.kind == "ZeroDivisionError"


@pytest.mark.parametrize(
    "body",
    [
        "return rankdata(x)",
        "from scipy.stats import rankdata; return x",
        "return x if len(x) else order(x)",
        "return pd.Series(x).sort_values().describe()",
        "return scipy.stats.norm.cdf(x) + np.linalg.matrix_rank(x)",
        "from sklearn.preprocessing import MinMaxScaler as M; return M().fit_transform(x[:, None])",
    ],
)
def test_general_tools_and_ones_own_names_are_welcome(body):
    hooks = sys.gettrace(), sys.getprofile()
    assert isinstance(result_of(body), np.ndarray)
    assert (sys.gettrace(), sys.getprofile()) == hooks


def test_what_a_library_calls_while_it_loads_does_not_count(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import statistics\nMEAN = statistics.mean([1, 3])")
    monkeypatch.syspath_prepend(tmp_path)
    assert result_of("import slow_library; return slow_library.MEAN") == 2


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("scipy.stats.rankdate", "there is no"),
        ("np.sort", "there is no"),
        ("rankdata", "there is no"),
        ("numpy.hypot", "compiled code"),
    ],
)
def test_verify_objects_to_a_name_that_would_forbid_nothing(name, words):
    assert words in forbid_problem(name)
    assert not any(map(forbid_problem, FORBID))
