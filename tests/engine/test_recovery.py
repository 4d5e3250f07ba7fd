"""Faults, crashes and changes: no mark is lost, invented or left stale."""

import dataclasses
import errno
import random
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from lofkit.errors import UserError
from lofkit.grade import current_results, grade
from lofkit.record.database import open_gradebook
from lofkit.record.fingerprint import course_digest
from lofkit.run.support import kernel_can_confine

from .test_nbgrader import DIVIDES_BY_K, append, gradebook_rows, lost, shares


def mark_by_hand(course, student):
    with open_gradebook(course) as book:
        mark = book.find_grade("check_densities", "lab1", "lab1", student)
        mark.manual_score, mark.needs_manual_grade = 1.25, False
        book.find_comment("densities", "lab1", "lab1", student).manual_comment = "See me."
        book.db.commit()


def with_limits(lab, **limits):
    settings = lab.course.settings
    settings = dataclasses.replace(settings, limits=dataclasses.replace(settings.limits, **limits))
    return dataclasses.replace(lab.course, settings=settings).lab(lab.name)


def notebooks(course):
    return {p.parts[-3]: p.read_bytes() for p in course.root.glob("autograded/*/lab1/lab1.ipynb")}


@pytest.mark.slow
def test_killed_at_random_moments_then_run_again(copy_course, tmp_path, hand_in, run):
    calm, killed = (copy_course(tmp_path / name) for name in ("calm", "killed"))
    for course in (calm, killed):
        hand_in(course.lab("lab1"), "s0")
        grade(course.lab("lab1"))
        mark_by_hand(course, "s0")
        for number in range(60):
            mistakes = {} if number % 3 else {"densities": DIVIDES_BY_K}
            hand_in(course.lab("lab1"), f"s{number}", **mistakes)
    began = time.monotonic()
    run(calm.root, "lofkit", "grade", "lab1")
    duration, rng = time.monotonic() - began, random.Random(0)
    for how in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        grader = psutil.Popen([sys.executable, "-m", "lofkit", "grade", "lab1"], cwd=killed.root)
        time.sleep(rng.uniform(0.2, 1) * duration)
        family = grader.children(recursive=True)
        grader.send_signal(how)
        grader.wait()
        assert all(map(ends, family))
    run(killed.root, "lofkit", "grade", "lab1")
    assert gradebook_rows(killed) == gradebook_rows(calm)
    assert notebooks(killed) == notebooks(calm)
    assert any(1.25 in row for row in gradebook_rows(killed)[0])
    assert any("See me." in row for row in gradebook_rows(killed)[1])


def ends(process):
    """Whether a process ends soon. A zombie has ended: reaping orphans is up to the system."""
    for _ in range(400):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_only_the_suite_files_that_a_lab_uses_make_its_results_stale(course, lab):
    (course.suites / "extra_lab").mkdir()
    (course.solutions / "extra_lab.py").touch()
    before = course_digest(lab)
    (course.suites / "extra_lab" / "step.py").write_text("POINTS = 1")
    assert course_digest(lab) == before
    append(lab.suite, "from .extra_lab import step\n")
    before = course_digest(lab)
    (course.suites / "extra_lab" / "step.py").write_text("POINTS = 2")
    assert course_digest(lab) != before


def test_a_full_disk_leaves_no_half_result(course, lab, hand_in, monkeypatch):
    hand_in(lab, "a")
    grade(lab)
    before = lab.result("a").read_bytes(), notebooks(course)
    hand_in(lab, "a", densities=DIVIDES_BY_K)

    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", write_half)
        grade(lab)
    assert (lab.result("a").read_bytes(), notebooks(course)) == before
    assert current_results(lab) == {"a": None}
    assert grade(lab).results["a"].mistakes == ["densities:divides-by-k"]


def test_an_unreadable_timestamp_does_not_stop_grading(lab, hand_in, monkeypatch):
    def denied(folder):
        raise PermissionError(errno.EACCES, "Permission denied")

    hand_in(lab, "a")
    monkeypatch.setattr("lofkit.record.gradebook.read_timestamp", denied)
    assert grade(lab).results["a"].status == "graded"


def test_a_second_grader_is_turned_away(course, lab, hand_in, run):
    hand_in(lab, "a")
    with course.lock():
        assert "Another run" in run(course.root, "lofkit", "grade", "lab1", code=1).stderr


def test_a_held_gradebook_is_reported(course, lab, hand_in):
    hand_in(lab, "a")
    url = f"sqlite:///{course.root}/gradebook.db?timeout=0.1"
    append(course.root / "nbgrader_config.py", f"c.CourseDirectory.db_url = {url!r}\n")
    other = sqlite3.connect(course.root / "gradebook.db")
    other.execute("BEGIN IMMEDIATE")
    with pytest.raises(UserError, match="database is locked"):
        grade(lab)
    other.close()
    assert grade(lab).results["a"].status == "graded"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("def broken(:\n", "does not load"),
        ("densities.groups['ties'].public.append(None)\n", "raised AttributeError"),
        ("@densities.worth(ties=9)\ndef test_again(student, group): pass\n", "repeats a group"),
        ("Student.check = lambda *arguments: None\n", "stub of distance_matrix earns marks"),
        ("Student.check = lambda *_: __import__('pytest').fail()\n", "does not earn full marks"),
        ("__import__('os')._exit(0)\n", "the judge process died"),
    ],
)
def test_a_fault_of_ours_is_never_a_mark(course, lab, hand_in, fault, reason):
    hand_in(lab, "a")
    append(lab.suite, fault)
    outcome = grade(lab)
    assert outcome.has_faults
    assert reason in outcome.results["a"].reason
    assert set(shares(course, "a").values()) == {None}


