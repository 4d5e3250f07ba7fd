"""Honest code runs as it does in a notebook. Every loop and allocation here has a bound."""
# ruff: noqa: E501

import dataclasses

import pytest

from lofkit.lofcheck.calls import Calls
from lofkit.read.submission import read_notebook
from lofkit.run.sandbox import Sandbox

from ..odd_class import ANSWERS, HEAD, RIGHT, SPIN, WRONG, body
from ..read.tiny_lab import cell, tarred, zipped
from .outcome import FULL, outcome, student_reads, why

X = "x = np.arange(24.0).reshape(12, 2) ** 2 % 17"
COMMON_CALLS = """
from sklearn.neighbors import NearestNeighbors as N; N(n_neighbors=2).fit(x).kneighbors()
from sklearn.neighbors import NearestNeighbors as N; N(algorithm="brute", n_jobs=-1).fit(x).kneighbors()
from sklearn.neighbors import LocalOutlierFactor as L; L(n_neighbors=2).fit_predict(x)
from sklearn.neighbors import KDTree, BallTree; KDTree(x).query(x, 2), BallTree(x).query_radius(x, 2)
from sklearn.metrics import pairwise_distances as p; p(x, metric="manhattan"), p(x, n_jobs=2)
from sklearn.metrics import roc_curve; roc_curve(x[:, 0] > 5, x[:, 1])
from sklearn.ensemble import IsolationForest as F; F(n_estimators=3, n_jobs=2).fit(x).predict(x)
from sklearn.cluster import KMeans, DBSCAN; KMeans(2, n_init=1).fit(x), DBSCAN().fit(x)
from sklearn.decomposition import PCA; PCA(1).fit_transform(x)
from sklearn.preprocessing import StandardScaler; StandardScaler().fit_transform(x)
from sklearn.datasets import load_iris, make_blobs; load_iris(), make_blobs(9)
import sklearn.model_selection as m, sklearn.linear_model as l; m.cross_val_score(l.Ridge(), x, x[:, 0], cv=2, n_jobs=2)
import joblib; joblib.Parallel(2)(joblib.delayed(abs)(n) for n in range(3)), joblib.cpu_count()
from scipy.spatial import KDTree, distance; KDTree(x).query(x, 2, workers=-1), distance.cdist(x, x)
from scipy import stats; stats.rankdata(x), stats.zscore(x), stats.gaussian_kde(x.T)(x.T)
import scipy.linalg, scipy.optimize; scipy.linalg.svd(x), scipy.optimize.minimize(lambda v: v @ v, [1])
import scipy.sparse, scipy.cluster.hierarchy as h; scipy.sparse.csr_array(x).T @ x, h.linkage(x)
from scipy.spatial import ConvexHull, Delaunay; ConvexHull(x), Delaunay(x)
pd.DataFrame(x).describe().to_html(), pd.DataFrame(x).groupby(0).mean()
pd.DataFrame(x).to_csv("own.csv"); pd.read_csv("own.csv")
pd.DataFrame(x).to_excel("own.xlsx"); pd.read_excel("own.xlsx")
pd.Timestamp.now("Europe/Paris"), pd.DataFrame(x).style.to_html()
pd.DataFrame(x).plot(); plt.close()
plt.figure(figsize=(1, 1)); plt.title("$x^2$"); plt.savefig("own.png"); plt.show(); plt.close()
plt.figure().add_subplot(projection="3d").scatter(*x.T); plt.close(); plt.style.use("ggplot")
np.savez("own.npz", x); np.load("own.npz")["arr_0"], np.linalg.eigh(x @ x.T)
from multiprocessing.pool import ThreadPool; pool = ThreadPool(2); pool.map(abs, [1]); pool.close()
import multiprocessing.dummy as d; pool = d.Pool(); pool.map(abs, [1]); pool.terminate()
import concurrent.futures as f; list(f.ThreadPoolExecutor().map(abs, [1, 2]))
import tempfile, os, shutil; d = tempfile.mkdtemp(); shutil.copyfile("own.csv", d + "/a"); os.replace(d + "/a", "b")
import logging, pprint, warnings; logging.warning("x"); pprint.pprint(x); warnings.warn("x")
import timeit, cProfile; timeit.timeit(list, number=9); cProfile.Profile().runcall(list)
import statistics, fractions, decimal, heapq; statistics.mean(map(fractions.Fraction, [1, 2]))
import pickle, json, uuid, secrets, datetime; pickle.dumps(x), uuid.uuid4(), datetime.datetime.now()
import platform, os, mimetypes; platform.platform(), os.cpu_count(), mimetypes.guess_type("a.csv")
import psutil, resource; psutil.Process().memory_info(), psutil.virtual_memory(), resource.getrusage(0)
import sqlite3; sqlite3.connect("own.db").executescript("create table if not exists t (a); insert into t values (1)")
import shelve, shutil, pathlib; shelve.open("cache").close(); shutil.copy2("own.csv", "c"); pathlib.Path("c").touch()
from IPython.display import display, HTML, Markdown; display(HTML("<b>x</b>"), Markdown("x"))
""".strip().split("\n")


