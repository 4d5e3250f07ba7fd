"""Markers at their pages, by keyboard."""

import csv
import io
import re
import shutil
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from lofkit.grade import grade
from lofkit.pages.marking import take_marks, write_pages
from lofkit.record.hand_marks import read_hand_marks

from ..marking.written_class import (
    NO_IDEA,
    SENTENCES,
    author,
    hand_in_written,
    keys_for,
    student_id,
    written,
)

COMMENT = '= "Show", the größe; of it'


@pytest.fixture(scope="module")
def small_root(copy_course, tmp_path_factory):
    lab = copy_course(tmp_path_factory.mktemp("small") / "course").lab("lab1")
    hand_in_written(lab, 3)
    grade(lab)
    write_pages(lab)
    return lab.course.root


@pytest.fixture
def small(small_root, built_course, tmp_path):
    return built_course.open(shutil.copytree(small_root, tmp_path / "small")).lab("lab1")


def open_page(page, lab, name="lecturer"):
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto((lab.course.root / f"marking/lab1/{name}.html").as_uri())
    expect(page.locator("#count")).to_contain_text("done")


def save(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save", exact=True).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def on_screen(page):
    """The student and the question."""
    question = page.locator("[data-question]:visible").get_attribute("data-question")
    return student_id(author(page.inner_text("#answer > .prose"))), question


def mark_all(page, reload_at):
    """Returns where a comment was left."""
    commented, typed, count = set(), set(), 0
    while page.locator("main").is_visible():
        if (count := count + 1) == reload_at:
            page.reload()
            expect(page.locator("#place")).to_contain_text(f"Answer {count} of")
            expect(page.locator("#count")).to_contain_text(f"{count - 1} of")
        if NO_IDEA in page.inner_text("#answer"):
            page.keyboard.type("0\n")
            continue
        student, question = on_screen(page)
        _, earned = written(int(student[-4:]), question)
        page.keyboard.type(keys_for(earned))
        if 1 not in earned:
            page.keyboard.type("q" if question in typed else f"c{COMMENT}")
            typed.add(question)
            commented.add((student, question))
        page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text("All done.")
    return commented


def test_three_markers_mark_sixty_students(browser, lab, run, tmp_path):
    root = lab.course.root
    hand_in_written(lab, 60, why_ties=lambda number: NO_IDEA * (number % 10 == 0))
    grade(lab)
    run(root, "lofkit", "mark", "lab1", "--markers", "ann,bo,cy")
    files, commented, requests = [], set(), []
    for marker, reload_at in (("ann", None), ("bo", 20), ("cy", None)):
        with browser.new_context(offline=True) as context:
            context.on("request", lambda request: requests.append(request.url))
            open_page(page := context.new_page(), lab, marker)
            assert re.fullmatch(r"0 of 3[89] done", page.inner_text("#count"))
            commented |= mark_all(page, reload_at)
            files.append(save(page, tmp_path))
    assert len(requests) == 4
    assert "Took 120 marks" in run(root, "lofkit", "mark", "lab1", "--take", *files).stdout

    run(root, "lofkit", "feedback", "lab1")
    rows = list(csv.DictReader(io.StringIO(run(root, "lofkit", "export", "lab1").stdout)))
    assert len(rows) == 60
    with browser.new_page() as page:
        for number, row in enumerate(rows, 1):
            page.goto((lab.feedback(row["student"]) / "lab1.html").as_uri())
            for question, items in zip(SENTENCES, page.locator(".items").all(), strict=True):
                gave_up = question == "why_ties" and number % 10 == 0
                earned = [] if gave_up else written(number, question)[1]
                assert float(row[question]) == len(earned)
                assert items.locator("b").all_inner_texts() == [
                    "✓" if n in earned else "✗" for n in range(1, 5)
                ]
            own = sum((row["student"], question) in commented for question in SENTENCES)
            assert page.locator(".comment .prose").all_inner_texts() == own * [COMMENT]


def test_adjusting_passing_skipping_and_going_back(page, small, tmp_path):
    open_page(page, small)
    places = []
    for keys in ("12+", "fa-1,25", "", "pcIs this right?", "f++", "1x"):
        places.append(on_screen(page))
        page.keyboard.type(keys + "\n")
    expect(page.locator("#verdict")).to_contain_text("2 still unmarked")
    page.keyboard.press("u")
    assert on_screen(page) == places[2]
    page.keyboard.press("Backspace")
    expect(page.locator("#score")).to_have_text("2.75 of 4")
    page.keyboard.press("ArrowLeft")
    page.locator("[data-item]:visible").nth(0).click()
    page.keyboard.press("Enter")
    assert on_screen(page) == places[1]
    assert "Passed on to you" in take_marks(small, [save(page, tmp_path)])
    marks = read_hand_marks(small)
    assert [marks[place][0] for place in places] == [1.5, 2.75, None, None, 4, None]

    open_page(page, small, "passed")
    expect(page.locator("#answer")).to_contain_text("Is this right?")
    page.keyboard.type("3\n")
    take_marks(small, [path := save(page, tmp_path)])
    assert path.name == "lab1-passed.csv"
    assert read_hand_marks(small)[places[3]] == (1, "")


def test_a_question_without_a_rubric_takes_a_number(page, built_course, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored/format-1.zip") as archive:
        archive.extractall(tmp_path)
    lab = built_course.open(next(tmp_path.rglob("lofkit.toml")).parent).lab("lab1")
    write_pages(lab, everything=True)
    open_page(page, lab)
    page.keyboard.type("45\n")
    expect(page.locator("#place")).to_contain_text("Answer 1 of")
    expect(page.locator("#score")).to_have_text("– of 4")
    page.keyboard.press("Escape")
    page.keyboard.type("0.75++-")
    expect(page.locator("#score")).to_have_text("1.25 of 4")
    page.keyboard.type("\nf\n")
    path = save(page, tmp_path)
    assert [row["points_added"] for row in csv.DictReader(path.read_text().splitlines())] == [
        "1.25",
        "4",
    ]
    take_marks(lab, [path], overwrite=True)
    assert 1.25 in [score for score, _ in read_hand_marks(lab).values()]


def test_progress_survives_a_crash(browser, small, tmp_path):
    def start():
        options = {"executable_path": shutil.which("chromium") or shutil.which("chromium-browser")}
        page = browser.browser_type.launch_persistent_context(
            tmp_path / "profile", **options
        ).new_page()
        open_page(page, small)
        return page

    others = set(psutil.Process().children(recursive=True))
    page = start()
    page.keyboard.type("f\n13\n")
    page.wait_for_timeout(1000)
    ours = set(psutil.Process().children(recursive=True)) - others
    with page.context.expect_event("close"):
        for process in ours:
            if str(tmp_path / "profile") in " ".join(process.cmdline()):
                process.kill()
    page = start()
    expect(page.locator("#count")).to_have_text("2 of 6 done")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#score")).to_have_text("2 of 4")
    page.context.close()


def test_keys_pressed_while_progress_loads_count(page, small):
    page.add_init_script("""const open = indexedDB.open.bind(indexedDB);
      indexedDB.open = (name) => {
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "f", bubbles: true}));
        return open(name);
      }""")
    open_page(page, small)
    expect(page.locator("#score")).to_have_text("4 of 4")


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(page, small, tmp_path):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    open_page(page, small)
    expect(page.locator("#warning")).to_be_visible()
    page.keyboard.type("f\n")
    assert "Took 1 mark" in take_marks(small, [save(page, tmp_path)])
