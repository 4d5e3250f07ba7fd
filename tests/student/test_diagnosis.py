"""What the check says of common failures in labs 1 and 2, and of a lecturer's own step."""

import tracemalloc

import numpy as np
import pytest

ASSEMBLY = """
def simplified_lof(points, k):
    d = distance_matrix(points)
    radii = k_distances(d, k)
    mask = neighborhoods(d, radii)
    density = densities(d, mask)
    ard = average_relative_densities(density, mask)
    return pd.DataFrame({"cardinal": cardinals(mask), "density": density, "ard": ard})
"""


def step(signature, *lines):
    return f"def {signature}:\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("np.max(distances, radii)", "value-as-axis"),
        ("max(distances, radii)", "max-of-arrays"),
        ("distances and radii", "logic-on-arrays"),
        ("np.maximum(distances, radii[1:])", "shapes-mismatch"),
    ],
)
def test_a_crash_has_its_cause_and_the_shapes_in_its_line(solved, code, cause):
    cell = step("reachability_distances(distances, radii)", f"return {code}")
    feedback = solved("lab2").check("reachability_distances", cell)
    assert feedback.mistake == cause
    assert f"in your line: return {code}" in feedback.evidence
    assert "distances is an array of floats with shape (4, 4)" in feedback.evidence
    assert "a.any()" not in feedback.text()


def test_a_demonstrations_variable_is_named(solved):
    cell = step("distance_matrix(points)", "return abs(SEVEN[:, None] - SEVEN).sum(axis=2)")
    assert "`SEVEN`" in solved("lab1").check("distance_matrix", cell).advice


def test_the_last_steps_own_line_is_shown_for_a_crash_in_an_earlier_step(solved):
    cell = ASSEMBLY.replace("neighborhoods(d, radii)", "neighborhoods(d, k)")
    feedback = solved("lab1").check("simplified_lof", cell)
    assert "in your line: mask = neighborhoods(d, k)" in feedback.evidence
    assert "radii[:, None]" not in feedback.text()
    assert feedback.mistake == "wrong-input"
    assert "wrong value as `radii`" in feedback.advice


@pytest.mark.parametrize(
    "earlier",
    [
        step("k_distances(distances, k)", "return np.sort(distances)[:, k - 2]"),
        step("k_distances(distances, k)", "return np.sort(distances)[:, k] * 1.5"),
        step("neighborhoods(distances, radii)", "return distances <= radii[:, None]"),
        step("cardinals(neighbors)", "return neighbors.count()"),
    ],
)
def test_an_earlier_mistake_does_not_hide_the_last_steps_own(solved, earlier):
    cell = ASSEMBLY.replace("k_distances(d, k)", "k_distances(d, k + 1)")
    assert "k + 1" in solved("lab1").check("simplified_lof", earlier, cell).advice


@pytest.mark.parametrize(
    ("lines", "how"),
    [
        (["distances.sort()", "return distances[:, k]"], "changes its argument `distances`"),
        (["return [sorted(row)[k] for row in distances]"], "returns a list"),
        (["return distances[:, k]"], "does not pass its check"),
    ],
)
def test_the_step_that_breaks_the_chain_is_named(solved, capsys, lines, how):
    notebook = solved("lab1")
    feedback = notebook.check("simplified_lof", step("k_distances(distances, k)", *lines))
    notebook.run("assert not lofcheck.ready(simplified_lof)")
    waiting = capsys.readouterr().out
    notebook.run("lofcheck.summary()")
    assert feedback.state == "passed"
    for text in (feedback.advice, waiting, capsys.readouterr().out):
        assert "your own `k_distances`" in text
        assert how in text


def test_a_pasted_helper_that_writes_into_its_argument_is_named(solved):
    helper = step(
        "k_distances(distances, k)",
        "np.fill_diagonal(distances, np.inf)",
        "return np.sort(distances)[:, k - 1]",
    )
    cell = step(
        "lof(points, k)",
        "d = euclidean_matrix(points)",
        "radii = k_distances(d, k)",
        "mask = (d <= radii[:, None]) & ~np.eye(len(d), dtype=bool)",
        "reach = reachability_distances(d, radii)",
        "return lof_scores(1 / mean_reachability(reach, mask), mask)",
    )
    means = step("mean_reachability(r, mask)", "return (r * mask).sum(1) / mask.sum(1)")
    feedback = solved("lab2").check("lof", means, helper, cell)
    assert "`k_distances` changes its argument `distances`" in feedback.advice


def test_the_case_shown_has_sizes_that_differ(own_step):
    tables = [(np.array([[1.0, 2], [4, 9]]),), (np.array([[1.0, 2], [4, 9], [0, 5]]),)]
    notebook = own_step(lambda a: a - a.mean(axis=1)[:, None], tables)
    feedback = notebook.check("f", step("f(a)", "return a - a.mean(axis=1)"))
    assert feedback.mistake == "shapes-mismatch"
    assert "a is an array of floats with shape (3, 2)" in feedback.evidence


