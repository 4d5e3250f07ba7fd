"""Where a student's cells go in the graded notebook."""

from lofkit.read.submission import read_notebook
from lofkit.read.work import Cell

from .tiny_lab import ANSWERS, DOUBLE, SQUARE, STUB, TEMPLATE, cell, solved, stripped, written

EMPTY = "YOUR ANSWER HERE"
SOLVED = {
    Cell("code", DOUBLE, "id-double"),
    Cell("code", SQUARE, "id-square"),
    Cell("markdown", ANSWERS["why"], "id-why"),
    Cell("markdown", ANSWERS["how"], "id-how"),
}


def read(notebook):
    return read_notebook(notebook, TEMPLATE)


def test_answers_take_their_places_with_or_without_ids():
    for notebook in (solved(), stripped(solved())):
        work = read(notebook)
        assert (set(work.cells), len(work.cells), work.notes) == (SOLVED, 4, [])


def test_reordered_and_duplicated_cells():
    notebook = solved()
    notebook["cells"] = notebook["cells"][::-1] + notebook["cells"][6:7]
    assert set(read(notebook).cells) == SOLVED


def test_a_retyped_answer_takes_the_place_of_the_stub():
    assert set(read(solved(DOUBLE, double=STUB.format("double"))).cells) == SOLVED


def test_earlier_attempts_and_added_or_edited_cells_are_kept():
    notebook = solved(DOUBLE, double="def double(x): return 0", demo="base = 5")
    notebook["cells"].insert(1, cell("markdown", "My notes"))
    assert set(read(notebook).cells) - SOLVED == {
        Cell("markdown", "My notes", "id-title", added=True),
        Cell("code", "base = 5", "id-demo", added=True),
        Cell("code", "def double(x): return 0", "id-double", added=True),
    }


def test_two_steps_in_one_cell():
    work = read(solved(double=f"{DOUBLE}\n{SQUARE}", square=""))
    assert work.cells[1] == Cell(
        "code", "# Your answer is in the same cell as double.", "id-square"
    )


def test_an_answer_in_a_new_cell_below_the_empty_one():
    notebook = solved(why=EMPTY)
    notebook["cells"].insert(7, cell("markdown", ANSWERS["why"]))
    assert set(read(notebook).cells) == SOLVED


def test_an_answer_in_merged_cells():
    notebook = stripped(solved())
    merged = "\n\n".join(each["source"] for each in notebook["cells"][5:8])
    notebook["cells"][5:8] = [cell("markdown", merged)]
    assert set(read(notebook).cells) == SOLVED


def test_an_answer_typed_into_a_code_cell_or_after_the_placeholder():
    notebook = solved(why=f"{EMPTY}\n{ANSWERS['why']}")
    notebook["cells"][11]["cell_type"] = "code"
    assert written(read(notebook)) == written(read(stripped(notebook))) == ANSWERS


def test_stray_prose_is_worth_a_look_only_while_a_question_is_unanswered():
    for answer, notes in (
        (EMPTY, ["Text in an added cell may be the answer to why."]),
        ("So.", []),
    ):
        notebook = solved(why=answer)
        notebook["cells"].append(cell("markdown", "Question one: just because."))
        assert read(notebook).notes == notes


def test_a_pasted_picture_goes_with_its_answer():
    notebook = solved(why="See ![it](attachment:my%20plot.png)")
    notebook["cells"][6]["attachments"] = {"my plot.png": {"image/png": ["aGVs\n", "bG8="]}}
    work = read(notebook)
    assert (written(work)["why"], work.notes) == ("See ![it](data:image/png;base64,aGVsbG8=)", [])


def test_a_lost_picture_is_worth_a_look():
    assert "picture" in read(solved(why="![](attachment:image.png)")).notes[0]
