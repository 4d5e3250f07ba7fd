"""What docs/exercises.md shows, done as it says."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.cli import main
from lofkit.grade import grade
from lofkit.lofcheck.exercise import Exercises

MANUAL = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text()
LAB, SUITE, PERSONAL, STEP_FOR_LAB, STEP_FOR_SUITE = re.findall(
    r"```python\n(.*?)```", MANUAL, re.S
)
PRODUCT = """
# %% step="product"
def product():
    ### BEGIN SOLUTION
    return {"id": "sample", "value": 6}
    ### END SOLUTION
"""
K_MEANS = '''# %%
import lofcheck
import numpy as np

# %% step="assign"
def assign(points, centers):
    """The number of each point's nearest center."""
    ### BEGIN SOLUTION
    return np.linalg.norm(points[:, None] - centers, axis=2).argmin(axis=1)
    ### END SOLUTION

# %% [markdown] hints="assign"
# 1. Take one point.
# 2. Measure its distance to each center.
# 3. np.argmin gives the place of the smallest.

# %% step="kmeans"
def kmeans(points, k):
    """A cluster number for each point, starting from the first k points as centers."""
    ### BEGIN SOLUTION
    centers = points[:k]
    for _ in range(100):
        labels = np.asarray(assign(points, centers))
        centers = np.array([points[labels == j].mean(axis=0) for j in range(k)])
    return labels
    ### END SOLUTION

# %% [markdown] hints="kmeans"
# 1. Two moves take turns.
# 2. Assign the points, then move the centers.
# 3. A center moves to the mean of its points.
'''
K_MEANS_SUITE = '''import numpy as np

from lofkit.steps import Case, Equal, Group, satisfies, step

def blobs(rng):
    labels = np.array([0, 1, 2, *rng.integers(3, size=27)])
    return [(rng.normal(size=(30, 2)) + 20 * labels[:, None], labels)]

GROUPS = {"ordinary": Group([(np.array([[0.0], [9], [1], [8]]), np.array([0, 1, 0, 1]))], blobs)}

@step(GROUPS)
def assign(scene):
    points, labels = scene
    return Case([points, points[: labels.max() + 1]], Equal(labels))

def same_clusters(labels, expected):
    """The clusters must be ours, under any numbers."""
    return np.array_equal(labels[:, None] == labels, expected[:, None] == expected)

@step(GROUPS, forbid=["sklearn.cluster.KMeans"])
def kmeans(scene):
    points, labels = scene
    return Case([points, int(labels.max()) + 1], satisfies(same_clusters, labels))

@assign.worth(ordinary=2)
def test_assign(student, group):
    student.check(assign, group)

@kmeans.worth(ordinary=3)
def test_kmeans(student, group):
    student.check(kmeans, group)
