"""A released notebook, filled in as a student would."""

import json
import re
from collections.abc import Mapping
from typing import Any

from lofkit.course import Lab


def own_words(cell: dict[str, Any], model: dict[str, Any]) -> str:
    """The solution's comments and model answers would mark the work as a copy."""
    source = "".join(model["source"])
    if source == "".join(cell["source"]):
        return source
    if cell["cell_type"] != "code":
        return "A sample answer."
    return re.sub(r"(?m)^[ \t]*#.*\n?|  # [^\"'\n]*$", "", source).rstrip()


def notebook_with(lab: Lab, answers: Mapping[str, str], *, solved: bool = True) -> str:
    """The released notebook, filled in with `answers` and, elsewhere, right code."""
    notebook = json.loads((lab.release / lab.notebook).read_bytes())
    source = json.loads((lab.source / lab.notebook).read_bytes()) if solved else notebook
    for cell, model in zip(notebook["cells"], source["cells"], strict=True):
        cell["source"] = answers.get(cell["id"], own_words(cell, model))
    return json.dumps(notebook, indent=1)
