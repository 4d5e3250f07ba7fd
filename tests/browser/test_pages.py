"""Every page on a phone and on a laptop, in the light and in the dark."""

import pytest
from playwright.sync_api import expect

from lofkit.author.filled import notebook_with
from lofkit.author.init import init, use_confinement
from lofkit.files import write_atomically
from lofkit.grade import grade
from lofkit.pages.feedback import write_feedback
from lofkit.pages.marking import write_pages
from lofkit.pages.report import write_report
from lofkit.run.support import best_confinement
from lofkit.suites.extras.samples import personal_answers

from ..labs import answers_lab3

WIDE = "x" * 200 + "\n\n$$" + "+".join("abcdefghijklmnopqrstuvwxyz") + "$$\n\n" + "|long" * 30
WIDE += "\n" + "|-" * 30
PAGES = [
    "feedback/sample-wrong/lab1/lab1.html",
    "feedback/sample-wrong/lab3/lab3.html",
    "reports/lab1.html",
    "reports/lab3.html",
    "marking/lab1/lecturer.html",
]
OPEN_ALL = "document.querySelectorAll('details').forEach((each) => (each.open = true))"
BRIGHTNESS = """(property) =>
  +getComputedStyle(document.body)[property].match(/\\d+/g)[1]"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    course = init(tmp_path_factory.mktemp("pages") / "course", ["lab1", "lab3"])
    one, three = use_confinement(course, best_confinement()).labs()
    by_hand = personal_answers(one, "s1234567")["by_hand"].replace("[0.", "[1.", 1)
    wrong = {step: answers[0][0] for step, answers in answers_lab3.WRONG.items()}
    wrong |= personal_answers(three, "s1234567")
    wrong["break_row_order"] = wrong["break_epsilon"].replace("epsilon", "row_order")
    for lab, cells in ((one, {"by_hand": by_hand, "why_ties": WIDE}), (three, wrong)):
        write_atomically(lab.submitted("sample-wrong") / lab.notebook, notebook_with(lab, cells))
        for number in range(20):
            blank = notebook_with(lab, {}, solved=False)
            write_atomically(lab.submitted(f"sample-{number}") / lab.notebook, blank)
        for command in (grade, write_feedback, write_report, write_pages):
            command(lab)
    return course.root


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_follows_the_theme_and_fetches_nothing(page, root, path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((root / path).as_uri())
    page.evaluate(OPEN_ALL)
    for width, scheme in ((390, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        text, ground = (page.evaluate(BRIGHTNESS, name) for name in ("color", "backgroundColor"))
        assert (text - ground) * (1 if scheme == "dark" else -1) > 150
    assert requests == [page.url]


def test_on_a_phone_the_marks_show_and_tables_stay_in_line(page, root):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((root / PAGES[1]).as_uri())
    expect(page.get_by_role("columnheader", name="Marks")).to_be_in_viewport(ratio=1)
    tables = page.locator('[style*="monospace"]')
    spacing = tables.evaluate_all("(all) => all.map((each) => getComputedStyle(each).whiteSpace)")
    assert set(spacing) == {"pre"}
    rows = tables.filter(has_text="reversed").inner_text().splitlines()
    assert [row.split()[0] for row in rows] == ["forward", "reversed", "definition"]


def test_by_hand_shows_the_students_points_and_the_working(page, root):
    page.goto((root / PAGES[0]).as_uri())
    feedback = page.locator("h2#by_hand ~ div").first
    expect(feedback.locator("img")).to_be_visible()
    for words in ("A = (", "E = (", "sum of the distances"):
        assert words in feedback.inner_text()


@pytest.mark.parametrize("size", [(390, 844), (1280, 720)])
def test_the_reports_first_screen_has_the_losses_and_who_to_talk_to(page, root, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    page.goto((root / PAGES[2]).as_uri())
    expect(page.locator(".trouble").first).to_contain_text("neighborhoods not started")
    expect(page.locator(".trouble").nth(4)).to_be_in_viewport()
    expect(page.locator("#talk + table a").first).to_be_in_viewport()
