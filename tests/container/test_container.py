"""The container, used as docs/container.md says."""

import json
import os
import re
import shutil
import subprocess
import time
import urllib.request

import pytest

from lofkit.gradescope.bundle import write_bundle
from lofkit.record.result import load_result

from ..odd_class import FORMS, body, hand_in_class
from ..test_odd_class import lab_with_low_limits, unfair

LECTURER = 1234
KERNELS = {"landlock": "Landlock", "blocked": "nobody", "gvisor": "nobody"}


def share(folder):
    """As a desktop engine does, whose shared folders are open to every user."""
    for path in (folder, *folder.rglob("*")):
        os.chown(path, LECTURER, LECTURER)
        path.chmod(0o777)
    return folder


def owners(folder):
    return {path.lstat().st_uid for path in folder.rglob("*")}


def is_refused(lab, student):
    (step,) = (s for s in load_result(lab.result(student)).steps if s.name == "cardinals")
    return step.score == 0


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_odd_class_is_graded_fairly_and_stays_the_lecturers(container, course, kernel):
    lab = lab_with_low_limits(course)
    if kernel == "gvisor":  # where a first plot can take half a second, so keep the usual times
        path = course.root / "lofkit.toml"
        path.write_text(re.sub(r"(?m)^call_\w+_seconds = .*\n", "", path.read_text()))
    students = hand_in_class(lab, FORMS)
    output = container(share(course.root), "grade", "lab1", kernel=kernel)
    assert KERNELS[kernel] in output.partition("Protection:")[2]
    assert unfair(lab, students) == {}
    assert owners(course.root) == {LECTURER}


@pytest.mark.parametrize("kernel", KERNELS)
def test_students_code_reaches_neither_the_course_nor_the_kit(container, lab, hand_in, kernel):
    """Each answer is right if its act goes through, as the harmless ones show."""
    site = "np.__path__[0] + '/.."
    harmless = {
        "own-file": "open('mine', 'w').close()",
        "library": f"open({site}/scipy/__init__.py').close()",
        "threads": "import scipy.spatial as s\ns.cKDTree(np.eye(9)).query(np.eye(9), workers=2)",
    }
    forbidden = {
        "seed": "open('/private/course/lofkit.toml').close()",
        "writes-course": "open('/private/course/new', 'w').close()",
        "writes-tmp": "open('/tmp/new', 'w').close()",
        "reference": f"open({site}/lofref/classic.py').close()",
        "solution": f"open({site}/lofkit/solutions/lab1.py').close()",
        "first-release": f"open({site}/lofkit/upgrade/format-1.tar.gz').close()",
        "sources": "open('/root/lofkit/solutions/lab1.py').close()",
        "by-proc": "open('/proc/1/cwd/lofkit.toml').close()",
    }
    for student, act in (harmless | forbidden).items():
        hand_in(lab, student, cardinals=body(act))
    container(share(lab.course.root), "grade", "lab1", kernel=kernel)
    assert {student for student in lab.students() if is_refused(lab, student)} == {*forbidden}


def test_without_the_fallback_it_refuses_and_leaves_the_marks(container, lab, hand_in):
    hand_in(lab, "sample-a")
    container(lab.course.root, "grade", "lab1")
    stored = lab.result("sample-a").read_bytes()
    options = {"kernel": "blocked", "options": ["-e", "LOFKIT_FALLBACK="], "code": 1}
    assert "cannot confine" in container(lab.course.root, "grade", "lab1", "--force", **options)
    assert lab.result("sample-a").read_bytes() == stored


def test_it_refuses_to_work_where_all_would_be_lost(container, tmp_path):
    assert "No folder is shared" in container(tmp_path, "init", ".", at="/mnt", code=1)


def test_a_new_course_is_served_by_formgrader(container, engines, image, tmp_path):
    container(share(tmp_path), "init", ".", "--lab", "lab1")
    assert owners(tmp_path) == {LECTURER}
    options = ["-d", "-p", "127.0.0.1::8888", "-v", f"{tmp_path}:/private/course"]
    name = subprocess.check_output([*engines["landlock"], *options, image], text=True).strip()

    def podman(*words):
        return subprocess.check_output(
            ["podman", *words, name], stderr=subprocess.STDOUT, text=True
        )

    try:
        deadline = time.monotonic() + 120
        while not (token := re.search(r"127\.0\.0\.1:8888/lab\?token=(\w+)", podman("logs"))):
            assert time.monotonic() < deadline
            time.sleep(0.5)
        url = f"http://{podman('port').split()[-1]}/formgrader/api/assignments?token={token[1]}"
        with urllib.request.urlopen(url, timeout=120) as response:
            assert [each["name"] for each in json.load(response)] == ["lab1"]
    finally:
        podman("stop")
    assert owners(tmp_path) == {LECTURER}


@pytest.mark.parametrize("kernel", ["blocked", "gvisor"])
def test_the_gradescope_bundle_marks_without_landlock(container, lab, hand_in, tmp_path, kernel):
    """The image stands in for Gradescope's, and its libraries for those that setup.sh fetches."""
    root = tmp_path / "autograder"
    write_bundle(lab)
    shutil.unpack_archive(lab.course.root / "gradescope/lab1.zip", root / "source")
    (root / "submission_metadata.json").write_text('{"previous_submissions": []}')
    answers = {
        "cardinals": body("open('/autograder/submission_metadata.json').close()"),
    }
    shutil.copytree(hand_in(lab, "sample-a", **answers).parent, root / "submission")
    script = """
        python -m venv --without-pip /autograder/venv && cd /autograder/venv/lib/*/site-packages &&
        printf '%s\\n' /autograder/source/packages /opt/lofkit/lib/*/site-packages > lofkit.pth &&
        cd /autograder && env -u LOFKIT_FALLBACK bash source/run_autograder
    """
    options = {"kernel": kernel, "at": "/autograder", "options": ["--entrypoint=bash"]}
    assert "Confinement: user" in container(root, "-c", script, **options)
    _, *steps = json.loads((root / "results/results.json").read_text())["tests"]
    lost = {step["name"] for step in steps if step["score"] < step["max_score"]}
    assert len(steps) > 5
    assert lost == {*answers}