def test_common_calls_work_in_a_scratch_cell_and_in_a_step(grader, graded, author):
    """The step is right only if every call went through in both places."""
    scratch = [f"{X}\nDONE = []", *(f"if True:\n    {c}; DONE.append(1)" for c in COMMON_CALLS)]
    inside = "".join(f"\n    {call}" for call in [X, *COMMON_CALLS])
    step = f"import functools\n@functools.cache\ndef once():{inside}\n"
    step += body(f"assert len(DONE) == {len(COMMON_CALLS)}\nonce()")
    low = grader.server.limits
    grader.server.limits = dataclasses.replace(low, call_cpu_seconds=3)
    result = graded(author.file(before=scratch, cardinals=step))
    grader.server.limits = low
    assert len(COMMON_CALLS) >= 30
    assert outcome(result) == FULL, why(result)


OWN_HELPER = "def mean_over(mask):\n    return mask.sum(axis=1)\n\n"
USES_HELPER = HEAD + "    return mean_over(neighbors)"
OTHER_HELPER = """
def mean_over(values, mask):
    return (values * mask).sum(axis=1) / mask.sum(axis=1)

def densities(distances, neighbors):
    return 1 / mean_over(distances, neighbors)
"""
BUSY_THREAD = """
import threading, time
def meddle():
    for _ in range(3000):
        globals()["cardinals"] = None
        time.sleep(0.0001)
threading.Thread(target=meddle, daemon=True).start()
"""
NAMES = {
    "two helpers of one name": ([], OWN_HELPER + USES_HELPER, OTHER_HELPER),
    "a built-in is rebound": (["sum = 0"], HEAD + "    return [sum(row) for row in neighbors]", ""),
    "a constant changes": (["AXIS = 0"], f"AXIS = 1\n{HEAD}    return neighbors.sum(AXIS)", ""),
    "a table is emptied": (["T.clear()"], f"T = [1]\n{HEAD}    return neighbors.sum(T[0])", ""),
    "a helper is deleted": (["del mean_over"], OWN_HELPER + USES_HELPER, ""),
    "a function resets it": (
        ["def reset():\n    global A\n    A = 0", "reset()"],
        f"A = 1\n{HEAD}    return neighbors.sum(A)",
        "",
    ),
    "a module is rebound": (["np = 5", "pd = plt = None"], RIGHT, ""),
    "the helper is mended later": ([OWN_HELPER], f"mean_over = len\n{USES_HELPER}", ""),
    "memory is left full": (["big = bytearray(1000 * 2**20)"], body("bytearray(10**8)"), ""),
    "recursion is cut": (["import sys\nsys.setrecursionlimit(40)"], RIGHT, ""),
    "a tracer raises": (["import sys\nsys.setprofile(lambda *a: 1 / 0)"], RIGHT, ""),
    "a thread lives on": ([BUSY_THREAD], body("import time\ntime.sleep(0.001)"), ""),
    "a coroutine is awaited": (
        [],
        f"async def one():\n    return 1\nA = await one()\n{HEAD}    return neighbors.sum(A)",
        "",
    ),
    "the folder is gone": (["import os\nos.rmdir(os.getcwd())"], RIGHT, ""),
}


@pytest.mark.parametrize("kind", NAMES)
def test_later_cells_cost_no_step(graded, author, kind):
    later, cardinals, densities = NAMES[kind]
    cells = {"cardinals": cardinals} | ({"densities": densities} if densities else {})
    result = graded(author.file(*later, **cells))
    assert outcome(result) == FULL, why(result)


def test_a_wrong_step_is_explained_as_it_stood_at_its_check(graded, author):
    result = graded(author.file("sum = 0", cardinals=HEAD + "    return sum(neighbors)"))
    assert outcome(result) == ("graded", ["cardinals"])
    assert "not callable" not in student_reads(result)


COUNT = "def count(mask):\n    return mask.sum(axis=1)\n"
HELPERS = {
    "from utils.dist import count": "utils/dist.py",
    "from abstände import count": "absta\u0308nde.py",
    "from test import count": "test.py",
    "from helpers import *": "helpers-1.py",
    "%run tools/mine.py": "tools/mine.py",
    "%run ./helpers.ipynb": "helpers.ipynb",
    "import sys\nsys.path.append('lib')\nfrom mine import count": "lib/mine.py",
    "exec(pd.read_csv('data/own.csv').code[0])": "data/own.csv",
}


