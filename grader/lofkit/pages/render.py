"""The Jinja templates of templates/, which escape every value."""

import functools
import math
from pathlib import Path
from typing import Any

import jinja2

from lofkit.course import Lab
from lofkit.pages.markdown import to_html
from lofkit.text import counted, number


def page_path(lab: Lab, student: str) -> Path:
    """A student's feedback page, named as nbgrader would name it."""
    return lab.feedback(student) / f"{lab.name}.html"


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("lofkit.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(number=number, counted=counted, duration=duration, markdown=markdown)
    return templates


@jinja2.pass_context
def markdown(context: jinja2.runtime.Context, text: str, **options: bool) -> str:
    """A notebook strips MathML from the pages that it shows, and typesets LaTeX itself."""
    return to_html(text, typeset=not context.get("in_notebook"), **options)


def duration(seconds: float) -> str:
    """Rounded up, as lateness is."""
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    parts = [(hours, "hour"), (minutes, "minute")]
    return " and ".join(counted(count, unit) for count, unit in parts if count)


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(**values)
