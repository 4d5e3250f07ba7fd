"""The one renderer of Markdown and formulas. What it writes runs and fetches nothing."""

import functools
import re
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_TEXT, LONGEST_FORMULA = 20_000, 2_000  # characters; anything longer shows as it was typed
PICTURE_DATA = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+", re.ASCII)
ARITHMETIC = re.compile(r"(?<=[\w)])\*\*?(?=[\w(])")
MATH_TAGS = {"math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"}
MATH_TAGS |= {"mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub"}
MATH_TAGS |= {"msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"}
MATH_ATTRIBUTES = {"accent", "accentunder", "display", "displaystyle", "form", "linethickness"}
MATH_ATTRIBUTES |= {"lspace", "rspace", "mathvariant", "maxsize", "minsize", "movablelimits"}
MATH_ATTRIBUTES |= {"scriptlevel", "stretchy", "symmetric", "width", "style"}
ATTRIBUTES = (
    dict.fromkeys(MATH_TAGS, MATH_ATTRIBUTES)
    | {"a": {"href"}, "img": {"src", "alt", "width"}, "ol": {"start"}}
    | {"td": {"style"}, "th": {"style"}}
)
TYPESETTER = LatexToMathML(fancy_error=False)


def formula(latex: str, options: dict[str, Any] | None = None, *, typeset: bool) -> str:
    """As MathML, which browsers draw by themselves, or else as LaTeX between dollar signs."""
    display = options is None or options["display_mode"]
    if not typeset:
        return "{0}{1}{0}".format("$$" if display else "$", escape(latex))
    percents = re.sub(r"(?<!\\)%", r"\\%", latex)  # or LaTeX would drop the rest as a comment
    try:
        if len(latex) <= LONGEST_FORMULA:
            return TYPESETTER.convert_with_local_state(percents, displaystyle=display)
    except LatexError:
        pass
    return f"<code>{escape(latex)}</code>"


def arithmetic(state: StateInline, silent: bool) -> bool:
    """The stars of 2*3*4 and n**2 are not emphasis."""
    if not (stars := ARITHMETIC.match(state.src, state.pos)):
        return False
    state.pending += "" if silent else stars[0]
    state.pos = stars.end()
    return True


def picture(self: Any, tokens: Any, index: int, options: Any, pictures: Any) -> str:
    token = tokens[index]
    if token.attrs["src"] in pictures:
        return str(self.image(tokens, index, options, pictures))
    return str(escape(f"[A picture that is not in the notebook: {token.attrs['src']}]"))


@functools.cache
def parser(typed: bool, typeset: bool) -> MarkdownIt:
    math = functools.partial(formula, typeset=typeset)
    markdown = MarkdownIt("js-default", {"html": not typed, "breaks": typed})
    markdown.use(
        dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=math
    )
    markdown.use(amsmath_plugin, renderer=math)
    markdown.add_render_rule("image", picture)
    if typed:
        markdown.disable(["link", "autolink", "reference"])
        markdown.inline.ruler.before("emphasis", "arithmetic", arithmetic)
    return markdown


@functools.lru_cache(maxsize=100)
def to_html(
    text: str, *, typed: bool = False, inline: bool = False, typeset: bool = True
) -> Markup:
    """In `typed` text, a student's or a marker's, HTML and links stay text and lines stay lines."""
    pictures: dict[str, str] = {}

    def set_aside(data: re.Match[str]) -> str:
        """The parser would take seconds over a photo."""
        pictures[name := f"pasted-picture-{len(pictures)}"] = data[0]
        return name

    def checked(tag: str, attribute: str, value: str) -> str | None:
        return pictures.get(value) if attribute == "src" else value

    text = PICTURE_DATA.sub(set_aside, text.encode(errors="replace").decode())
    if len(text) > LONGEST_TEXT:
        return Markup("<pre class='wrapped'>{}</pre>").format(text)
    markdown = parser(typed, typeset)
    render = markdown.renderInline if inline else markdown.render
    clean = nh3.clean(
        render(text, pictures),
        tags=nh3.ALLOWED_TAGS | MATH_TAGS,
        attributes=ATTRIBUTES,
        attribute_filter=checked,
        filter_style_properties={"text-align", "justify-items", "padding-left", "padding-right"},
    )
    return Markup(clean)
