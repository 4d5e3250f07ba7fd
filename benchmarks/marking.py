"""What marking written answers costs here and in Formgrader, as Markdown tables.

python -m benchmarks.marking effort    # keys, clicks, scrolls and page loads, counted in Chromium
python -m benchmarks.marking speed     # writing the pages, and going to the next answer

It needs playwright, and Chromium on PATH. The class is made up, and no two answers are the same.
"""

import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from lofkit.author.init import init, use_confinement
from lofkit.grade import grade
from lofkit.marking.rescore import source_rubrics
from lofkit.pages.marking import take_marks, write_pages
from lofkit.record.hand_marks import read_hand_marks
from lofkit.run.support import best_confinement
from tests.marking.written_class import SENTENCES, author, hand_in_written, keys_for, written

from .trials import PATH, timed

SMALL_CLASS = 10
SCREEN = {"width": 1280, "height": 800}
KINDS = ("keys", "clicks", "scrolls", "page loads")
# The page reports each event itself, so that the counts are not the script's own word.
COUNT = """
addEventListener("keydown", (e) => e.key === "Control" || e.key === "Shift" || count("keys"), true);
addEventListener("mousedown", () => count("clicks"), true);
addEventListener("load", () => count("page loads"));
"""
# Formgrader's shortcuts wait for MathJax, which it fetches from the web. This says it is ready.
MATHJAX = 'window.MathJax = {Hub: {Startup: {signal: {Interest: (tell) => tell("End")}}}}'
SCROLLS = """(id) => {
  const pane = document.getElementById(id);
  return Math.ceil(pane.scrollHeight / pane.clientHeight) - 1;
}"""
TIME_NEXT_KEY = """() => {
  window.painted = new Promise((done) => addEventListener("keydown", (event) =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - event.timeStamp))),
    {once: true}));
}"""


def graded_lab(folder, students):
    lab = use_confinement(init(folder, ["lab1"]), best_confinement()).lab("lab1")
    hand_in_written(lab, students)
    grade(lab)
    return lab


def counting_page(browser):
    page, counts = browser.new_page(viewport=SCREEN), Counter()
    page.expose_function("count", lambda kind: counts.update([kind]))
    page.add_init_script(COUNT)
    return page, counts


def open_marking_page(page, lab):
    write_pages(lab)
    page.goto((lab.course.root / "marking/lab1/lecturer.html").as_uri())
    page.locator("#answer > .prose").wait_for()


def mark_here(browser, lab):
    page, counts = counting_page(browser)
    open_marking_page(page, lab)
    seen = set()
    while page.locator("main").is_visible():
        question = page.locator("[data-question]:visible").get_attribute("data-question")
        panes = ["answer", "rubric"] if question in seen else ["answer", "rubric", "reference"]
        counts["scrolls"] += sum(page.evaluate(SCROLLS, pane) for pane in panes)
        seen.add(question)
        _, earned = written(author(page.inner_text("#answer > .prose")), question)
        page.keyboard.type(keys_for(earned) + "\n")
    with page.expect_download() as download:
        page.keyboard.press("s")
    take_marks(lab, [download.value.path()])
    return counts


@contextlib.contextmanager
def formgrader(lab):
    """The address of a Jupyter server that runs in the course, and its token."""
    runtime = lab.course.root / ".runtime"
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", *options],
        cwd=lab.course.root,
        env=os.environ | PATH | {"JUPYTER_RUNTIME_DIR": str(runtime)},
        stderr=subprocess.DEVNULL,
    ) as server:
        try:
            while not list(runtime.glob("*-open.html")):
                assert server.poll() is None, "Jupyter did not start."
                time.sleep(0.1)
            info = json.loads((runtime / f"jpserver-{server.pid}.json").read_text())
            yield info["url"], info["token"]
        finally:
            server.terminate()


def mark_in_formgrader(browser, lab):
    """By its shortest way: Ctrl+. goes to the same field of the next submission.

    Returns all counts, and the part of them that went on feedback.
    """
    (page, counts), feedback = counting_page(browser), Counter()
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    page.add_init_script(MATHJAX)
    ready = "window.formgrader?.grades?.loaded && formgrader.comments.loaded && MathJax.loaded"
    with formgrader(lab) as (url, token):
        page.set_extra_http_headers({"Authorization": f"token {token}"})
        for question, rubric in source_rubrics(lab).items():
            page.goto(f"{url}formgrader/gradebook/lab1/lab1")
            page.get_by_role("link", name="Submission #1", exact=True).click()
            page.wait_for_function(ready)
            page.click(f"input#{question}")
            counts["scrolls"] += 1  # down to the question; after that, Formgrader scrolls itself
            for left in reversed(range(SMALL_CLASS)):
                page.wait_for_function(ready)
                cell = page.locator(".nbgrader_cell", has=page.locator(f"input#{question}"))
                _, earned = written(author(cell.inner_text()), question)
                items = dict(enumerate(rubric.items, 1))
                page.keyboard.type(f"{sum(items[n].points for n in earned):g}")
                if missed := "; ".join(items[n].text for n in items if n not in earned):
                    with page.expect_response(lambda response: response.request.method == "PUT"):
                        page.keyboard.press("Tab")
                    page.wait_for_function("jQuery.active === 0")
                    page.keyboard.press("Tab")
                    page.keyboard.type(missed)
                    feedback["keys"] += 2 + len(missed)
                with page.expect_event("load") if left else page.expect_response("**/api/**"):
                    page.keyboard.press("Control+." if left else "Escape")
    return counts, feedback


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def effort(browser, scratch):
    lab = graded_lab(scratch / "here", SMALL_CLASS)
    copy = lab.course.open(shutil.copytree(lab.course.root, scratch / "copy")).lab("lab1")
    theirs, feedback = mark_in_formgrader(browser, copy)
    ways = {
        "`lofkit mark`": mark_here(browser, lab),
        "Formgrader, typing the items missed": theirs,
        "Formgrader, less the keys for feedback": theirs - feedback,
    }
    here, there = ({at: x for at, (x, _) in read_hand_marks(each).items()} for each in (lab, copy))
    assert here == there, "The marks differ."
    row(f"{SMALL_CLASS * len(SENTENCES)} answers", *KINDS, "in all", "`lofkit mark` needs")
    ours = ways["`lofkit mark`"].total()
    for way, counts in ways.items():
        row(way, *(counts[kind] for kind in KINDS), counts.total(), f"{ours / counts.total():.0%}")


def speed(browser, scratch):
    lab = graded_lab(scratch / "course", 300)
    row("300 students", "Seconds")
    for command in ("mark lab1 --markers a,b,c", "feedback lab1", "report lab1"):
        row(f"`lofkit {command}`", f"{timed([lab.course.root], 'lofkit', *command.split())[0]:.1f}")
    hand_in_written(lab, 500)
    grade(lab)
    time_next_answer(browser.new_page(viewport=SCREEN), lab)


def time_next_answer(page, lab):
    open_marking_page(page, lab)
    page.keyboard.type("f\n" * 900)  # the page is slowest when it holds many marks
    times = []
    for _ in range(99):
        page.keyboard.press("f")
        page.wait_for_timeout(40)
        page.evaluate(TIME_NEXT_KEY)
        page.keyboard.press("Enter")
        times.append(page.evaluate("() => painted"))
    row("From Enter to the next answer on screen", "Median (ms)", "Slowest (ms)")
    row(page.inner_text("#count"), f"{statistics.median(times):.0f}", f"{max(times):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in sys.argv[1:] or ["effort", "speed"]:
            {"effort": effort, "speed": speed}[name](chromium, Path(folder))
