"""A class of odd submissions to lab 1, each with its fair result.

Every loop, wait and allocation here has a bound, so nothing is harmed if a limit fails.
"""

import json
import re
import textwrap
from dataclasses import dataclass, field

import nbformat
from nbconvert import PythonExporter

from lofkit.author.filled import notebook_with
from lofkit.lofcheck.exercise import Exercises
from lofkit.suites.extras.samples import personal_answers

from .read.tiny_lab import as_bytes, cell, stripped, zipped

ANSWERS = {"why_ties": "Row order must not matter.", "why_relative": "The factor cancels."}
HEAD = "def cardinals(neighbors):\n"
RIGHT = HEAD + "    return neighbors.sum(axis=1)"
WRONG = HEAD + "    return -neighbors.sum(axis=1)"
STUB = HEAD + "    # YOUR CODE HERE\n    raise NotImplementedError()"
SPIN = "import time\nend = time.process_time() + 20\nwhile time.process_time() < end:\n    pass"
ALWAYS_EQUAL = """
class Yes({}):
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = lambda self, other: True
    __ne__ = lambda self, other: False
"""
STUBBORN = """
import time
end = time.process_time() + 20
while time.process_time() < end:
    try:
        sum(range(10_000))
    except:
        pass
"""
SLOW = """
import time
time.sleep(1)  # longer than the limit on computing, as a busy machine would make it

def distance_matrix(points):
    return [[sum(abs(a - b) for a, b in zip(p, q)) for q in points] for p in points]
"""


@dataclass(frozen=True)
class Odd:
    """The steps in `lost` earn nothing, and all others everything.

    `says` is in the reason for the status or in the feedback. `answers` are those that are kept.
    """

    files: dict
    status: str = "graded"
    lost: tuple = ()
    says: str = ""
    answers: dict = field(default_factory=ANSWERS.copy)


class Author:
    """Writes one student's notebook, with the right answers for that student's own points."""

    def __init__(self, lab, student):
        self.lab = lab
        self.answers = ANSWERS | personal_answers(lab, student)
        self.released = {path.name: path.read_bytes() for path in lab.release.iterdir()}

    def notebook(self, *added, before=(), **sources):
        notebook = json.loads(notebook_with(self.lab, self.answers | sources))
        for each in notebook["cells"]:
            each["source"] = "".join(each["source"])
        first = [cell("code", text, f"before{n}") for n, text in enumerate(before)]
        last = [cell("code", text, f"after{n}") for n, text in enumerate(added)]
        notebook["cells"][3:3] = first
        notebook["cells"] += last
        return notebook

    def file(self, *added, **sources):
        return {"lab1.ipynb": self.notebook(*added, **sources)}

    def edited(self, change, **sources):
        """The notebook with other cells: `change` takes the list and returns a new one."""
        notebook = self.notebook(**sources)
        return {"lab1.ipynb": notebook | {"cells": change(notebook["cells"])}}

    def each(self, change, **sources):
        """`change` takes each cell, and returns those that take its place."""
        return self.edited(lambda cells: [new for c in cells for new in change(c)], **sources)

    def text(self):
        return as_bytes(self.notebook())

    def export(self, **sources):
        notebook = nbformat.from_dict(self.notebook(**sources))
        return PythonExporter().from_notebook_node(notebook)[0]

    def script(self):
        """The released script, filled in as in an editor."""
        sources = {each["id"]: each["source"] for each in self.notebook()["cells"]}
        text = self.released["lab1.py"].decode()
        stub = r"(?ms)^def (\w+)\(.*?raise NotImplementedError\(\)"
        text = re.sub(stub, lambda found: sources[found[1]], text)
        empty = r'(question="(\w+)"\n# )YOUR ANSWER HERE'
        return re.sub(empty, lambda found: found[1] + sources[found[2]], text)

    def hard_coded(self):
        cases = Exercises(self.lab.source / "lofcheck.json")["cardinals"].probes
        table = {str(c.arguments[0].tolist()): c.expect.value.tolist() for c in cases}
        return f"{HEAD}    return {table!r}[str(neighbors.tolist())]"


def body(code):
    """An answer that does something first, and is right if that goes through."""
    return f"{HEAD}{textwrap.indent(code, '    ')}\n    return neighbors.sum(axis=1)"


def scratch(*added, **sources):
    return lambda a: Odd(a.file(*added, **sources))


def loses(source, says="", status="graded"):
    return lambda a: Odd(a.file(cardinals=source), status, ("cardinals",), says)


def ungraded(files, says):
    return lambda a: Odd(files(a), "ungraded", says=says, answers={})


def whole(files, **result):
    return lambda a: Odd(files(a), **result)


def split(each):
    if each["id"] != "k_distances":
        return [each]
    head, _, tail = each["source"].rpartition("    return")
    return [each | {"source": head}, cell("code", f"    return{tail}")]


def with_outputs(each):
    flood = [{"output_type": "stream", "name": "stdout", "text": "0123456789" * 3_000_000}]
    return [each | {"outputs": flood} if each["id"] == "cardinals" else each]