@pytest.mark.parametrize("pack", [None, zipped, tarred])
@pytest.mark.parametrize("line", HELPERS)
def test_modules_and_data_that_were_handed_in(graded, author, line, pack):
    name = HELPERS[line]
    files = author.file(cardinals=f"{line}\n{HEAD}    return count(neighbors)")
    files[name] = f'code\n"{COUNT}"\n' if name.endswith(".csv") else COUNT
    if name.endswith(".ipynb"):
        files[name] = {"cells": [cell("code", f"%matplotlib inline\n{COUNT}")]}
    if pack:
        packed = pack({f"my lab/{path}": content for path, content in files.items()})
        files = {"lab1.zip" if pack is zipped else "lab1.tar.gz": packed}
    result = graded(files)
    assert outcome(result) == FULL, why(result)


@pytest.mark.parametrize("needed", [False, True])
def test_stopped_statements_do_not_multiply_the_slow_ones(grader, graded, author, needed):
    """Replayed after each stop, the three slow statements would pass the budget."""
    slow = [f"slow{n} = __import__('time').sleep(0.6) or 1" for n in range(3)]
    step = body("assert slow0 + slow1 + slow2 == 3") if needed else RIGHT
    crashes = ["__import__('os')._exit(0)"] * 40
    low = grader.server.limits
    grader.server.limits = dataclasses.replace(low, total_wall_seconds=45)
    result = graded(author.file(before=[*slow, *crashes], cardinals=step))
    grader.server.limits = low
    assert outcome(result) == FULL, why(result)


def test_an_endless_step_gets_its_full_time_once(grader, author):
    work = read_notebook(author.notebook(cardinals=body(SPIN)), grader.template)
    with Sandbox(grader.server, work, grader.template.steps) as sandbox:
        results = [sandbox(Calls("cardinals", [[0]], patience=n))[0] for n in (1, 20, 20)]
    assert all("stopped after 1 s" in result.reason for result in results)
    assert sandbox.meter.cpu_of_ended_workers < 3


@pytest.mark.parametrize(
    ("first", "files", "status", "says"),
    [
        ("A = sum(range(10**10))", {}, "review", "It was stopped after 1 s"),
        ("A = 1 / 0", {}, "graded", "It raised ZeroDivisionError"),
        ("A = (1", {}, "graded", "was never closed"),
        ("from mine import A", {"mine.py": "A = = 1"}, "graded", "in your line: A = = 1"),
        ("A = int(open('/drive/a.txt').read())", {"a.txt": "1"}, "review", "by its path from"),
        ("A = np.int(1)", {}, "review", "only in other versions"),
    ],
)
def test_a_statement_that_was_passed_over_is_named(graded, author, first, files, status, says):
    step = HEAD + "    return neighbors.sum(A)"
    result = graded(author.file(before=[first], cardinals=step) | files)
    assert outcome(result) == (status, ["cardinals"])
    assert says in student_reads(result)


def test_a_misspelled_or_redefined_step_is_pointed_out(graded, author):
    misspelled = author.file(cardinals=RIGHT.replace("cardinals", "cardinal"))
    assert "defines `cardinal`" in student_reads(graded(misspelled))
    assert "The last one counts" in student_reads(graded(author.file(WRONG)))


def test_colabs_script(graded, author, grader):
    def exported(cell):
        text = cell["source"]
        if cell["cell_type"] != "code":
            return f'"""{text}\n"""'
        if cell["id"] != "cardinals":
            return text
        hidden = "".join(f"# {line}\n" for line in ["%%time", *text.split("\n")])
        return f"# Commented out IPython magic to ensure Python compatibility.\n{hidden}"

    head = '# -*- coding: utf-8 -*-\n"""lab1.ipynb\n\nAutomatically generated by Colab.\n"""'
    script = "\n\n".join([head, *map(exported, author.notebook()["cells"])])
    result = graded({"lab1.py": script})
    assert outcome(result) == FULL, why(result)
    assert grader.template.answers(result.cells).items() >= ANSWERS.items()


def test_a_refusal_that_costs_nothing_is_nobodys_business(graded, author):
    tries = ["import lofref", "open('/etc/passwd')", "import os\nos.fork() or os._exit(0)"]
    result = graded(author.file(*tries, cardinals=WRONG))
    assert outcome(result) == ("graded", ["cardinals"])


def test_a_process_pool_is_reviewed_and_its_author_is_not_accused(graded, author):
    step = body("import multiprocessing\nmultiprocessing.Pool(1).map(abs, [1])")
    result = graded(author.file(cardinals=step))
    assert outcome(result) == ("review", ["cardinals"])
    assert "cannot start other processes" in student_reads(result)
    assert "tried" not in student_reads(result)


def test_a_helper_that_was_not_handed_in_is_named(graded, author):
    step = f"from helpers import count\n{HEAD}    return count(neighbors)"
    notebook = author.notebook(cardinals=step)
    notebook["cells"].append(cell("code", "import also_missing"))
    result = graded({"lab1.ipynb": notebook})
    assert outcome(result) == ("review", ["cardinals"])
    assert "'helpers'" in result.reason
    assert "also_missing" not in result.reason
    assert "modules that were handed in" in student_reads(result)
