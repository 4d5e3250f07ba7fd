"""Upgrading a course from one release of a tiny kit to the next."""

import os
import random
import shutil
import signal
import sys

import pytest
from click.testing import CliRunner

from lofkit.author import kit
from lofkit.author.build import build
from lofkit.author.init import init, use_confinement
from lofkit.cli import main
from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.record.database import open_gradebook
from lofkit.record.result import load_result
from lofkit.run.support import best_confinement
from lofkit.upgrade import journal, trial
from lofkit.upgrade.apply import apply
from lofkit.upgrade.plan import plan_upgrade

from .tiny_kit import FIRST, SECOND

MASTER, TESTS = "solutions/sums.py", "suites/test_sums.py"


@pytest.fixture(scope="module")
def first_course(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kit, "installed_material", lambda: FIRST)
        return use_confinement(init(tmp_path_factory.mktemp("first")), best_confinement())


@pytest.fixture
def course(first_course, tmp_path, monkeypatch):
    """`verify` starts two kernels, so only test_format_1.py has the real one."""
    monkeypatch.setattr(trial, "verify", lambda lab, material: ([], ""))
    monkeypatch.setattr(kit, "installed_material", lambda: SECOND)
    monkeypatch.chdir(shutil.copytree(first_course.root, tmp_path / "Why LOF? [2027]"))
    return Course.open(tmp_path / "Why LOF? [2027]")


def edit(course, name, old, new):
    text = (course.root / name).read_text()
    assert old in text
    (course.root / name).write_text(text.replace(old, new))


def lofkit(*arguments, code=0, **options):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
    assert done.exit_code == code, done.output
    return done.output


def material(course):
    return kit.read_files(course.root, *kit.MATERIAL)


def state(course):
    with open_gradebook(course) as gradebook:
        points = {c.name: c.max_score for c in gradebook.find_notebook("sums", "sums").grade_cells}
    return trial.lab_files(course), kit.read_files(course.root, "upgrades"), points


def test_it_asks_then_upgrades_once_and_can_be_undone(course):
    before = state(course)
    assert "suites/: 1 file changed, 1 added, 1 removed" in lofkit("upgrade", input="n", code=1)
    assert state(course) == before
    lofkit("upgrade", input="y")
    assert material(course) == SECOND
    assert state(course)[2] == before[2] | {"check_halve": 1}
    assert "up to date" in lofkit("upgrade")

    edit(course, MASTER, "paper", "ink")
    assert f"You have changed {MASTER}" in lofkit("upgrade", "--undo", "--yes", code=1)
    edit(course, MASTER, "ink", "paper")
    lofkit("upgrade", "--undo", "--yes")
    assert state(course) == before
    assert "no upgrade to undo" in lofkit("upgrade", "--undo", code=1)


def test_an_edit_that_was_not_built_yet_survives_upgrade_and_undo(course):
    edit(course, TESTS, "ordinary=2", "ordinary=5")
    edited = material(course)
    lofkit("upgrade", "--yes")
    lofkit("upgrade", "--undo", "--yes")
    assert material(course) == edited
    assert state(course)[2] == {"check_double": 5, "check_own_number": 1, "why": 3}


def test_a_running_lab_gains_cases_and_diagnoses_and_keeps_the_rest(course, hand_in, tmp_path):
    edit(course, TESTS, "double.worth(ordinary=2)", "double.worth(ordinary=5)")
    edit(course, MASTER, "Double a number", "Double any number")
    build(lab := course.lab("sums"))
    hand_in(lab, "right")
    hand_in(lab, "no-sign", double="def double(x):\n    return abs(x) * 2 if x != 4 else 0")
    hand_in(lab, "small", double="def double(x):\n    return x * 2 if x < 4 else 0")
    grade(lab)
    before = state(course)

    output = lofkit("upgrade", "--yes")
    assert "move in 1 of 3 graded submissions.\n  sums, small: 1 -> 6 in double\n" in output
    assert load_result(lab.result("right")).score == 6
    assert load_result(lab.result("no-sign")).mistakes == ["double:ignores-sign"]
    after = state(course)
    assert (after[0][MASTER], after[2]) == (before[0][MASTER], before[2])
    assert "up to date" in lofkit("upgrade")

    # Next year it has no students, and takes the rest, with an edit made meanwhile.
    edit(course, "suites/kept/sums/tests.py", "right=1", "right=4")
    later = init(tmp_path / "later", old=course.root)
    apply(later, lambda: plan_upgrade(later, SECOND), lambda plan: True)
    assert material(later) == SECOND | {
        MASTER: SECOND[MASTER].replace(b"Double a number", b"Double any number"),
        TESTS: SECOND[TESTS].replace(b"ordinary=2", b"ordinary=5").replace(b"right=1", b"right=4"),
    }


