"""The renderer of prompts, answers and comments."""

import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from lofkit.author.master import read_master
from lofkit.pages.markdown import to_html

LABS = sorted((Path(__file__).parents[2] / "solutions").glob("lab*.py"))
PICTURE = "data:image/png;base64,AAAA"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("2*3*4 = n**2 * 6, *so*", "2*3*4 = n**2 * 6, <em>so</em>"),
        ("a<b and <b>c</b>", "a&lt;b and &lt;b&gt;c&lt;/b&gt;"),
        ("one\ntwo", "one<br>"),
        ("from $10.00 to $950.00", "from $10.00 to $950.00"),
        ("$5% > x$", "<mi>x</mi>"),
        (r"$\frac{1$", r"<code>\frac{1</code>"),
        ("[1]: my source", "[1]: my source"),
        ("[a](https://example.org)", "[a](https://example.org)"),
        ("![a](C:/a.png)", "[A picture that is not in the notebook: C:/a.png]"),
        (f"![a]({PICTURE}{'A' * 10**6})", f'<img src="{PICTURE}AAAA'),
        ("\\begin{align}a&=1\\end{align}", "<mtable"),
        ("a \ud800", "a ?"),
        ("*a* " * 6000, "*a* *a*"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_a_student_typed_keeps_its_meaning(text, html):
    assert html in to_html(text, typed=True)


@pytest.mark.parametrize("lab", LABS, ids=lambda path: path.stem)
def test_every_formula_of_the_labs_is_typeset(lab):
    for cell in read_master(lab).cells:
        if cell.cell_type == "markdown":
            assert not re.search(r"\$|\\[a-z]{2}", to_html(cell.source)), cell.source


class Inert(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "style", "iframe", "link", "svg", "template", "form")
        for name, value in attributes:
            assert name != "id" and not name.startswith("on")
            assert "url(" not in value or name == "alt"
            assert name != "src" or value == PICTURE
            assert name != "href" or not value.startswith("javascript")


@pytest.mark.parametrize("typed", [True, False])
def test_no_text_runs_or_fetches_anything(typed):
    parts = [
        "<script>",
        "</template>",
        "<img src=x onerror=y>",
        "<svg>",
        "<p id='data'>",
        "$",
        "$$",
    ]
    parts += ["\\text{", "}", "![", "[", "](//example.org)", "](javascript:x)", f"]({PICTURE})"]
    parts += ["\n\n", "`", '"', "<td style='background:url(x)'>", "<a href='javascript:x'>", "a"]
    rng = random.Random(0)
    for _ in range(500):
        Inert().feed(to_html("".join(rng.choices(parts, k=8)), typed=typed))