def test_a_passing_fault_leaves_manual_marks_as_they_were(course, lab, hand_in):
    hand_in(lab, "a")
    grade(lab)
    mark_by_hand(course, "a")
    rows, suite = gradebook_rows(course), lab.suite.read_text()
    append(lab.suite, "def broken(:\n")
    assert grade(lab).has_faults
    lab.suite.write_text(suite)
    grade(lab)
    assert gradebook_rows(course) == rows


@pytest.mark.parametrize(
    ("file", "edit"),
    [("suite", "@densities.worth(more=9)\ndef test_more(student, group): pass\n"), ("master", "#")],
)
def test_an_unbuilt_edit_is_refused_and_changes_nothing(course, lab, hand_in, file, edit):
    hand_in(lab, "a")
    grade(lab)
    rows = gradebook_rows(course)
    append(getattr(lab, file), edit)
    with pytest.raises(UserError, match="Run `lofkit build lab1`"):
        grade(lab)
    assert gradebook_rows(course) == rows


def test_only_what_changed_is_graded_and_nothing_stays_stale(course, lab, hand_in, run):
    hand_in(lab, "a"), hand_in(lab, "b", densities=DIVIDES_BY_K)
    assert set(grade(lab).judged) == {"a", "b"}
    assert not grade(lab).judged
    hand_in(lab, "b")
    assert current_results(lab)["b"] is None
    assert "Marks that moved:\n  b: " in grade(lab).summary()
    assert lost(course, "b") == set()
    assert current_results(with_limits(lab, memory_mb=999)) == {"a": None, "b": None}
    append(lab.suite, "raise KeyError\n")
    assert "ungraded: a, b" in run(course.root, "lofkit", "grade", "lab1", code=1).stdout
    assert set(shares(course, "a").values()) == {None}


def test_one_student_cannot_stall_the_class(lab, hand_in):
    loops = "def cardinals(neighbors):\n    while True: pass\n"
    hand_in(lab, "a"), hand_in(lab, "loops", cardinals=loops)
    results = grade(with_limits(lab, call_cpu_seconds=100, total_cpu_seconds=1.5)).results
    assert results["a"].score
    assert results["loops"].status == "ungraded"
    assert "total_cpu_seconds" in results["loops"].reason


def test_ambient_pytest_settings_are_shut_out(course, lab, hand_in, monkeypatch):
    hand_in(lab, "a")
    (course.root / "pytest.ini").write_text("[pytest]\naddopts = -k densities\n")
    (course.root / "conftest.py").write_text("raise SystemExit")
    monkeypatch.setenv("PYTEST_ADDOPTS", "--collect-only")
    monkeypatch.setenv("PYTEST_PLUGINS", "missing")
    grade(lab)
    assert lost(course, "a") == set()


def test_feedback_never_reveals_a_hidden_case(lab, hand_in):
    telltale = (
        "SEEN = []\n"
        "def distance_matrix(points):\n"
        "    if len(points) > 10: SEEN.append(points)\n"
        "    if SEEN: raise type('SECRET', (Exception,), {})(f'{\"secret\".upper()} {SEEN}')\n"
        "    return np.abs(points[:, None] - points).sum(axis=2)\n"
    )
    hand_in(lab, "a", distance_matrix=telltale)
    (step,) = (s for s in grade(lab).results["a"].steps if s.name == "distance_matrix")
    assert step.score == 0
    assert step.feedback.evidence.startswith("On a hidden case your function raised Exception\n")
    assert "array" not in step.feedback.text()


def test_plain_pytest_runs_a_courses_suites_on_its_solutions(course, lab):
    command = [sys.executable, "-m", "pytest", "-q", "suites"]
    lab.master.write_text(lab.master.read_text().replace("return ards <", "return ards <="))
    output = subprocess.run(command, cwd=course.root, capture_output=True, text=True).stdout
    assert "FAILED suites/test_lab1.py::test_flag_outliers[edges]" in output
    assert "1 failed" in output


def test_a_stalled_submission_is_graded_again_as_the_message_advises(lab, hand_in):
    step = "import time\ndef cardinals(neighbors):\n    time.sleep(9)  # as on a busy machine"
    hand_in(lab, "a", cardinals=f"{step}\n    return neighbors.sum(axis=1)")
    impatient = with_limits(lab, call_wall_seconds=1)
    assert "grade again" in grade(impatient).results["a"].reason
    assert set(grade(impatient).judged) == {"a"}


BLOCKED = """
import errno, os, sys, seccompy
calls = seccompy.Filter()
calls.errno(sys.argv[1], getattr(errno, sys.argv[2]))
calls.load()
os.execv(sys.executable, [sys.executable, "-m", "lofkit", "grade", "lab1", "--force"])
"""


@pytest.mark.skipif(not kernel_can_confine(), reason="no Landlock or seccomp here")
def test_a_kernel_that_lacks_or_blocks_landlock_is_refused_and_marks_stay(course, lab, hand_in):
    hand_in(lab, "a")
    grade(lab)
    before = gradebook_rows(course), lab.result("a").read_bytes()
    for call, error in [
        ("landlock_create_ruleset", "EPERM"),
        ("landlock_create_ruleset", "ENOSYS"),
        ("landlock_add_rule", "EPERM"),
        ("landlock_restrict_self", "EPERM"),
        ("seccomp", "EPERM"),
    ]:
        command = [sys.executable, "-c", BLOCKED, call, error]
        done = subprocess.run(command, cwd=course.root, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        assert "Use the container" in done.stderr
        assert (gradebook_rows(course), lab.result("a").read_bytes()) == before