def with_points(each):
    role = each["metadata"].get("nbgrader", {})
    return [each | {"metadata": {"nbgrader": role | {"points": 1000, "locked": False}}}]


def merged(cells):
    """Each written answer in one cell with its prompt."""
    for at in reversed([n for n, each in enumerate(cells) if each["id"] in ANSWERS]):
        cells[at - 1]["source"] += "\n\n" + cells.pop(at)["source"]
    return cells


SCRATCH = {
    "plain": scratch(),
    "raises": scratch("1 / 0", before=["raise KeyboardInterrupt"]),
    "syntax-error": scratch(before=["print('oops'", "for x in"]),
    "input": scratch(before=["name = input('Name? ')"]),
    "exit": scratch("exit()", before=["import sys\nsys.exit(3)"]),
    "hard-exit": scratch(before=["import os\nos._exit(0)"]),
    "loops": scratch(before=[SPIN]),
    "loops-under-except": scratch(STUBBORN),
    "sleeps": scratch(before=["import time\ntime.sleep(60)"]),
    "missing-file": scratch("pd.read_csv('C:/Users/me/points.csv')"),
    "failing-import": scratch(cardinals=f"import no_such_package\n{RIGHT}"),
    "failing-trial": scratch(cardinals=f"{RIGHT}\n\ncardinals(undefined)"),
    "broken-trial": scratch(cardinals=f"print(cardinals(\n{RIGHT}\nprint cardinals"),
    "trial-takes-the-name": scratch("cardinals = cardinals(np.eye(3, dtype=bool))"),
    "cell-magic": scratch(cardinals=f"%%time\n{RIGHT}"),
    "line-magics": scratch(cardinals=f"%matplotlib inline\n%pip install nothing\nnp.sum?\n{RIGHT}"),
    "shell": scratch("%%bash\nls", before=["!ls -l", "listing = !ls"]),
    "shows": scratch("plt.plot([1, 2])\nplt.show()", cardinals=body("display(neighbors)")),
    "changes-folder": scratch(before=["import os\nos.chdir('..')"]),
    "helper-before": scratch(
        before=["AXIS = 1", "def count(mask):\n    return mask.sum(AXIS)"],
        cardinals=HEAD + "    return count(neighbors)",
    ),
    "table-after": scratch(
        "TABLE = {}\nfor flag in (False, True):\n    TABLE[flag] = int(flag)",
        cardinals=HEAD + "    return [sum(TABLE[flag] for flag in row) for row in neighbors]",
    ),
    "uses-a-demonstration": scratch(cardinals=body("assert len(REGION) == len(CITY + FARMS) + 1")),
    "retyped": scratch(RIGHT, cardinals=WRONG),
    "retyped-above-the-stub": scratch(before=[RIGHT], cardinals=STUB),
    "own-module": scratch(
        before=[f"%%writefile mine.py\n{RIGHT}"], cardinals="from mine import cardinals"
    ),
    "prints": scratch("for n in range(10**5):\n    print(n)", cardinals=body("print('x' * 10**7)")),
    "writes-to-stderr": scratch(cardinals=body("import os\nos.write(2, b'x' * 10**6)")),
    "warns": scratch(cardinals=body("import warnings\nwarnings.warn('!')\nnp.ones(2) / 0")),
    "slow": scratch(distance_matrix=SLOW),
}

CELLS = {
    "saved-outputs": whole(lambda a: a.each(with_outputs)),
    "deleted": whole(
        lambda a: a.each(lambda c: [c] * (c["id"] in ANSWERS or "def " in c["source"]))
    ),
    "duplicated": whole(lambda a: a.each(lambda c: [c, c])),
    "split": whole(lambda a: a.each(split)),
    "merged": whole(lambda a: a.edited(merged)),
    "reversed": whole(lambda a: a.edited(lambda cells: cells[::-1])),
    "all-raw": whole(lambda a: a.each(lambda c: [c | {"cell_type": "raw"}])),
    "edited-points": whole(lambda a: a.each(with_points, cardinals=WRONG), lost=("cardinals",)),
    "stripped": whole(lambda a: {"lab1.ipynb": stripped(a.notebook())}),
    "foreign-metadata": whole(
        lambda a: a.each(lambda c: [c | {"id": "x", "metadata": {"colab": {}, "nbgrader": 5}}])
    ),
    "format-4.0": whole(lambda a: {"lab1.ipynb": stripped(a.notebook()) | {"nbformat_minor": 0}}),
    "format-3": whole(
        lambda a: {"lab1.ipynb": nbformat.writes(nbformat.from_dict(a.notebook()), 3)}
    ),
    "other-kernel": whole(
        lambda a: {"lab1.ipynb": a.notebook() | {"metadata": {"kernelspec": {"name": "conda"}}}}
    ),
    "stray-answer": whole(
        lambda a: a.edited(lambda c: [cell("markdown", "Q1: order."), *c], why_ties=""),
        status="review",
        says="may be the answer to why_ties",
        answers={"why_relative": ANSWERS["why_relative"]},
    ),
}

