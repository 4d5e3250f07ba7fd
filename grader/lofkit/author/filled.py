"""A released notebook, filled in as a student would."""

import json
from collections.abc import Mapping

from lofkit.course import Lab


def notebook_with(lab: Lab, answers: Mapping[str, str], *, solved: bool = True) -> str:
    """The released notebook, filled in with `answers` and, elsewhere, the solutions."""
    notebook = json.loads((lab.release / lab.notebook).read_bytes())
    source = json.loads((lab.source / lab.notebook).read_bytes()) if solved else notebook
    for cell, model in zip(notebook["cells"], source["cells"], strict=True):
        cell["source"] = answers.get(cell["id"], model["source"])
    return json.dumps(notebook, indent=1)
