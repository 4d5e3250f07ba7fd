"""Building and verifying: what an instructor meets after an edit."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from lofkit.author.build import build
from lofkit.author.init import init
from lofkit.cli import main
from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.grade import grade

from .test_nbgrader import append
from .test_recovery import mark_by_hand

ROOT = Path(__file__).parents[2]


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.DOTALL)
    assert count
    path.write_text(text)


def test_every_lab_is_sound_and_assignments_is_fresh(run):
    output = run(ROOT, "lofkit", "verify").stdout
    assert re.findall(r"(lab\d): sound", output) == [f"lab{n}" for n in range(1, 6)]


def test_verify_finds_a_weak_suite_a_leak_and_missing_hints(course, lab, run):
    edit(lab.suite, r"(student.check\(densities, )group", r'\1"ordinary"')
    append(lab.suite, "object.__setattr__(cardinals.groups['ties'], 'hidden', lambda rng: ())\n")
    solution = re.search(r"def densities.*?SOLUTION\n(.*?)###", lab.master.read_text(), re.DOTALL)
    append(lab.master, "\n# %% [markdown]\n" + re.sub(r"(?m)^ +(?=\S)", "# ", solution[1]) + "\n")
    edit(lab.master, r'hints="cardinals"', 'hints="nothing"')
    output = run(course.root, "lofkit", "verify", code=1).stdout
    assert re.search(r"the mistake divides-by-k \(variant 1\) earns full marks", output)
    assert "cardinals: the group ties passes on the public answers alone" in output
    assert "lab1.ipynb gives away a " in output
    assert "cardinals has 0 hints" in output
    assert "out of date" in output


def test_verify_finds_a_broken_solution(course, lab, run):
    edit(lab.master, "return ards <", "return ards <=")
    output = run(course.root, "lofkit", "verify", code=1).stdout
    assert "the solution's flag_outliers does not earn full marks" in output
    assert "In a kernel, the solution fails a check: flag_outliers" in output


def test_points_can_change_after_grading_but_steps_cannot(lab, hand_in):
    hand_in(lab, "a")
    before = grade(lab).results["a"].score
    edit(lab.suite, r"@densities.worth\(ordinary=2", "@densities.worth(ordinary=5")
    build(lab)
    assert grade(lab).results["a"].score == before + 3
    append(lab.master, '\n# %% [markdown] question="more" points=1\n# Because.\n')
    with pytest.raises(UserError, match="more cannot be added or removed"):
        build(lab)
    assert (lab.release / lab.notebook).exists()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ('# %% step="f"\ndef f():\n    return 1', "needs `def f\\(`"),
        ("# %%\n### BEGIN SOLUTION\nx = 1\n### END SOLUTION", "holds a solution"),
        ('# %% [markdown] qestion="q" points=1\n# The answer.', "unknown mark 'qestion'"),
        ('# %% [markdown] question="q" points=two\n# The answer.', "cannot read the marks"),
        ("# %%\nfor x in [1]\n    pass", "not valid Python: expected ':'"),
        ('# %% [markdown] question="q"\n# The answer.', "points=N"),
        ('# %% [markdown] question="q" points=2\n# Rubric:\n# - `a` (1) a', "Remove points=2"),
        ("# %% [markdown]\n# It gives {{ points.automatc }}.", "cannot be filled in.*automatc"),
        ("# %% [markdown]\n# ![lost](figures/lost.png)", "which is missing"),
        (
            '# %% step="f"\ndef f():\n    ### BEGIN SOLUTION\n    1\n    ### END SOLUTION',
            "only one",
        ),
    ],
)
def test_a_flawed_lab_is_refused(lab, cell, message):
    append(lab.master, f"\n{cell}\n")
    with pytest.raises(UserError, match=message):
        build(lab)


def test_points_cannot_drop_below_a_manual_mark(course, lab, hand_in):
    hand_in(lab, "a")
    grade(lab)
    mark_by_hand(course, "a")
    edit(lab.suite, r"@densities.worth\(.*?\)", "@densities.worth(ordinary=1, ties=0, edges=0)")
    with pytest.raises(UserError, match="you gave more by hand to a"):
        build(lab)


NEW_LAB = """# %%
import lofcheck

# %% step="count"
def count(points):
    ### BEGIN SOLUTION
    return len(points) + 0 * len(points[0])
    ### END SOLUTION

# %% [markdown] hints="count"
# 1. One.
# 2. Two.
# 3. Three.
"""
NEW_SUITE = """from lofkit.steps import Numbers, step
from .lab1.cases import GROUPS

@step(GROUPS)
def count(scene):
    return scene.case(scene.points, expect=Numbers(len(scene.points)))

@count.worth(ordinary=1)
def test_count(student, group):
    student.check(count, group)
"""


@pytest.mark.parametrize(
    ("right", "typed", "message"),
    [
        ("", "", "lab6: sound"),
        ("(scene.points,", "(scene.pionts,", "line 6 of test_lab6.py raised AttributeError"),
        ("ordinary", "ordinery", "count has no group 'ordinery', only ordinary, ties, edges"),
        ("len(points[0])", "len(pionts[0])", "NameError: name 'pionts'"),
    ],
)
def test_a_new_lab_and_slips_in_it(course, monkeypatch, right, typed, message):
    (course.solutions / "lab6.py").write_text(NEW_LAB.replace(right, typed))
    (course.suites / "test_lab6.py").write_text(NEW_SUITE.replace(right, typed))
    monkeypatch.chdir(course.root)
    outcomes = [CliRunner().invoke(main, [command, "lab6"]) for command in ("build", "verify")]
    assert message in outcomes[1].output


def test_init_never_overwrites(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="not empty"):
        init(tmp_path)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("format = 1", "format = 2", "from a newer lofkit"),
        ("# memory_mb = 1024", "memory = 1", "Did you mean memory_mb"),
        ("# memory_mb = 1024", 'memory_mb = "1"', "positive number"),
        ("# memory_mb = 1024", "memory_mb = 1,5", "not valid TOML"),
        (r'\nconfinement = "\w+"', '\nconfinement = "off"', "set confinement to"),
        (r"\[late\]", "percent_per_day = 1", r"belongs under the heading \[late\]"),
        (r'seed = "\w+"', "", "needs a line such as"),
    ],
)
def test_bad_settings_are_explained(course, pattern, replacement, message):
    edit(course.root / "lofkit.toml", pattern, replacement)
    with pytest.raises(UserError, match=message):
        Course.open(course.root)
