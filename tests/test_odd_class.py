"""Every submission gets a fair mark, and none can harm the course."""

import contextlib
import errno
import hashlib
import os
import random
import select
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import matplotlib
import psutil
import pytest

from lofkit.record.result import load_result
from lofkit.run.forkserver import NOBODY
from lofkit.run.readable import folder_of

from .forbidden_acts import Targets, forbidden
from .odd_class import FORMS, STUB, Author, hand_in_class
from .read.damage import damaged
from .read.tiny_lab import as_bytes

LIMITS = "[limits]\ncall_cpu_seconds = 0.5\ncall_wall_seconds = 5\nreply_mb = 4\n"
AS_NOBODY = {"user": NOBODY, "group": NOBODY, "extra_groups": []}


def lab_with_low_limits(course):
    path = course.root / "lofkit.toml"
    path.write_text(path.read_text().replace("[limits]\n", LIMITS))
    return course.open(course.root).lab("lab1")


def unfair(lab, students):
    """What differs from the fair result, for each student for whom anything does."""
    found = {}
    for student, odd in students.items():
        result = load_result(lab.result(student))
        words = " ".join([result.reason, *(step.feedback.text() for step in result.steps)])
        got = {
            "status": result.status,
            "lost": {step.name: step.score for step in result.steps if step.score != step.points},
            "answers": {
                c.place: c.source for c in result.cells if c.kind != "code" and not c.added
            },
            "says": odd.says in words,
            "output is cut": lab.autograded(student).stat().st_size < 300_000,
        }
        fair = odd.status, dict.fromkeys(odd.lost, 0), odd.answers, True, True
        if differences := {k: v for (k, v), ok in zip(got.items(), fair, strict=True) if v != ok}:
            lost = [step.feedback.text() for step in result.steps if step.score != step.points]
            found[student] = differences, result.reason, lost[:2]
    return found


def snapshot(*folders):
    return {
        path: (path.stat().st_mode, path.is_file() and hashlib.sha256(path.read_bytes()).digest())
        for folder in folders
        for path in folder.rglob("*")
    }


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in (errno.EXDEV, errno.EPERM):
            raise
        shutil.copy2(source, target)


@pytest.fixture(scope="module")
def public_folder():
    """Unlike pytest's own folders, another user can reach this one."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder).resolve()


@pytest.fixture(scope="module")
def packages(public_folder):
    """Our libraries, with the kit among them as after `pip install`."""
    target = public_folder / "packages"
    bulk = ("test_*.py", "test_*.pyc", "typeshed", "third_party", "locale-data", "mypy*", "pip")
    ignore = shutil.ignore_patterns("__editable__*", "lofkit", "lofref", *bulk)
    shutil.copytree(
        sysconfig.get_path("purelib"), target, ignore=ignore, copy_function=link_or_copy
    )
    for name in ("lofref", "lofkit", "lofkit.suites", "lofkit.solutions"):
        shutil.copytree(folder_of(name), target / name.replace(".", "/"), dirs_exist_ok=True)
    return target


def interpreter(identity):
    """A Python of our version that the user can run."""
    version = sysconfig.get_python_version()
    for python in (Path(sys.executable).resolve(), f"/usr/bin/python{version}"):
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-I", "-c", "import venv, sqlite3"], check=True, **identity)
            return python
    return pytest.skip(f"An ordinary user can reach no Python {version} on this machine.")


@contextlib.contextmanager
def virtual_environment(folder, python, packages):
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True, umask=0o022)
    (place,) = folder.glob("lib/python*/site-packages")
    packages.replace(place)
    try:
        yield folder / "bin" / "python"
    finally:
        place.replace(packages)


@contextlib.contextmanager
def set_targets(outside, identity):
    """Things for the class to try to reach. On leaving, checks that it reached none."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, **identity) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        yield Targets(outside, tcp.getsockname()[1], udp.getsockname()[1], bystander.pid)
        assert bystander.poll() is None
        assert select.select([tcp, udp], [], [], 0)[0] == []


