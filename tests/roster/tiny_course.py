"""A course of five tiny labs, in which each piece of work earns the number that it names."""

import csv
import io
import re
import zipfile

from click.testing import CliRunner

from lofkit.author.build import build
from lofkit.author.filled import notebook_with
from lofkit.cli import main
from lofkit.course import Course
from lofkit.lofcheck.feedback import Feedback
from lofkit.nbgrader_settings import write_nbgrader_config
from lofkit.read.gather import digest
from lofkit.read.work import Cell
from lofkit.record.database import open_gradebook
from lofkit.record.fingerprint import Fingerprints
from lofkit.record.result import GroupMark, Result, StepMark, load_result
from lofkit.record.store import open_store
from lofkit.run.support import best_confinement
from lofkit.settings import settings_text

LABS = [f"lab{number}" for number in range(1, 6)]
MAXIMUM = 70  # 63 for the code, and 7 for the question
DUE = "2027-03-01 17:00:00 UTC"
MASTER = '''\
# %% [markdown]
# # A tiny lab

# %%
import lofcheck


# %% step="bit"
def bit(place):
    """Return 1."""
    ### BEGIN SOLUTION
    return (63 >> place) & 1
    ### END SOLUTION


# %% [markdown] hints="bit"
# 1. One.
# 2. Two.
# 3. Three.

# %% [markdown]
# Why?

# %% [markdown] question="why" points=7
# Because.
'''
SUITE = """\
from lofkit.steps import Case, Group, Numbers, step


@step({f"bit{i}": Group([i], lambda rng, i=i: [i]) for i in range(6)})
def bit(place):
    return Case((place,), Numbers(1))


@bit.worth(**{f"bit{i}": 2**i for i in range(6)})
def test_bit(student, group):
    student.check(bit, group)
"""


def make_course(root, labs=LABS):
    for folder in ("solutions", "suites", "exchange"):
        (root / folder).mkdir(parents=True)
    (root / "suites/__init__.py").touch()
    for name in labs:
        (root / f"solutions/{name}.py").write_text(MASTER)
        (root / f"suites/test_{name}.py").write_text(SUITE)
    settings = settings_text("seed").replace('= "kernel"', f'= "{best_confinement()}"')
    (root / "lofkit.toml").write_text(settings + "percent_per_day = 10\n")
    write_nbgrader_config(root)
    course = Course.open(root)
    for lab in course.labs():
        build(lab)
    with open_gradebook(course) as book:
        for name in labs:
            book.update_or_create_assignment(name, duedate=DUE)
    return course


def work(lab, points, why=""):
    """A notebook whose code earns `points`. Without `why`, there is nothing to mark by hand."""
    answers = {"bit": f"def bit(place):\n    return ({points} >> place) & 1", "why": why}
    return notebook_with(lab, answers)


def grade_quickly(lab, notes=()):
    """Store results as the grader does, without the seconds that its judges take to start.

    Those named in `notes` go to review, and work that names no number is ungraded.
    """
    fingerprints = Fingerprints(lab)
    stored = {s: result for s in lab.students() if (result := load_result(lab.result(s)))}
    results = []
    for student in lab.students():
        folder = lab.submitted(student)
        text = "".join(path.read_text() for path in folder.glob("*.ipynb"))
        steps, cells, reasons = [], [], ["Not a notebook."]
        if found := re.search(r"\((\d+) >> place", text):
            bits = [GroupMark(f"bit{i}", 2**i, bool(int(found[1]) >> i & 1)) for i in range(6)]
            steps = [StepMark("bit", bits, Feedback("passed", "bit"))]
            cells = [Cell("markdown", why, "why") for why in re.findall(r"Because \w+", text)]
            reasons = [notes[student]] if student in notes else []
        results.append(
            fingerprints.sign(Result(student, digest(folder), "", steps, reasons, cells))
        )
    with open_store(lab, stored) as store:
        store.save(results)
        return store.recorder.open_reasons


def lofkit(*arguments, code=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


def rows(text, key="student"):
    found = list(csv.DictReader(io.StringIO(text)))
    assert len({row[key] for row in found}) == len(found)
    return {row[key]: row for row in found}


def scores(name="lab1"):
    """By student: the score, or the status of those without one."""
    table = rows(lofkit("export", name).stdout)
    return {id: float(row["score"]) if row["score"] else row["status"] for id, row in table.items()}


def write_csv(path, table):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(table)
    return path


def write_zip(lab, files, day=1):
    """`files` gives each name's points, or its text."""
    path = lab.course.root.parent / "download.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            text = content if isinstance(content, str) else work(lab, content)
            archive.writestr(zipfile.ZipInfo(name, (2027, 3, day, 12, 0, 0)), text)
    return path


def take(lab, files, sheet=None, day=1):
    """Import and grade. Returns what the import said."""
    options = ["--sheet", sheet] if sheet else []
    said = lofkit("import", lab.name, write_zip(lab, files, day), *options).stdout
    grade_quickly(lab)
    return said


def load_roster(course, text, *options, code=0):
    path = course.root.parent / "roster.csv"
    path.write_text(text, encoding="utf-8")
    return lofkit("roster", path, *options, code=code).output


def on_moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/work.ipynb"


def participant(number, name, email="", group="", status="Submitted for grading", time="-"):
    return [f"Participant {number}", name, email, status, group, "", "70.00", "Yes", time, "-"]


def worksheet(course, participants):
    header = ["Identifier", "Full name", "Email address", "Status", "Group", "Grade"]
    header += ["Maximum Grade", "Grade can be changed"]
    header += ["Last modified (submission)", "Last modified (grade)"]
    table = [header, *participants]
    if not any(row[4] for row in participants):
        table = [row[:4] + row[5:] for row in table]
    return write_csv(course.root.parent / "worksheet.csv", table)


def filled(sheet, *lab, key="Identifier", column="Grade"):
    table = rows(lofkit("export", *lab, "--into", sheet).stdout, key)
    return {id.removeprefix("Participant "): row[column] for id, row in table.items()}
