"""Courses that released versions stored. Each zip has a course, and the export that it gave.

The class came in a Canvas download. One student resubmitted, one is late, one is unreadable,
one is missing, and one has a manual mark with a comment. Format 2 adds a roster with a pair, a
match, an extension, a resolved review and ticked rubric items.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lofkit.author.init import use_confinement
from lofkit.course import Course
from lofkit.run.support import best_confinement

STORED = sorted(Path(__file__).parent.glob("format-*.zip"))


@pytest.fixture(params=STORED, ids=lambda path: path.stem)
def root(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return use_confinement(Course.open(tmp_path / "course"), best_confinement()).root


def test_the_current_format_has_a_stored_course(course):
    current = (course.root / "lofkit.toml").read_text().split()[2]
    assert f"format-{current}" in [path.stem for path in STORED]


def test_it_opens_whole_and_regrades_to_the_same_marks(root, run):
    expected = (root.parent / "export.csv").read_text()
    assert run(root, "lofkit", "export", "lab1").stdout == expected
    run(root, "lofkit", "feedback", "lab1")
    assert "Show the numbers." in (root / "feedback/101/lab1/lab1.html").read_text()
    run(root, "lofkit", "build")
    assert "Marks that moved" not in run(root, "lofkit", "grade", "lab1", "--force").stdout
    assert run(root, "lofkit", "export", "lab1").stdout == expected


def test_its_released_lab_still_checks(root):
    command = [sys.executable, "-c", "import lab1, lofcheck; lofcheck.check(lab1.cardinals)"]
    output = subprocess.check_output(command, cwd=root / "release/lab1", text=True)
    assert "cardinals: not started." in output


@pytest.mark.parametrize("name", ["results/lab1/101.json", "receipts/lab1.json"])
def test_a_file_from_a_newer_version_is_refused(root, run, name):
    path = root / name
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    assert "from a newer lofkit" in run(root, "lofkit", "export", "lab1", code=1).stderr
