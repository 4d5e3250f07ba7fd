"""A graded class of six, and files of marks like those that a marking page saves."""

import csv
import json
import re
import shutil

import pytest

from lofkit.grade import grade
from lofkit.marking.progress import Progress
from lofkit.marking.saved import COLUMNS
from lofkit.record.database import open_gradebook

from .written_class import NO_IDEA, hand_in_written, written

OWN_TIES = {
    2: "Signed Quilla Sampleton (Sample-0002), who worked with sample-0001 on the Point at 2.",
    3: NO_IDEA,
    4: "I do  not know.\n",
    5: written(1, "why_ties")[0].replace("1 minutes", "5 minutes"),
    6: "</template><script>alert(1)</script> ![x](https://example.org/x.png)",
}


@pytest.fixture(scope="session")
def class_root(copy_course, tmp_path_factory):
    lab = copy_course(tmp_path_factory.mktemp("marking") / "course").lab("lab1")
    hand_in_written(lab, 6, why_ties=OWN_TIES.get)
    with open_gradebook(lab.course) as gradebook:
        gradebook.add_student("sample-0002", first_name="Quilla Point", last_name="Sampleton")
    grade(lab)
    return lab.course.root


@pytest.fixture
def graded(class_root, built_course, tmp_path):
    return built_course.open(shutil.copytree(class_root, tmp_path / "graded")).lab("lab1")


@pytest.fixture(scope="session")
def as_handed_in(class_root, built_course):
    return Progress(built_course.open(class_root).lab("lab1"))


@pytest.fixture
def saved(as_handed_in, tmp_path):
    """Write a file in which each student's number maps to the items earned, or to whole cells."""

    def saved(marks, marker="ann", changed=1, question="why_ties"):
        path = tmp_path / f"{marker}-{changed}.csv"
        ids = [item.id for item in as_handed_in.rubrics[question].items]
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            for number, mark in marks.items():
                cells = dict(mark) if isinstance(mark, dict) else {"items": mark}
                items = cells.pop("items", [])
                row = {
                    "format": 1,
                    "lab": "lab1",
                    "question": question,
                    "marker": marker,
                    "earned": " ".join(id for n, id in enumerate(ids, 1) if n in items),
                    "missed": " ".join(id for n, id in enumerate(ids, 1) if n not in items),
                    "points_added": 0,
                    "changed": f"t{changed}",
                    "answer": as_handed_in.answer_at[f"sample-{number:04}", question].key,
                }
                writer.writerow(row | cells)
        return path

    return saved


@pytest.fixture(scope="session")
def read_page():
    """A marking page's HTML, and the data in it."""

    def read_page(lab, name="lecturer"):
        html = (lab.course.root / "marking/lab1" / f"{name}.html").read_text(encoding="utf-8")
        return html, json.loads(re.search('type="application/json">(.*?)</script>', html)[1])

    return read_page