def test_extra_and_missing_rows_are_listed(own_step):
    notebook = own_step(lambda n: np.array([(0, 1), (1, 0), (2, n)]), [(1,)])
    cell = step("f(n)", "return [(0, 0), (0, 1), (1, 0), (n, n)]")
    assert "extra: (0, 0), (1, 1)\n  missing: (2, 1)" in notebook.check("f", cell).evidence


def test_a_step_without_a_story_shows_its_input_and_what_was_printed(own_step):
    notebook = own_step(lambda words, n: len(words) * n, [([], 1), (["a", "b"], 3)])
    cell = step("f(words, n)", "print('<b>', len(words))", "return 7 * n * len(words)")
    feedback = notebook.check("f", cell)
    assert "  words = ['a', 'b']\n  n = 3\nYour function printed:\n  <b> 2\n" in feedback.evidence
    assert "<b>" not in feedback.html()


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        (["raise NotImplementedError()", "return neighbors.sum(1)"], "Delete it"),
        (["cardinals = cardinals(neighbors)"], "Give the variable another name"),
        (["from lab0 import cardinals"], "copy the functions that you need"),
        (["return neighbors.sum(1) * 1.0 + 0 * len(_)"], "marks a blank"),
    ],
)
def test_the_check_says_what_to_change(solved, lines, advice):
    feedback = solved("lab1").check("cardinals", step("cardinals(neighbors)", *lines))
    assert feedback.state == "failed"
    assert advice in feedback.advice


def test_a_result_that_took_the_steps_name(solved):
    notebook = solved("lab1")
    notebook.run("cardinals = cardinals(np.eye(3, dtype=bool))")
    notebook.run("feedback = lofcheck.verdict(cardinals)")
    assert "Give that variable another name" in notebook.namespace["feedback"].advice


def test_blanks_are_named_though_ipython_has_given_them_a_value(solved):
    cell = step("by_hand()", "return dict(id='x', cardinals=[_] * 5, densities=[_], ards=[_])")
    feedback = solved("lab1").check("by_hand", "_ = pd.DataFrame(np.ones((5, 2)))", cell)
    assert feedback.mistake == "blanks-left"


@pytest.mark.parametrize("first", ["pass", "figure, ax = plt.subplots()"])
def test_drawing_elsewhere_than_on_ax(solved, first):
    call = "plt.scatter" if first == "pass" else "ax.scatter"
    cell = step("plot_outliers(ax, points, flags)", first, f"{call}(*points.T[:2], c=flags)")
    feedback = solved("lab1").check("plot_outliers", cell)
    assert (feedback.state, feedback.mistake) == ("failed", "draws-elsewhere")
    assert "Draw on `ax`" in feedback.advice


@pytest.mark.parametrize(
    ("name", "cell", "cause"),
    [
        ("simplified_lof", ASSEMBLY.replace('"ard"', '"ARD"'), "wrong-columns"),
        ("simplified_lof", ASSEMBLY.replace("= densities(", "= simplified_lof("), "calls-itself"),
        (
            "flag_outliers",
            step("flag_outliers(ards, threshold)", "return 1 * (ards < threshold)"),
            "numbers-for-booleans",
        ),
        (
            "distance_matrix",
            step("distance_matrix(p)", "return sum(abs(p[:, [c]] - p[:, c]) for c in (0, -1))"),
            "fails-on-columns",
        ),
    ],
)
def test_general_causes_on_lab_1(solved, name, cell, cause):
    assert solved("lab1").check(name, cell).mistake == cause


def test_a_step_that_needs_exact_numbers(own_step):
    notebook = own_step(lambda x: round(x * 100), [(0.07,), (0.29,), (0.5,)])
    assert notebook.check("f", step("f(x)", "return x * 100")).mistake == "inexact"


def test_a_large_case_alone_can_show_a_cause(own_step):
    notebook = own_step(lambda n: np.arange(n), [(3,)], large=[(9000,)])
    cell = step("f(n)", "return np.arange(n)[:100]")
    assert notebook.check("f", cell).mistake == "rows-missing"


def test_the_check_holds_a_call_to_the_time_limit(own_step):
    cell = step("f(n)", "while True:", "    try: n += 1", "    except Exception: pass")
    feedback = own_step(lambda n: n, [(1,), (2,)], seconds=0.05).check("f", cell)
    assert feedback.mistake == "too-slow"


@pytest.mark.parametrize(("count", "cause"), [("n", ""), ("n * n", "too-much-memory")])
def test_only_the_calls_own_memory_counts_on_a_large_case(own_step, count, cause):
    notebook = own_step(lambda n: n, [(2,)], large=[(1000,)], memory_mb=1)
    tracemalloc.start()
    try:
        notebook.run("leftover = np.ones(1_000_000)")
        feedback = notebook.check("f", step("f(n)", f"return np.ones({count})[:n].sum()"))
        assert tracemalloc.is_tracing()
    finally:
        tracemalloc.stop()
    assert (feedback.state == "failed", feedback.mistake) == (bool(cause), cause)
