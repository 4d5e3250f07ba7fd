"""The distribution, as a user gets it."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDERS = {"grader/suites": "lofkit/suites", "grader/lofkit": "lofkit", "lofref": "lofref"}
FOLDERS["solutions"] = "lofkit/solutions"


def test_the_wheel_holds_every_file(tmp_path):
    source, litter = tmp_path / "source", shutil.ignore_patterns("__pycache__", ".*")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=litter)
    expected = {
        f"{place}/{path.relative_to(source / folder)}"
        for folder, place in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    script = "import setuptools.build_meta as backend; backend.build_wheel('..')"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()


def test_the_demo_grades_its_class_without_an_activated_environment(tmp_path, run):
    output = run(tmp_path, "lofkit", "demo", env={"PATH": "/usr/bin:/bin"}).stdout
    rows = [line.split() for line in output.splitlines() if line.startswith("sample-")]
    out_of = next(line for line in output.splitlines() if line.startswith("student")).split()[3]
    assert rows[0] == ["sample-right", "graded", out_of]
    assert rows[-1] == ["sample-blank", "graded", "0"]
    assert all(":" in row[3] for row in rows[1:-1])
    assert len(list(tmp_path.glob("lofkit-demo/release/lab?/lab?.ipynb"))) == 5