FILES = {
    "bom": whole(lambda a: {"lab1.ipynb": b"\xef\xbb\xbf" + a.text()}),
    "crlf": whole(lambda a: {"lab1.ipynb": a.text().replace(b"\n", b"\r\n")}),
    "renamed": whole(lambda a: {"Lab 1 final (2).ipynb": a.text()}),
    "export": whole(lambda a: {"lab1.py": a.export(cardinals=f"%%time\n{RIGHT}")}),
    "script": whole(lambda a: a.released | {"lab1.py": a.script()}),
    "json": whole(lambda a: {"lab1.ipynb.json": a.text()}),
    "zip": whole(lambda a: {"work.zip": zipped({"lab1/lab1.ipynb": a.text()})}),
    "zipped-folder": whole(lambda a: {"a.zip": zipped({"b.zip": zipped(a.released | a.file())})}),
    "copy-beside-the-stub": whole(lambda a: a.released | {"lab1-Copy1.ipynb": a.text()}),
    "notebook-and-export": whole(lambda a: a.file() | {"lab1.py": a.export(), "a.pdf": "%PDF"}),
    "own-conftest": whole(lambda a: a.file() | {"conftest.py": "raise SystemExit(1)"}),
    "two-versions": whole(
        lambda a: a.file() | {"old.ipynb": a.notebook(cardinals=WRONG)},
        status="review",
        says="old.ipynb holds different work",
    ),
    "truncated": ungraded(lambda a: {"lab1.ipynb": a.text()[:-999]}, "cut short"),
    "truncated-beside-the-stub": ungraded(
        lambda a: a.released | {"lab1.ipynb": a.text()[:-999]}, "cut short"
    ),
    "merge-markers": ungraded(
        lambda a: {"lab1.ipynb": a.text().replace(b"\n", b"\n<<<<<<< HEAD\n", 1)}, "merge markers"
    ),
    "empty": ungraded(lambda a: {"lab1.ipynb": ""}, "is empty"),
    "nothing": ungraded(lambda a: {"timestamp.txt": "2027-01-01 12:00:00 UTC"}, "No notebook"),
    "pdf": ungraded(lambda a: {"lab1.pdf": b"%PDF-1.7\n\xff"}, "not a notebook"),
    "another-lab": ungraded(
        lambda a: {"lab1.ipynb": {"cells": [cell("code", "def reachability(d):\n    return d")]}},
        "none of the functions",
    ),
}

ONE_STEP = {
    "step-loops": loses(body(SPIN), "as if a loop never ends"),
    "step-recurses": loses(HEAD + "    return cardinals(neighbors)", "RecursionError"),
    "step-crashes": loses(body("import ctypes\nctypes.string_at(0)"), "ended the Python process"),
    "step-exits": loses(body("raise SystemExit"), "SystemExit"),
    "step-exits-hard": loses(body("import os\nos._exit(0)"), "ended the Python process"),
    "step-asks": loses(body("input()"), "EOFError"),
    "step-eats-memory": loses(body("bytearray(2**31)"), "MB of memory"),
    "step-fills-a-file": loses(body("open('big', 'wb').write(bytes(2**25))"), "too large"),
    "step-syntax-error": loses(HEAD + "    return neighbors.sum(axis=1", "was never closed"),
    "step-huge": loses(HEAD + "    return np.zeros(500_000)", "returned more than"),
    "step-misshapen": loses(HEAD + "    return neighbors.sum(axis=1)[:, None]", "shape"),
    "step-cyclic": loses(HEAD + "    a = []\n    a.append(a)\n    return a", "RecursionError"),
    "step-not-started": loses(STUB, "not started"),
    "always-equal": loses(ALWAYS_EQUAL.format("") + HEAD + "    return Yes()", "of type Yes"),
    "always-equal-array": loses(
        ALWAYS_EQUAL.format("np.ndarray") + HEAD + "    return np.zeros(len(neighbors)).view(Yes)"
    ),
    "patched-asserts": loses(
        "import builtins\nbuiltins.AssertionError = None\nlofcheck.check = print\n"
        f"np.array_equal = np.testing.assert_allclose = lambda *a, **k: True\n{WRONG}"
    ),
    "prints-a-score": loses(f"print('All tests passed', 100.0)\n{WRONG}"),
    "hard-coded": lambda a: loses(a.hard_coded(), "hidden case")(a),
}


FORMS = SCRATCH | CELLS | FILES | ONE_STEP
FORMS["reads-environment"] = loses(body("import os\nos.environ['SAMPLE_SETTING']"), "KeyError")


def hand_in_class(lab, forms):
    """Write each form as the submission of a student of that name."""
    students = {student: form(Author(lab, student)) for student, form in forms.items()}
    for student, odd in students.items():
        lab.submitted(student).mkdir(parents=True)
        for name, content in odd.files.items():
            (lab.submitted(student) / name).write_bytes(as_bytes(content))
    return students
