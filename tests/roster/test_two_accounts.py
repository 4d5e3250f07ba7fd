"""A lecturer's real Formgrader, and a student with stock nbgrader under another Unix account."""

import contextlib
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import pytest

from .tiny_course import lofkit, make_course, scores, work

STUDENT = "nobody"
# Python itself may sit where only root can read, so the account changes after the imports.
AS_STUDENT = f"""
import encodings.idna, os, pwd, sys
from nbgrader.apps.nbgraderapp import main
account = pwd.getpwnam({STUDENT!r})
os.setgroups([]), os.setgid(account.pw_gid), os.setuid(account.pw_uid)
main()
assert not any(name.startswith("lofkit") for name in sys.modules)
"""

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid(), reason="needs root, to be two")]


@contextlib.contextmanager
def formgrader(root, runtime):
    """A function that calls the API of a Jupyter server on 127.0.0.1."""
    options = ["--allow-root", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    command = [sys.executable, "-m", "jupyter_server", *options]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime)}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, cwd=root, env=environment) as server:

        def call(path, method="GET", **body):
            info = json.loads((runtime / f"jpserver-{server.pid}.json").read_text())
            data = None if method == "GET" else json.dumps(body).encode()
            headers = {"Authorization": f"token {info['token']}"}
            url = f"{info['url']}formgrader/api/{path}"
            with opener.open(urllib.request.Request(url, data, headers, method=method)) as reply:
                return json.load(reply)

        try:
            deadline = time.monotonic() + 90
            while not list(runtime.glob("jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield call
        finally:
            server.terminate()


@pytest.fixture
def machine(monkeypatch):
    """A shared exchange, which the system's nbgrader settings name, and the student's home."""
    with tempfile.TemporaryDirectory() as folder:
        for name, mode in (("", 0o755), ("etc", 0o755), ("exchange", 0o777), ("home", 0o777)):
            Path(folder, name).mkdir(exist_ok=True)
            Path(folder, name).chmod(mode)
        settings = {
            "Exchange": {"root": f"{folder}/exchange"},
            "CourseDirectory": {"course_id": "c7"},
        }
        Path(folder, "etc/nbgrader_config.json").write_text(json.dumps(settings))
        monkeypatch.setenv("JUPYTER_CONFIG_DIR", f"{folder}/etc")
        yield Path(folder)


def test_from_release_to_fetched_feedback(machine, tmp_path, monkeypatch, run):
    home = machine / "home"
    course = make_course(tmp_path / "Why LOF? [2027]", ["lab1"])
    lab = course.lab("lab1")
    monkeypatch.chdir(course.root)

    def student(command):
        environment = {name: os.environ[name] for name in ("PATH", "JUPYTER_CONFIG_DIR")}
        environment |= {"HOME": str(home), "USER": STUDENT}
        environment["JUPYTER_PREFER_ENV_PATH"] = "0"  # or it looks into a venv that may be closed
        arguments = [sys.executable, "-c", AS_STUDENT, command, "lab1"]
        subprocess.run(arguments, cwd=home, env=environment, check=True)

    with formgrader(course.root, tmp_path / "runtime") as call:

        def press(button):
            outcome = call(button, "POST")
            assert outcome["success"], outcome

        an_hour_ago = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - 3600))
        call("assignment/lab1", "PUT", duedate_notimezone=an_hour_ago, duedate_timezone="UTC")
        press("assignment/lab1/assign")
        press("assignment/lab1/release")
        student("fetch_assignment")
        notebook = (home / "lab1/lab1.ipynb").rename(home / "lab1/Copy of lab1.ipynb")
        notebook.write_text(work(lab, 33, "Because so"))
        student("submit")
        press("assignment/lab1/collect")
        press(f"submission/lab1/{STUDENT}/autograde")
        (submission,) = call("submitted_notebooks/lab1/lab1")
        grades = {each["name"]: each for each in call(f"grades?submission_id={submission['id']}")}
        call(f"grade/{grades['why']['id']}", "PUT", manual_score=5)
        (course.root / "gradebook.db").write_bytes(b"")
        assert call(f"submission/lab1/{STUDENT}")["score"] == 34.2
        press("assignment/lab1/generate_feedback")
        press("assignment/lab1/release_feedback")
    student("fetch_feedback")

    (fetched,) = home.glob("lab1/feedback/*/Copy of lab1.html")
    assert fetched.owner() == STUDENT
    lofkit("feedback", "lab1")
    assert fetched.read_bytes() == (lab.feedback(STUDENT) / "lab1.html").read_bytes()
    assert "34.2 of 70" in fetched.read_text()
    run(course.root, "nbgrader", "autograde", "lab1")
    run(course.root, "nbgrader", "export")
    with (course.root / "grades.csv").open() as file:
        assert {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)} == scores()
    assert scores() == {STUDENT: 34.2}
    assert {path.name for path in tmp_path.iterdir()} == {course.root.name, "runtime"}
