"""Marks and comments given by hand outlast the gradebook."""

import sqlite3

import pytest
from nbgrader.api import Gradebook

from lofkit.record.hand_marks import HandMark, read_hand_marks, write_hand_marks

from .tiny_course import grade_quickly, lofkit, scores, take


def cut(path, share):
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])


def recreate(path):
    """As any nbgrader without lofkit does."""
    path.unlink()
    database = sqlite3.connect(path)
    database.execute("CREATE TABLE assignment (id)")
    database.close()


LOSSES = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: cut(path, 0),
    "truncated": lambda path: cut(path, 0.5),
    "overwritten": lambda path: path.write_text("text" * 1000),
    "recreated": recreate,
}


@pytest.fixture
def gradebook(course, lab):
    take(lab, {"a.ipynb": 10})
    write_hand_marks(lab, [HandMark("a", "why", 3, "Good.")])
    return course.root / "gradebook.db"


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_gradebook_comes_back(lab, gradebook, loss):
    LOSSES[loss](gradebook)
    assert "restored from gradebook.backup" in lofkit("export", "lab1").stderr
    assert scores() == {"a": 13}
    assert read_hand_marks(lab)["a", "why"] == (3, "Good.")
    assert gradebook.with_suffix(".damaged-1").exists() == (loss != "deleted")


def test_a_mark_is_backed_up_as_formgrader_saves_it(gradebook):
    book = Gradebook(f"sqlite:///{gradebook}")
    book.find_grade("why", "lab1", "lab1", "a").manual_score = 6
    book.db.commit()
    gradebook.unlink()
    book.close()
    assert scores() == {"a": 16}


def test_without_a_backup_the_loss_is_stated_and_the_advice_works(lab, gradebook):
    gradebook.with_suffix(".backup").unlink()
    cut(gradebook, 0.5)
    said = lofkit("export", "lab1", code=1).stderr
    assert "Move it away. Marks and comments given by hand, and due dates, are lost" in said
    gradebook.unlink()
    assert "are lost" in lofkit("build", "lab1").stderr
    grade_quickly(lab)
    assert scores() == {"a": 10}