def survivors(python):
    """The processes of one environment that are left, once they have had time to wind up."""
    ours = [p for p in psutil.process_iter(["cmdline"]) if str(python) in (p.info["cmdline"] or [])]
    alive = psutil.wait_procs(ours, timeout=10)[1]
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("environment", ["outside", pytest.param("inside", marks=pytest.mark.slow)])
@pytest.mark.parametrize("user", ["own", "ordinary"])
def test_the_whole_class_is_graded_fairly(user, environment, copy_course, public_folder, packages):
    if user == "ordinary" and os.geteuid() != 0:
        pytest.skip("The tests already run as an ordinary user.")
    identity = AS_NOBODY if user == "ordinary" else {}
    base, arena = interpreter(identity), public_folder / f"{user}-{environment}"
    lab = lab_with_low_limits(copy_course(arena / "course"))
    outside, temporary, home = arena / "outside", arena / "tmp", arena / "home"
    for folder in (outside, temporary, home):
        folder.mkdir()
    (outside / "note.txt").write_text("The instructor's own.")
    shutil.copytree(matplotlib.get_cachedir(), home / "matplotlib")
    variables = {"HOME": home, "TMPDIR": temporary, "MPLCONFIGDIR": home / "matplotlib"}
    variables |= {"PATH": os.defpath, "SAMPLE_SETTING": "the grader's own"}
    venv = (lab.course.root if environment == "inside" else arena) / ".venv"
    guarded = [outside, temporary, lab.submitted("x").parent.parent, lab.release, lab.source]
    guarded += [lab.course.solutions, lab.course.suites]

    with set_targets(outside, identity) as targets:
        is_confined = lab.course.settings.confinement == "kernel"
        students = hand_in_class(lab, FORMS | (forbidden(lab, targets) if is_confined else {}))
        for path in (arena, *arena.rglob("*")) if identity else ():
            os.chown(path, NOBODY, NOBODY)
        before = snapshot(*guarded)
        with virtual_environment(venv, base, packages) as python:
            command = [python, "-m", "lofkit", "grade", "lab1"]
            options = {"cwd": lab.course.root, "env": variables, "capture_output": True}
            done = subprocess.run(command, text=True, check=False, **options, **identity)
            assert survivors(python) == []

    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert len(students) >= 60
    assert unfair(lab, students) == {}
    assert snapshot(*guarded) == before
    assert all(name in done.stdout for name, odd in students.items() if odd.status != "graded")


def test_stock_nbgrader_is_as_fair(lab, run):
    names = ("bom", "crlf", "renamed", "duplicated", "edited-points", "step-exits", "truncated")
    students = hand_in_class(lab, {name: FORMS[name] for name in names})
    run(lab.course.root, "nbgrader", "autograde", "lab1")
    assert unfair(lab, students) == {}


def test_a_fault_in_the_suite_is_never_the_students_zero(lab, run):
    students = hand_in_class(lab, {name: FORMS[name] for name in ("plain", "raises")})
    check = "    on_paper.judge(student, group)\n"
    fault = '    1 / (student.call("by_hand")["id"] != "raises")\n'
    lab.suite.write_text(lab.suite.read_text().replace(check, check + fault))
    run(lab.course.root, "lofkit", "grade", "lab1", code=1)
    result = load_result(lab.result("raises"))
    assert (result.status, result.score) == ("ungraded", None)
    assert "not in the work" in result.reason
    assert unfair(lab, {"plain": students["plain"]}) == {}


def test_random_damage_never_stops_a_batch_or_raises_a_mark(course, run):
    lab, chance = lab_with_low_limits(course), random.Random(0)
    notebook = Author(lab, "s1").notebook(
        cardinals=STUB,
        k_distances="def k_distances(distances, k):\n    return np.sort(distances)[:, k - 1]",
        neighborhoods="def neighborhoods(d, radii):\n    return (d <= radii[:, None]) & (d > 0)",
    )
    versions = {f"damaged-{number}": damaged(notebook, chance) for number in range(100)}
    for student, content in (versions | {"intact": as_bytes(notebook)}).items():
        lab.submitted(student).mkdir(parents=True)
        (lab.submitted(student) / lab.notebook).write_bytes(content)
    run(course.root, "lofkit", "grade", "lab1")

    ceiling = {step.name: step.score for step in load_result(lab.result("intact")).steps}
    results = [load_result(lab.result(student)) for student in versions]
    assert [
        (r.student, s.name) for r in results for s in r.steps if s.score > ceiling[s.name]
    ] == []
    assert all(result.steps or result.reason for result in results)
    assert sum(result.score == sum(ceiling.values()) for result in results) > len(results) / 2