def test_a_running_lab_takes_no_test_that_would_lower_a_mark(course, hand_in):
    hand_in(lab := course.lab("sums"), "no-sign", double="def double(x):\n    return abs(x) * 2")
    grade(lab)
    assert "move in 0 of 1 graded submission." in lofkit("upgrade", "--yes")
    assert load_result(lab.result("no-sign")).score == 3


@pytest.mark.parametrize("options", [["--keep", "sums"], []], ids=["named", "in the exchange"])
def test_a_lab_that_was_handed_out_is_kept_before_any_work_is_in(course, options):
    if not options:
        (course.root / "exchange/lof/outbound/sums").mkdir(parents=True)
    lofkit("upgrade", "--yes", *options)
    assert material(course)[MASTER] == FIRST[MASTER]
    assert "ignores-sign" in (course.root / "release/sums/lofcheck.json").read_text()
    assert "no lab 'lab9'" in lofkit("upgrade", "--keep", "lab9", code=1)


def test_an_edit_that_cannot_be_merged_keeps_its_lab_until_it_is_taken_out(course):
    edit(course, "suites/numbers.py", "[3, 4]", "[30, 40]")
    assert "both changed suites/numbers.py" in lofkit("upgrade", "--yes")
    assert material(course)[MASTER] == FIRST[MASTER]
    assert "up to date" in lofkit("upgrade")
    edit(course, "suites/kept/sums/numbers.py", "[30, 40]", "[3, 4]")
    lofkit("upgrade", "--yes")
    assert material(course) == SECOND


def test_a_lab_of_our_own_keeps_the_helpers_that_the_kit_has_dropped(course):
    kit.write_files(
        course.root, {"solutions/own.py": FIRST[MASTER], "suites/test_own.py": FIRST[TESTS]}
    )
    build(course.lab("own"))
    assert "own keeps its text and its suite" in lofkit("upgrade", "--yes")
    assert material(course)["suites/kept/own/numbers.py"] == FIRST["suites/numbers.py"]
    assert material(course)[TESTS] == SECOND[TESTS]
    lofkit("build", "own")
    assert "up to date" in lofkit("upgrade")


def test_a_version_with_a_new_problem_is_not_taken(course, monkeypatch):
    def verify(lab, material):
        return ["An old flaw.", *["A new flaw."] * ("halve" in lab.master.read_text())], ""

    monkeypatch.setattr(trial, "verify", verify)
    assert "would not be sound: A new flaw." in lofkit("upgrade", "--yes")
    assert material(course)[MASTER] == FIRST[MASTER]


def test_a_lab_that_builds_in_neither_version_stops_it_all(course):
    edit(course, MASTER, 'step="double"', 'step="twice"')
    before = state(course)
    assert "Nothing was changed" in lofkit("upgrade", "--yes", code=1)
    assert state(course) == before


def test_an_edit_made_while_it_asks_is_not_lost(course):
    def agree(plan):
        edit(course, MASTER, "pencil", "pen")
        return True

    with pytest.raises(UserError, match="changed meanwhile"):
        apply(course, lambda: plan_upgrade(course, SECOND), agree)
    assert b"Bring a pen." in material(course)[MASTER]


def commit_and_die(course, changes, moment):
    """In a child, which is killed as it opens, renames or removes a file for the nth time."""
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    countdown = iter(range(moment))

    def watch(event, arguments):
        is_ours = arguments and str(arguments[0]).startswith(str(course.root))
        if is_ours and next(countdown, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        journal.commit(course, changes)
    finally:
        os._exit(0)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_any_moment_leaves_the_old_course_or_the_new_one(course, tmp_path, monkeypatch):
    changes, old = plan_upgrade(course, SECOND).changes, state(course)
    outcomes, chance, moment, was_killed = [], random.Random(0), 0, True
    while was_killed:
        copy = Course.open(shutil.copytree(course.root, tmp_path / f"killed-{moment}"))
        was_killed = commit_and_die(copy, changes, moment)
        monkeypatch.chdir(copy.root / "suites")
        lofkit("gradescope", "--help")  # as any command does, it finishes the upgrade
        outcomes.append(state(copy))
        moment += chance.randint(1, 16)
    assert len(outcomes) > 5
    assert outcomes[0] == old != outcomes[-1]
    assert all(outcome in (old, outcomes[-1]) for outcome in outcomes)


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "damaged"), (b"\x1f\x8b\x08 cut", "damaged"), (None, "newer")]
)
def test_an_unusable_record_is_refused(course, monkeypatch, content, message):
    with monkeypatch.context() as patch:
        patch.setattr(kit, "FORMAT", 99)
        (course.root / kit.BASE).write_bytes(kit.pack({}) if content is None else content)
    assert message in lofkit("upgrade", code=1)


def test_no_suite_of_a_course_imports_the_installed_suites():
    files = kit.installed_material()
    assert [n for n in files if n.startswith("suites/") and b"lofkit.suites" in files[n]] == []
