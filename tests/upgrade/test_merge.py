"""The three-way merge of texts and of files."""

import random

import pytest

from lofkit.upgrade.merge import merge_files
from lofkit.upgrade.text import Conflict, TextMerge

LAB = """# %% [markdown]
# # Doubling
#
# A number is doubled by adding it
# to itself, and that is all there is to it.
#
# Allow about ten minutes for this lab.

# %% [markdown] question="why" points=3
# Because two is one plus one.

# %% step="double"
def double(x):
    return x + x
"""


def graded(name, points, call="check"):
    return f"@{name}.worth(ordinary={points}, edges=1)\ndef test_{name}(student, group):\n    student.{call}({name}, group)\n\n\n"  # noqa: E501


def merged(ours, theirs, base=LAB):
    merge = TextMerge()
    return merge.merge(base, base.replace(*ours), base.replace(*theirs)), merge.overruled


def test_an_edit_survives_rewrapping():
    text, overruled = merged(
        ("A number", "Any real number"), ("it\n# to itself,", "it to\n# itself,")
    )
    assert "# Any real number is doubled by adding it to\n# itself, and" in text
    assert overruled == []


def test_where_both_reword_a_passage_ours_stands_whole():
    theirs = (
        "adding it\n# to itself, and that is all",
        "multiplying it\n# by two, and that is all",
    )
    text, overruled = merged(("adding", "joining"), theirs)
    assert text == LAB.replace("adding", "joining")
    assert len(overruled) == 1


def test_our_passage_stays_where_the_kit_drops_the_original():
    text, overruled = merged(
        ("ten", "twenty"), ("#\n# Allow about ten minutes for this lab.\n", "")
    )
    assert "all there is to it.\n#\n# Allow about twenty minutes" in text
    assert overruled


def test_passages_that_both_add_at_one_place_all_stay():
    end = "one plus one.\n"
    text, _ = merged((end, f"{end}#\n# See chapter 4.\n"), (end, f"{end}#\n# Rubric: 3 if so.\n"))
    assert "one.\n#\n# See chapter 4.\n#\n# Rubric: 3 if so.\n\n# %% step" in text


def test_our_points_stand_even_if_the_kit_changes_its_own():
    text, _ = merged(("points=3", "points=4.5"), ("points=3", "points=2"))
    assert text == LAB.replace("points=3", "points=4.5")


def test_a_question_whose_points_we_changed_takes_no_rubric():
    answer = "\n# Because two is one plus one.\n"
    theirs = (f" points=3{answer}", f"{answer}#\n# Rubric:\n# - `sum` (3) the sum\n")
    assert merged(("points=3", "points=5"), theirs)[0] == LAB.replace("points=3", "points=5")
    assert "Rubric" in merged(("ten", "five"), theirs)[0]


def test_points_that_we_corrected_in_the_prose_give_way_to_computed_ones():
    base = "# The checks give 32 points.\n"
    text, overruled = merged(("32", "35"), ("32", "{{ points.automatic }}"), base)
    assert (text, overruled) == ("# The checks give {{ points.automatic }} points.\n", [])


def test_points_stay_with_their_step_when_all_tests_change_and_move():
    base = graded("first", 2) + graded("second", 2) + graded("third", 2)
    ours = graded("first", 2) + graded("second", 7) + graded("third", 2)
    order = ("added", "third", "first", "second")
    theirs = "".join(graded(name, 2, "judge") for name in order)
    expected = "".join(graded(name, 7 if name == "second" else 2, "judge") for name in order)
    assert TextMerge().merge(base, ours, theirs) == expected


@pytest.mark.parametrize(
    "theirs", [("x + x", "x * 2"), ("def double(x):\n    return x + x\n", "double = None\n")]
)
def test_code_that_both_change_is_a_conflict(theirs):
    with pytest.raises(Conflict, match=r"double|sum"):
        merged(("x + x", "sum([x, x])"), theirs)


def edited(chance, passages, tag):
    passages = [list(words) for words in passages]
    for number in range(chance.randint(0, 4)):
        place, word = chance.randrange(len(passages)), f"{tag}{number}"
        kind = chance.choice(["word", "word", "add", "drop", "move"])
        if kind == "word":
            passages[place][chance.randrange(len(passages[place]))] = word
        elif kind == "add":
            passages.insert(place, [word, f"{word}x"])
        elif kind == "move":
            passages.insert(chance.randrange(len(passages)), passages.pop(place))
        else:
            del passages[place]
    return "#\n".join(f"# {' '.join(words)}\n" for words in passages)


@pytest.mark.parametrize("seed", range(3))
def test_no_prose_of_ours_is_ever_lost_or_doubled(seed):
    chance = random.Random(seed)
    passages = [[f"w{place}_{each}" for each in range(8)] for place in range(8)]
    base = "#\n".join(f"# {' '.join(words)}\n" for words in passages)
    conflicts = 0
    for _ in range(300):
        ours, theirs = edited(chance, passages, "ours"), edited(chance, passages, "theirs")
        assert TextMerge().merge(base, ours, base) == ours
        assert TextMerge().merge(base, base, theirs) == theirs
        try:
            words = TextMerge().merge(base, ours, theirs).split()
        except Conflict:  # both moved one passage
            conflicts += 1
            continue
        assert all(words.count(word) == 1 for word in ours.split() if word.startswith("ours"))
    assert conflicts < 60


def test_untouched_files_are_replaced_however_their_lines_end():
    base = {"a.py": b"x = 1\n", "gone.py": b"y = 1\n"}
    ours = {"a.py": b"\xef\xbb\xbfx = 1\r\n", "gone.py": b"y = 1", "own.py": b"z = 1\n"}
    merge = merge_files(base, ours, {"a.py": b"x = 2\n", "new.py": b""})
    assert merge.files == {"a.py": b"x = 2\n", "new.py": b"", "own.py": b"z = 1\n"}


def test_an_edit_follows_a_file_that_moves():
    base, theirs = {"old.py": LAB.encode()}, {"new.py": LAB.replace("ten", "five").encode()}
    merge = merge_files(base, {"old.py": LAB.replace("x + x", "2 * x").encode()}, theirs)
    assert merge.files == {"new.py": theirs["new.py"].replace(b"x + x", b"2 * x")}


def test_an_edited_file_that_the_kit_drops_is_a_conflict():
    assert list(merge_files({"a.py": b"x = 1"}, {"a.py": b"x = 2"}, {}).conflicts) == ["a.py"]
