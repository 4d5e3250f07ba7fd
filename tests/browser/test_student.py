"""A student does lab 1 in JupyterLab, from fetching it to reading the feedback."""

import getpass
import json

from playwright.sync_api import expect

from lofkit.author.filled import notebook_with
from lofkit.suites.extras.samples import personal_answers

DROPS_TIES = """def neighborhoods(distances, radii):
    neighbors = distances < radii[:, None]
    for i, row in enumerate(distances):
        neighbors[i, np.argmax(row == radii[i])] = True
        neighbors[i, i] = False
    return neighbors"""
MENDED = """def neighborhoods(distances, radii):
    return (distances <= radii[:, None]) & ~np.eye(len(radii), dtype=bool)"""
ANSWER = "The order of the rows must not matter."


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def go_to(page, index):
    """JupyterLab draws only the cells in view, so walk there by keyboard."""
    active = page.locator(".jp-Cell.jp-mod-active")
    active.locator(".jp-InputPrompt").click()
    while (now := int(active.get_attribute("data-windowed-list-index"))) != index:
        page.keyboard.press("ArrowDown" if now < index else "ArrowUp")
        expect(active).not_to_have_attribute("data-windowed-list-index", str(now))
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def run_cell(page, index, source=None):
    cell = go_to(page, index)
    if source:
        cell.get_by_role("textbox").fill(source)
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def validate(page, verdict):
    page.get_by_role("button", name="Validate").first.click()
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text(verdict)
    dialog.get_by_role("button", name="OK").click()


def test_fetch_err_check_hint_mend_validate_submit(page, jupyter_lab, lab, run, tmp_path):
    root, folder = lab.course.root, tmp_path / "student"
    run(root, "nbgrader", "release_assignment", "lab1")
    folder.mkdir()
    (folder / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(root / 'exchange')!r}\nc.CourseDirectory.course_id = 'lof'\n"
    )
    jupyter_lab(folder)
    menu(page, "Nbgrader", "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    fetched = page.locator("#fetched_assignments_list")
    fetched.locator("a", has_text="lab1").first.click()

    # The other steps are done already. This student has neighborhoods and a question left.
    path = folder / "lab1" / "lab1.ipynb"
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    step = [cell["id"] for cell in cells].index("neighborhoods")
    question = [cell["id"] for cell in cells].index("why_ties")
    left = {cells[index]["id"]: cells[index]["source"] for index in (step, question)}
    path.write_text(notebook_with(lab, personal_answers(lab, getpass.getuser()) | left))
    fetched.locator("a", has_text="lab1").last.click()
    expect(page.get_by_text("| Idle")).to_be_visible()
    run_cell(page, [cell["cell_type"] for cell in cells].index("code"))

    run_cell(page, step, DROPS_TIES)
    check = run_cell(page, step + 1)
    expect(check).to_contain_text("ordinary cases pass, ties")
    expect(check).to_contain_text("keeps only the first of several tied points")
    expect(check.get_by_role("img")).to_be_visible()
    validate(page, "keeps only the first of several tied points")

    go_to(page, step + 1)
    page.keyboard.press("b")
    expect(run_cell(page, step + 2, "lofcheck.hint(neighborhoods)")).to_contain_text("hint 1 of 3")
    run_cell(page, step, MENDED)
    expect(run_cell(page, step + 1)).to_contain_text("public cases pass")
    answer = go_to(page, question + 1)  # the hint's cell lies above it
    answer.get_by_text("YOUR ANSWER HERE").last.dblclick()
    answer.get_by_role("textbox").fill(ANSWER)
    page.keyboard.press("Shift+Enter")
    validate(page, "Success! Your notebook passes all the tests.")

    page.get_by_role("tab", name="Assignments").click()
    page.get_by_role("button", name="Submit").click()
    fetch_feedback = page.get_by_role("button", name="Fetch Feedback")
    expect(fetch_feedback).to_be_visible()

    run(root, "nbgrader", "collect", "lab1")
    assert "lab1: 1 graded" in run(root, "lofkit", "grade", "lab1").stdout
    run(root, "lofkit", "feedback", "lab1")
    run(root, "nbgrader", "release_feedback", "lab1")
    fetch_feedback.click()
    expect(page.get_by_text("(view feedback)")).to_be_visible()
    (feedback,) = folder.glob("lab1/feedback/*/lab1.html")
    page.goto(feedback.as_uri())
    expect(page.locator(".lead")).to_contain_text("32 of 32")
    expect(page.get_by_text(ANSWER)).to_be_visible()