'''


@pytest.fixture
def lofkit(course, monkeypatch):
    def invoke(*arguments, code=0):
        done = CliRunner().invoke(main, arguments)
        assert done.exit_code == code, done.output
        return done.output

    monkeypatch.chdir(course.root)
    return invoke


def append(path, text):
    path.write_text(f"{path.read_text()}\n{text}")


def scores(result):
    return {step.name: step.score for step in result.steps}


def test_the_complete_lab_is_what_new_writes_and_is_sound(course, lofkit):
    lofkit("new", "words")
    lab = course.lab("words")
    assert (lab.master.read_text(), lab.suite.read_text()) == (LAB, SUITE)
    lofkit("build", "words")
    assert "words: sound" in lofkit("verify", "words")
    assert "may not call `collections.Counter`" in (lab.release / lab.notebook).read_text()


@pytest.mark.parametrize(
    ("name", "words"),
    [("Lab1", "exists already"), ("k-means", "k_means"), ("../x", "cannot"), ("numpy", "module")],
)
def test_new_refuses_a_name_that_would_not_work(lofkit, name, words):
    assert words in lofkit("new", name, code=1)


def test_the_complete_lab_and_the_personal_step_are_graded(course):
    (course.solutions / "words.py").write_text(LAB + PRODUCT)
    (course.suites / "test_words.py").write_text(SUITE + PERSONAL)
    build(lab := course.lab("words"))
    answers = {
        "ann": {
            "anagram_labels": "def anagram_labels(w): return [hash(str(sorted(x))) for x in w]",
            "product": "def product():\n a, b = lofcheck.my_data('product', 'ann')\n"
            " return {'id': 'ann', 'value': a * b}",
        },
        "bo": {
            "word_counts": "from collections import Counter as C\n"
            "def word_counts(text): return C(text.lower().split())",
            "anagram_labels": "def anagram_labels(words): return list(map(len, words))",
        },
    }
    for student, cells in answers.items():
        lab.submitted(student).mkdir(parents=True)
        (lab.submitted(student) / lab.notebook).write_text(notebook_with(lab, cells))
    results = grade(lab).results
    assert scores(results["ann"]) == {"word_counts": 3, "anagram_labels": 3, "product": 1}
    assert not any(scores(results["bo"]).values())
    assert "calls `collections.Counter`" in results["bo"].steps[0].feedback.text()


def test_a_lab_on_k_means_takes_under_80_lines_and_checks_offline(course):
    assert (K_MEANS + K_MEANS_SUITE).count("\n") < 80
    (course.solutions / "kmeans.py").write_text(K_MEANS)
    (course.suites / "test_kmeans.py").write_text(K_MEANS_SUITE)
    build(lab := course.lab("kmeans"), gradebook=False)
    script = (
        "import sys; sys.modules['lofkit'] = None; import lofcheck\n"
        "for labels in ([7, 3, 7, 3], [0, 0, 1, 1]):\n"
        "    kmeans = lambda points, k: labels\n"
        "    lofcheck.check(kmeans)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=lab.release, text=True)
    passed, failed = output.split("\n", 1)
    assert "pass" in passed
    assert "The clusters must be ours, under any numbers." in failed


def test_another_step_touches_two_files_and_is_graded(lab, hand_in):
    append(lab.master, STEP_FOR_LAB)
    append(lab.suite, STEP_FOR_SUITE)
    build(lab)
    hand_in(lab, "a")
    hand_in(lab, "b", popularity="def popularity(neighbors):\n    return neighbors.sum(axis=1)")
    results = grade(lab).results
    assert (results["a"].steps[-1].name, results["a"].steps[-1].score) == ("popularity", 2)
    assert results["b"].mistakes == ["popularity:counts-rows"]


@pytest.mark.slow
def test_lab_1_switches_to_euclidean_distance(course, lab, lofkit, hand_in):
    hand_in(lab, "bo")
    steps = MANUAL.split("### Another distance")[1]
    cases, setting, master, old, new = re.findall(r"`([^`]+)`", steps)[:5]
    path = course.root / cases
    path.write_text(path.read_text().replace('METRIC = "manhattan"', setting))
    assert "does not earn full marks" in lofkit("verify", "lab1", code=1)
    path = course.root / master
    path.write_text(path.read_text().replace(old, new))
    lofkit("build", "lab1")
    assert "lab1: sound" in lofkit("verify", "lab1")
    assert "manhattan" not in (lab.release / lab.notebook).read_text().lower()

    points = Exercises(lab.release / "lofcheck.json").personal["by_hand"].data("ann")
    distances = np.sqrt(((points[:, None] - points) ** 2).sum(axis=2))
    near = (distances <= np.sort(distances)[:, [2]]) & (distances > 0)
    density = near.sum(axis=1) / (distances * near).sum(axis=1)
    ards = density * near.sum(axis=1) / (near @ density)
    lists = {"cardinals": near.sum(axis=1), "densities": density, "ards": ards}
    answer = {"id": "ann", **{key: values.round(3).tolist() for key, values in lists.items()}}
    hand_in(lab, "ann", by_hand=f"def by_hand():\n    return {answer}")
    results = grade(lab).results
    assert results["ann"].score == 32
    assert scores(results["bo"])["distance_matrix"] == 0
