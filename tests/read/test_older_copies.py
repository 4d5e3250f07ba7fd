"""A copy of the lab from before the lecturer changed it."""

from dataclasses import replace

import pytest

from lofkit.read.submission import read_submission
from lofkit.settings import Limits

from .tiny_lab import ANSWERS, RELEASED, TEMPLATE, as_bytes, percent, solved, stripped, written

ASK = "**Question 2 (4 points).** How did you do it, and how would you do it for 3 numbers?"
CURRENT = replace(TEMPLATE, notebook=RELEASED | {"metadata": {"lofkit": {"made_from": "new"}}})


def lab_with(**sources):
    cells = [c | {"source": sources.get(c["id"][3:], c["source"])} for c in RELEASED["cells"]]
    return replace(CURRENT, notebook=CURRENT.notebook | {"cells": cells})


def older(**sources):
    """A prose cell's id comes from its text, so a changed cell had another."""
    notebook = solved(**sources) | {"metadata": {"lofkit": {"made_from": "old"}}}
    for cell in notebook["cells"]:
        if cell["id"][3:] in sources and not cell["metadata"]:
            cell["id"] = f"given-{cell['id']}"
    return notebook


@pytest.fixture(params=["notebook", "stripped", "script"])
def read(request, tmp_path):
    def read(notebook, template):
        bare = stripped(notebook) | {"metadata": {}}
        content = {"notebook": notebook, "stripped": bare, "script": percent(notebook)}
        name = "lab1.py" if request.param == "script" else "lab1.ipynb"
        (tmp_path / name).write_bytes(as_bytes(content[request.param]))
        return read_submission(tmp_path, template, Limits())

    return read


@pytest.mark.parametrize(
    "old",
    [
        ASK.replace("3 numbers", "5 numbers"),
        ASK.replace("would you", "would you not"),
        ASK[:44] + "?",
    ],
)
def test_the_marker_sees_a_reworded_question_as_the_student_did(read, old):
    work = read(older(ask_how=old), lab_with(ask_how=ASK))
    assert (work.old_prompts, written(work)) == ({"how": old}, ANSWERS)
    assert work.notes == ["This is an older copy of the lab, with other wording in how."]


@pytest.mark.parametrize(
    "old",
    [ASK.replace("numbers", "numbres"), ASK.replace("4 points", "2 points"), ASK.replace(",", "")],
)
def test_a_typo_or_other_points_need_no_review(read, old):
    work = read(older(ask_how=old), lab_with(ask_how=ASK))
    assert (work.old_prompts, written(work), work.notes) == ({}, ANSWERS, [])


def test_other_old_prose_is_no_answer_and_needs_no_review(read):
    old = "## Squares of numbers\n\nNow for something much harder."
    work = read(older(squares=old, why="YOUR ANSWER HERE"), CURRENT)
    assert (written(work), work.notes) == ({"how": ANSWERS["how"]}, [])


def test_a_question_that_was_added_since(tmp_path):
    notebook = older()
    del notebook["cells"][10:12]
    (tmp_path / "lab1.ipynb").write_bytes(as_bytes(notebook))
    (note,) = read_submission(tmp_path, CURRENT, Limits()).notes
    assert "lacks how" in note


def test_a_wholly_new_question_over_the_old_answer(tmp_path):
    (tmp_path / "lab1.ipynb").write_bytes(as_bytes(older(ask_how="Name three fruits.")))
    assert read_submission(tmp_path, CURRENT, Limits()).old_prompts == {"how": "Name three fruits."}


@pytest.mark.parametrize(
    ("answer", "changed"),
    [
        ("def square(x, power):\n    return x**power", {"square"}),
        ('def square(x):\n    """Cube it."""\n    return x**3', {"square"}),
        ("def square(y):\n    return y", set()),
    ],
)
def test_a_step_whose_stub_has_changed(tmp_path, answer, changed):
    (tmp_path / "lab1.ipynb").write_bytes(as_bytes(older(square=answer)))
    assert read_submission(tmp_path, CURRENT, Limits()).changed_steps == changed


@pytest.mark.parametrize("typed", ["", "\n\nBy multiplying."])
def test_an_old_rubric_under_the_same_id_is_not_the_students_text(tmp_path, typed):
    notebook = older(how="YOUR ANSWER HERE")
    notebook["cells"][10]["source"] = f"{ASK.replace('4', '2')}\n\n*Rubric: why (2).*{typed}"
    (tmp_path / "lab1.ipynb").write_bytes(as_bytes(notebook))
    work = read_submission(tmp_path, lab_with(ask_how=f"{ASK}\n\n*Rubric: why (4).*"), Limits())
    assert (written(work).get("how", ""), work.notes) == (typed.strip(), [])
    assert not [cell for cell in work.cells if cell.added]


def test_a_prompt_that_changed_under_the_same_id(tmp_path):
    notebook = older()
    notebook["cells"][10]["source"] = ASK.replace("3", "5")
    (tmp_path / "lab1.ipynb").write_bytes(as_bytes(notebook))
    assert list(read_submission(tmp_path, lab_with(ask_how=ASK), Limits()).old_prompts) == ["how"]
