"""Rubrics as lecturers type them."""

import pytest

from lofkit.errors import UserError
from lofkit.marking.rubric import Item, parse_rubric

CELL = """It is 16/9.

Rubric:
- `scores` (1) both scores (LOF), with their cause.
  16/9 and 17/16.
  - Charge a slip once.

- `verdict` (1.5) an argued verdict
"""


def test_a_rubric_is_split_from_the_model_answer():
    rubric = parse_rubric("why", CELL)
    assert rubric.model_answer == "It is 16/9."
    assert rubric.items == (
        Item(
            "scores",
            1,
            "both scores (LOF), with their cause",
            "16/9 and 17/16.\n- Charge a slip once.",
        ),
        Item("verdict", 1.5, "an argued verdict"),
    )
    assert (rubric.points, rubric.score(["verdict"])) == (2.5, 1.5)


def test_the_summary_holds_only_first_lines():
    assert parse_rubric("why", CELL).summary() == (
        "*Rubric: both scores (LOF), with their cause (1); an argued verdict (1.5). "
        "In all, 2.5 points.*"
    )


@pytest.mark.parametrize("heading", ["**Rubric**", "### Rubric", "*rubric:*", "RUBRIC: "])
@pytest.mark.parametrize("line", ["* a (.5) it", "- a: (0.5 points): it", " - `a` (0.5) it  "])
def test_other_spellings_mean_the_same(heading, line):
    assert parse_rubric("why", f"So.\n\n{heading}\n\n{line}").items == (Item("a", 0.5, "it"),)


def test_prose_about_a_rubric_is_no_rubric():
    assert parse_rubric("why", "*Marking.* 1 for each line of the rubric.").items == ()


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("", "Cannot read"),
        ("- the reason (1)", "Cannot read the line '- the reason"),
        ("- a (-1) it", "Cannot read"),
        ("- a (1) it\nA last word.", "indent notes"),
        ("- a (1) it\n- a (1) more", "two items `a`"),
        ("\n".join(f"- a{n} (1) it" for n in range(10)), "10 items"),
    ],
)
def test_a_flawed_rubric_is_refused(items, message):
    with pytest.raises(UserError, match=message):
        parse_rubric("why", f"So.\n\nRubric:\n{items}")
