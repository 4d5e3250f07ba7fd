"""A graded course of the first release takes today's kit."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lofkit.author import kit
from lofkit.author.init import use_confinement
from lofkit.course import Course
from lofkit.record.database import open_gradebook
from lofkit.run.support import best_confinement
from lofkit.upgrade.keep import Version, merge_course
from lofkit.upgrade.plan import read_base

STORED = Path(__file__).parents[1] / "stored" / "format-1.zip"
EDITS = [
    ("suites/test_lab1.py", b"densities.worth(ordinary=2", b"densities.worth(ordinary=3"),
    ("solutions/lab1.py", b"give 32 points", b"give 34 points"),
    ("solutions/lab1.py", b"remote in a city", b"remote in Leiden"),
    ("solutions/lab1.py", b'"why_relative" points=4', b'"why_relative" points=6'),
]


@pytest.fixture
def course(tmp_path):
    shutil.unpack_archive(STORED, tmp_path)
    return use_confinement(Course.open(tmp_path / "course"), best_confinement())


def edited(files):
    for name, old, new in EDITS:
        assert old in files[name]
        files = files | {name: files[name].replace(old, new)}
    return files


def hand_marks(course):
    with open_gradebook(course) as gradebook:
        work = gradebook.find_submission_notebook("lab1", "lab1", "101")
        marks = {grade.name: grade.manual_score for grade in work.grades if grade.manual_score}
        return marks, {c.name: c.manual_comment for c in work.comments if c.manual_comment}


def test_the_kit_knows_the_files_of_the_first_release(course):
    assert kit.only_labs(["lab1"], read_base(course)) == kit.read_files(course.root, *kit.MATERIAL)


def test_edited_points_and_prose_merge_with_todays_labs(course):
    base, today = read_base(course), kit.installed_material()
    assert merge_course(Version(base, base), today)[0].files == today
    merge, conflicts = merge_course(Version(edited(base), base), today)
    assert not any(conflicts.values())
    assert all(new in merge.files[name] for name, _, new in EDITS if b"34" not in new)
    assert b"{{ points.automatic }}" in merge.files["solutions/lab1.py"]


def students_view(lab):
    """The cause that the released checker gives for a crash, and one student's personal data."""
    code = "import lofcheck\ndef cardinals(n): return n.sum(axis=2)\n"
    code += (
        "print(lofcheck.verdict(cardinals).mistake, lofcheck.my_data('by_hand', '101'), sep='|')"
    )
    return subprocess.check_output([sys.executable, "-Bc", code], cwd=lab.release).split(b"|")


@pytest.mark.slow
def test_it_keeps_edits_and_hand_marks_and_gains_the_diagnoses(course, run):
    lab, root = course.lab("lab1"), course.root
    kit.write_files(root, edited(kit.read_files(root, *kit.MATERIAL)))
    marks, master = hand_marks(course), lab.master.read_bytes()
    cause, data = students_view(lab)
    assert not cause

    output = run(root, "lofkit", "upgrade", "--yes").stdout
    assert "It takes the kit's suite for distance_matrix" in output
    assert "lab1, 101: 29 -> 31 in densities, average_relative_densities\n" in output
    assert "plot_outliers" not in output  # whose new test refuses `plt.scatter`
    assert lab.master.read_bytes() == master
    module = "suites/lab1/cardinals.py"
    assert (root / module).read_bytes() == kit.installed_material()[module]
    assert hand_marks(course) == marks != ({}, {})
    row = next(csv.DictReader(run(root, "lofkit", "export", "lab1").stdout.splitlines()))
    assert (row["status"], row["score"], row["max_score"]) == ("graded", "33.5", "44.0")
    cause, new_data = students_view(lab)
    assert cause
    assert new_data == data
