"""The grader's feedback has the check's causes, and trusts nothing that a worker says."""

import random

import numpy as np
import pytest

from lofkit.grade import grade
from lofkit.lofcheck.causes import DOES, diagnose
from lofkit.lofcheck.feedback import explain
from lofkit.lofcheck.trials import probe
from lofkit.lofcheck.values import Finding, Inspection, Opaque, Raised, Stopped, Table

ANSWERS = {
    "distance_matrix": "def distance_matrix(points):\n    print('rows:', len(points))\n"
    "    return abs(points[:, None] - points).sum(axis=2) and points",
    "k_distances": "def k_distances(distances, k):\n    return np.sort(distances)[:, k].round(1)",
    "neighborhoods": "from lab0 import within\n"
    "def neighborhoods(distances, radii):\n    return within(distances, radii)",
    "cardinals": "def cardinals(neighbors):\n"
    "    return [sum(neighbors[i]) for i in range(len(neighbors) - 1)]",
    "densities": "def densities(distances, neighbors):\n"
    "    if len(distances) > 9:\n        print(distances)\n        raise KeyError(len(distances))\n"
    "    return neighbors.sum(1) / (distances * neighbors).sum(1)",
    "flag_outliers": "def flag_outliers(ards, threshold):\n    import lofref",
}


@pytest.fixture(scope="module")
def graded(copy_course, hand_in, tmp_path_factory):
    lab = copy_course(tmp_path_factory.mktemp("causes") / "course").lab("lab1")
    hand_in(lab, "sample-a", **ANSWERS)
    return {step.name: step.feedback for step in grade(lab).results["sample-a"].steps}


@pytest.mark.parametrize("name", ["distance_matrix", "k_distances", "cardinals"])
def test_the_grader_says_what_the_check_said(graded, solved, name):
    seen, marked = solved("lab1").check(name, ANSWERS[name]), graded[name]
    assert seen.cause == DOES[seen.mistake]
    assert (marked.mistake, marked.cause) == (seen.mistake, seen.cause)
    assert (marked.evidence, marked.advice) == (seen.evidence, seen.advice)


def test_a_hidden_case_shows_no_value_and_no_output(graded):
    line = "raise KeyError(len(distances))"
    feedback = graded["densities"]
    assert feedback.evidence.endswith(f"case your function raised KeyError\n  in your line: {line}")
    assert feedback.advice == ""


def test_a_limit_of_grading_is_stated(graded):
    for name in ("neighborhoods", "flag_outliers"):
        assert "In grading, code can import only" in graded[name].advice
    assert "from lab0 import within" in graded["neighborhoods"].advice


def replying(result, inspection):
    return lambda calls: (
        [inspection if calls.inspect or calls.edits else result] * len(calls.arguments)
    )


def test_a_worker_cannot_choose_an_id_or_the_reports_sentence(released_labs):
    exercise = released_labs["lab1"][0]["cardinals"]
    for id, expected in [("=cmd()", None), ("no-return", DOES["no-return"])]:
        caller = replying(
            Raised("KeyError"), Inspection(findings={"crash": Finding(id, "x" * 9999)})
        )
        cause = diagnose(caller, exercise, probe(caller, exercise)).cause
        assert (cause and cause.does) == expected
    assert len(cause.text) < 1000


def test_any_plain_data_gets_feedback(released_labs):
    chance = random.Random(0)

    def anything(depth=2):
        shape = [chance.choice([0, 1, 2, 4, 4]) for _ in range(chance.randrange(4))]
        array = np.resize(chance.choices([0, 1, -2.5, np.nan, np.inf, 1e308], k=5), shape)
        leaves = [None, "", "a b", True, 3, 0.5, Opaque("x"), array, array > 0, (array > 0) * 1]
        if not depth or chance.random() < 0.6:
            return chance.choice(leaves)
        parts = [anything(depth - 1) for _ in range(chance.randrange(5))]
        named = dict(zip(["cardinal", "density", "ard", "x"], parts, strict=False))
        return chance.choice([parts, named, Table(named), [Finding("boundary", "", parts)]])

    lab = released_labs["lab1"][0]
    for _ in range(300):
        exercise = lab[chance.choice(lab.names)]
        caller = replying(anything(), chance.choice([anything(), Stopped("ended")]))
        assert explain(exercise, probe(caller, exercise), caller).state == "failed"
