"""The Jinja templates of templates/, which escape every value."""

import functools
from pathlib import Path
from typing import Any

import jinja2

from lofkit.course import Lab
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
    templates.filters.update(number=number, counted=counted)
    return templates


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(**values)
