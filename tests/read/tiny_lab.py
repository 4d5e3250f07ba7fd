"""A small released lab, ways to solve it, and ways to damage a notebook."""

import contextlib
import copy
import io
import json
import marshal
import tarfile
import zipfile

from lofkit.read.work import Template

STUB = 'def {}(x):\n    """Do it."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
DOUBLE = "def double(x):\n    y = 2 * x\n\n    return y"
SQUARE = "def square(x):\n    return x * x"
ANSWERS = {"why": "Because it is so.\n\n$$\nx^2\n$$", "how": "By multiplying."}


def cell(kind, source, name=None, **nbgrader):
    made = {"cell_type": kind, "metadata": {}, "source": source}
    if name:
        made["id"] = f"id-{name}"
    if nbgrader:
        made["metadata"]["nbgrader"] = {"grade_id": name, **nbgrader}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


RELEASED = {
    "cells": [
        cell("markdown", "# Lab 1: small numbers\n\nRead this first.", "title"),
        cell("code", "import math\n\nSCALE = 10", "setup"),
        cell("code", "base = [1, 2]\nbase.append(3)\ntable = base * 2\nshown = table[0]", "demo"),
        cell("code", STUB.format("double"), "double", solution=True),
        cell("code", "lofcheck.check(double)", "check_double", grade=True),
        cell("markdown", "**Question 1.** Why is it so?\n\n$$\nx\n$$\n\nOne mark.", "ask_why"),
        cell("markdown", "YOUR ANSWER HERE", "why", solution=True),
        cell("markdown", "## Squares of numbers\n\nNow for something harder.", "squares"),
        cell("code", STUB.format("square"), "square", solution=True),
        cell("code", "lofcheck.check(square)", "check_square", grade=True),
        cell("markdown", "**Question 2.** How did you do it?", "ask_how"),
        cell("markdown", "YOUR ANSWER HERE", "how", solution=True),
        cell("code", "lofcheck.summary()", "summary"),
    ],
    "metadata": {},
    "nbformat": 4,
    "nbformat_minor": 5,
}


def percent(notebook):
    parts = []
    for each in notebook["cells"]:
        name = each["id"].removeprefix("id-")
        if each["cell_type"] == "markdown":
            text = "\n".join(f"# {line}".strip() for line in each["source"].split("\n"))
            label = f' question="{name}"' if name in ANSWERS else ""
            parts.append(f"# %% [markdown]{label}\n{text}\n")
        elif not name.startswith("check_"):
            parts.append(f"# %%\n{each['source']}\n")
    return "\n".join(parts)


FILES = {
    "lab1.ipynb": json.dumps(RELEASED).encode(),
    "lab1.py": percent(RELEASED).encode(),
    "lofcheck.py": b"def check(function): ...\n",
    "test_steps.py": b"from lab1 import double, square\n",
    "points.csv": b"x\n1\n",
}
OTHER_LABS = {"lab2": ("cube", "halve", "negate")}
TEMPLATE = Template("lab1", RELEASED, ("double", "square"), ("why", "how"), OTHER_LABS, FILES)


def solved(*added, **sources):
    """The solved notebook, with other `sources` by name and `added` code cells at the end."""
    notebook = copy.deepcopy(RELEASED)
    sources = {"double": DOUBLE, "square": SQUARE} | ANSWERS | sources
    for each in notebook["cells"]:
        each["source"] = sources.get(each["id"].removeprefix("id-"), each["source"])
    notebook["cells"] += [cell("code", text, f"added{n}") for n, text in enumerate(added)]
    return notebook


def stripped(notebook):
    return notebook | {"cells": [cell(c["cell_type"], c["source"]) for c in notebook["cells"]]}


def as_bytes(content):
    content = json.dumps(content, indent=1) if isinstance(content, dict) else content
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def tarred(files, compression="gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return stream.getvalue()


def run(work):
    """The names that the statements leave, as the worker would run them."""
    names = {}
    for statement in work.statements:
        with contextlib.suppress(Exception):
            if awaited := eval(marshal.loads(statement.code), names):
                list(awaited.__await__())
    return names


def written(work):
    own = (c for c in work.cells if c.kind == "markdown" and not c.added)
    return {c.place.removeprefix("id-"): c.source for c in own}


def is_solved(work):
    names = run(work)
    return (names["double"](4), names["square"](3), work.syntax_errors) == (8, 9, {})
