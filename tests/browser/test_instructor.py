"""A lecturer reads the report, marks an answer in formgrader, and exports the marks."""

import csv
import io

from playwright.sync_api import expect

INCLUDES_ITSELF = "def neighborhoods(distances, radii):\n    return distances <= radii[:, None]"
ANSWER = "Row order <script>document.title = 'ran'</script> must not matter."
DIAGNOSIS = "Your results match code that"


def test_from_the_report_to_a_manual_mark_in_the_export(page, jupyter_lab, lab, hand_in, run):
    root = lab.course.root
    hand_in(lab, "sample-a", neighborhoods=INCLUDES_ITSELF, why_ties=ANSWER)
    for command in ("grade", "feedback", "report"):
        run(root, "lofkit", command, "lab1")

    page.goto((root / "reports" / "lab1.html").as_uri())
    mistake = page.locator(".trouble", has_text="includes-itself")
    mistake.locator("summary").first.click()
    expect(mistake.get_by_text(DIAGNOSIS)).to_be_visible()
    mistake.get_by_role("link", name="sample-a").click()
    expect(page).to_have_title("lab1: feedback for sample-a")
    expect(page.get_by_text(ANSWER)).to_be_visible()
    expect(page.locator("h2#why_ties")).to_contain_text("not marked yet")
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 2

    jupyter_lab(root)
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Formgrader").click()
    formgrader = page.frame_locator("iframe")
    formgrader.get_by_role("link", name="Manual Grading").click()
    for heading in ("Assignment ID", "Notebook ID"):
        formgrader.locator("table", has_text=heading).get_by_role("link", name="lab1").click()
    with page.expect_response(lambda response: "/api/comments" in response.url):
        formgrader.get_by_role("link", name="Submission #1").click()
    expect(formgrader.get_by_text("Status: graded.")).to_be_visible()
    expect(formgrader.locator("#check_distance_matrix")).to_have_attribute("placeholder", "3")
    expect(formgrader.get_by_text(DIAGNOSIS)).to_be_visible()
    expect(formgrader.get_by_text("document.title = 'ran'")).to_be_visible()
    for field, text in (("input#why_ties", "2.5"), ("#why_ties-comment", "Show the numbers.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            formgrader.locator(field).fill(text)
            formgrader.locator(field).blur()

    (row,) = csv.DictReader(io.StringIO(run(root, "lofkit", "export", "lab1").stdout))
    assert (row["why_ties"], row["why_relative"]) == ("2.5", "")
    run(root, "lofkit", "feedback", "lab1")
    page.goto((lab.feedback("sample-a") / "lab1.html").as_uri())
    expect(page.locator("h2#why_ties")).to_contain_text("2.5 of 4")
    expect(page.get_by_text("Show the numbers.")).to_be_visible()
