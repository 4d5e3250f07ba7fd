"""What goes on the markers' pages, and in what order."""

import itertools
import random
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from lofkit.cli import main
from lofkit.marking.answers import Answer, AnswerIndex, distinct_answers
from lofkit.marking.shares import split
from lofkit.marking.similarity import Likeness, likenesses, similar_order
from lofkit.marking.take import take
from lofkit.pages.marking import write_pages
from lofkit.read.work import Cell

from .written_class import written


def keys(data):
    return [answer["key"] for answer in data["answers"]]


def test_a_page_holds_no_name_id_seed_or_solution_and_no_students_html(graded, read_page):
    write_pages(graded)
    html, _ = read_page(graded)
    for secret in ("sample-0", "quilla", "sampleton", graded.course.settings.seed, "def "):
        assert secret.lower() not in html.lower()
    assert "Signed ▒▒▒ ▒▒▒ (▒▒▒), who worked with ▒▒▒ on the Point at 2." in html
    assert "&lt;/template&gt;&lt;script&gt;alert(1)" in html
    assert not re.search(r'(src|href)="(?!data:)', html)


def test_each_unmarked_answer_is_on_one_page(graded, saved, read_page):
    write_pages(graded, ["ann", "bo"])
    (html, ann), (_, bo) = read_page(graded, "ann"), read_page(graded, "bo")
    assert (list(ann["questions"]), list(bo["questions"])) == (["why_ties"], ["why_relative"])
    assert (len(keys(ann)), len(keys(bo))) == (5, 6)
    assert html.count("the same from 2 students") == 1
    assert html.count("close to a classmate") == 2
    take(graded, [saved({1: [1], 3: []})])
    write_pages(graded)
    assert len(keys(read_page(graded)[1])) == 9
    write_pages(graded, everything=True)
    assert sorted(keys(read_page(graded)[1])) == sorted(keys(ann) + keys(bo))


def test_shares_are_even_and_keep_questions_whole_where_they_can():
    rng = random.Random(0)
    for _ in range(200):
        sizes, count = [rng.randrange(300) for _ in range(rng.randint(1, 4))], rng.randint(1, 8)
        answers = [
            Answer(str(q), "", str(n), ()) for q, size in enumerate(sizes) for n in range(size)
        ]
        shares, even = split(answers, count), len(answers) / count
        assert [answer for share in shares for answer in share] == answers
        assert all(abs(len(share) - even) <= 0.2 * even + 1 for share in shares)
        assert sum(len({a.question for a in share}) for share in shares) < len(sizes) + count


def test_like_follows_like():
    texts, items = zip(*(written(number, "why_ties") for number in range(100)), strict=True)

    def changes(order):
        return sum(len(set(items[a]) ^ set(items[b])) for a, b in itertools.pairwise(order))

    order = similar_order(texts)
    assert sorted(order) == list(range(100))
    assert changes(order) < changes(range(100)) / 2
    assert sorted(similar_order(["?", "", "…"])) == [0, 1, 2]


def test_copying_is_pointed_out_and_quoting_the_question_is_not(as_handed_in):
    prompt, rubrics = as_handed_in.template.prompts["why_ties"], as_handed_in.rubrics
    model = rubrics["why_ties"].model_answer.replace("point", "dot", 2).upper()
    texts = [
        f"I think: {model}",
        f"{prompt} It is 1.",
        f"{prompt} It is 2.",
        "It is 1.",
        "It is 1!",
    ]
    answers = [Answer("why_ties", prompt, text, ()) for text in texts]
    assert likenesses(answers, rubrics) == {answers[0]: Likeness(model=True)}


def test_answers_to_another_wording_are_kept_apart(as_handed_in):
    result, template = as_handed_in.grades["sample-0001"].result, as_handed_in.template
    older = replace(result, old_prompts={"why_ties": "Another question."})
    new, _, old = distinct_answers([("a", result), ("b", older)], template)
    assert (new.students, old.students, old.prompt) == (("a",), ("b",), "Another question.")
    assert [AnswerIndex([new, old]).find(each.key) for each in (new, old)] == [new, old]
    assert AnswerIndex([old]).find(new.key) == old  # reworded while the page was out


def test_an_answer_goes_on_in_a_cell_added_below_it(as_handed_in):
    result = as_handed_in.grades["sample-0003"].result
    more = [Cell(kind, f"More {kind}.", "why_ties", added=True) for kind in ("markdown", "code")]
    longer = replace(result, cells=[*result.cells, *more])
    answer, _ = distinct_answers([("a", longer)], as_handed_in.template)
    assert answer.text == "I do not know.\n\nMore markdown."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--markers", "ann,Ann"], "twice"),
        (["--markers", "../ann"], "cannot name"),
        (["--markers", ","], "cannot name"),
        (["--take"], "--take FILE"),
        (["lofkit.toml"], "--take FILE"),
    ],
)
def test_bad_options_write_nothing(class_root, monkeypatch, options, message):
    monkeypatch.chdir(class_root)
    result = CliRunner().invoke(main, ["mark", "lab1", *options], catch_exceptions=False)
    assert result.exit_code
    assert message in result.output
    assert not (class_root / "marking").exists()
