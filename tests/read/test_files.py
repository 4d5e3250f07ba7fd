"""From a folder of whatever was handed in to one piece of work, or to the reason for none."""

import gzip
import os
import random
import subprocess
import sys

import nbformat
import pytest
from nbconvert import PythonExporter

from lofkit.read.gather import digest
from lofkit.read.submission import read_submission
from lofkit.read.work import Unreadable
from lofkit.settings import Limits

from .damage import damage_bytes, damaged, splice
from .tiny_lab import (
    ANSWERS,
    DOUBLE,
    FILES,
    RELEASED,
    SQUARE,
    STUB,
    TEMPLATE,
    as_bytes,
    cell,
    is_solved,
    percent,
    solved,
    stripped,
    tarred,
    written,
    zipped,
)

GOOD = as_bytes(solved())
SCRIPT = percent(solved())
LAB2 = {"cells": [cell("code", "def cube(x): ...\ndef halve(x): ...")]}


@pytest.fixture
def read(tmp_path):
    def hand_in(files, **limits):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(as_bytes(content))
        return read_submission(tmp_path, TEMPLATE, Limits(**limits))

    return hand_in


def export(notebook):
    return PythonExporter().from_notebook_node(nbformat.from_dict(notebook))[0]


def version_3(notebook):
    return nbformat.writes(nbformat.from_dict(notebook), version=3)


WHOLE = {
    "bom and crlf": {"lab1.ipynb": b"\xef\xbb\xbf" + GOOD.replace(b"\n", b"\r\n")},
    "utf-16": {"lab1.ipynb": GOOD.decode().encode("utf-16")},
    "renamed": {"My Lab (1).IPYNB": GOOD},
    "json": {"lab1.ipynb.json": GOOD},
    "text": {"lab1.txt": GOOD},
    "notebook named as a script": {"lab1.py": GOOD},
    "script named as a notebook": {"lab1.ipynb": SCRIPT},
    "version 3": {"lab1.ipynb": version_3(solved())},
    "whole folder": FILES | {"lab1.ipynb": GOOD},
    "whole folder, worked in the script": FILES | {"lab1.py": SCRIPT},
    "whole folder, worked in a copy": FILES | {"lab1-Copy1.ipynb": GOOD},
    "export": {"lab1.py": export(solved(double=f"%%time\n{DOUBLE}"))},
    "notebook and its export": {"lab1.ipynb": GOOD, "lab1.py": export(solved())},
    "notebook and its pdf": {"lab1.ipynb": GOOD, "lab1.pdf": b"%PDF-1.4", "data.json": "[1]"},
    "notebook and another lab": {"lab1.ipynb": GOOD, "lab2.ipynb": LAB2},
    "nested zips": {"a.zip": zipped({"b.ZIP": zipped({"../x\\lab1.ipynb": GOOD})})},
    "tar": {"lab1.tar": tarred({"./lab1/lab1.ipynb": GOOD}, "")},
    "tar.gz": {"lab1.tar.gz": tarred({"lab1/lab1.ipynb": GOOD, "lab1/._lab1.ipynb": b"\0"})},
    "tar.bz2, as Canvas names it again": {"lab1.tar-1.bz2": tarred({"lab1.ipynb": GOOD}, "bz2")},
    "txz in a zip": {"a.zip": zipped({"b.txz": tarred({"lab1.ipynb": GOOD}, "xz")})},
    "gzip": {"lab1.ipynb.gz": gzip.compress(GOOD)},
    "notebook and packed data": {"lab1.ipynb": GOOD, "points.csv.gz": gzip.compress(b"1")},
    "clutter": {
        "work/lab1.ipynb": GOOD,
        "work/.ipynb_checkpoints/lab1-checkpoint.ipynb": solved(double="double = abs"),
        "__MACOSX/lab1.ipynb": b"\0\5",
    },
    "code in one file, prose in another": {
        "mine.py": f"{DOUBLE}\n{SQUARE}",
        "lab1.ipynb": solved(double=STUB.format("double"), square=STUB.format("square")),
    },
}


@pytest.mark.parametrize("kind", WHOLE)
def test_all_the_work_is_found(read, kind):
    work = read(WHOLE[kind])
    assert is_solved(work)
    assert (written(work), work.notes) == (ANSWERS, [])


CUT = GOOD[:-200]
UNREADABLE = {
    "nothing": ({"timestamp.txt": "2027"}, "No notebook"),
    "empty": ({"lab1.ipynb": ""}, "lab1.ipynb is empty"),
    "empty script": ({"lab1.py": ""}, "lab1.py is empty"),
    "truncated": ({"lab1.ipynb": CUT}, "cut short"),
    "truncated beside stubs": (FILES | {"lab1.ipynb": CUT}, "cut short.*as it was released"),
    "pdf beside stubs": (FILES | {"mine.pdf": b"%PDF"}, "mine.pdf is not a notebook"),
    "renamed pdf": ({"lab1.ipynb": b"%PDF-1.7"}, "is a PDF"),
    "merge": ({"lab1.ipynb": GOOD.replace(b"\n", b"\n<<<<<<< HEAD\n", 1)}, "merge markers"),
    "merge in a cell": ({"lab1.ipynb": solved("<<<<<<< local\n=======")}, "merge markers"),
    "merge in a script": ({"lab1.py": f"<<<<<<< HEAD\n{SCRIPT}"}, "merge markers"),
    "another lab": ({"lab1.ipynb": LAB2}, "looks like lab2"),
    "no step": ({"lab1.ipynb": {"cells": [cell("code", "1")]}}, "none of the functions"),
    "no cells": ({"lab1.ipynb": "[1, 2]"}, "has no cells"),
    "deep json": ({"lab1.ipynb": "[" * 100_000}, "not valid JSON"),
    "cut zip": ({"a.zip": zipped({"lab1.ipynb": GOOD})[:-30]}, "a.zip cannot be opened"),
    "deep zips": (
        {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})})},
        "nested",
    ),
    "zip that swells": ({"a.zip": zipped({"lab1.ipynb": b" " * 2**22})}, "submission_mb"),
    "tar that swells": ({"a.tgz": tarred({"a.bin": bytes(2**22)})}, "submission_mb"),
    "cut tar": ({"a.tgz": tarred({"lab1.ipynb": GOOD})[:-30]}, "a.tgz cannot be opened"),
    "rar": ({"a.rar": b"Rar!"}, "not a notebook, a Python file, a zip or a tar"),
    "crowded zip": ({"a.zip": zipped({f"{n}.py": "" for n in range(2001)})}, "2000 files"),
}


@pytest.mark.parametrize("kind", UNREADABLE)
def test_the_reason_is_given(read, kind):
    files, reason = UNREADABLE[kind]
    with pytest.raises(Unreadable, match=reason):
        read(files, submission_mb=2)


@pytest.mark.parametrize("files", [FILES, {"lab1.py": FILES["lab1.py"]}, {"x.ipynb": RELEASED}])
def test_untouched_work_is_readable(read, files):
    work = read(files)
    assert (work.started, work.notes, work.cells) == (set(), [], [])


@pytest.mark.parametrize("rival", [solved(double="double = abs"), solved(why="No idea."), CUT])
def test_a_rival_is_worth_a_look(read, rival):
    work = read({"lab1.ipynb": GOOD, "final.ipynb": rival})
    assert is_solved(work)
    assert ["final.ipynb" in note for note in work.notes] == [True]


def test_an_earlier_copy_is_no_rival(read):
    work = read({"lab1.ipynb": solved(square=STUB.format("square")), "final.ipynb": GOOD})
    assert is_solved(work)
    assert work.notes == []


def test_commented_out_code_in_a_script_does_not_count(read):
    assert read({"mine.py": f"{DOUBLE}\n\n# def square(x):\n#     return x\n"}).started == {
        "double"
    }


@pytest.mark.parametrize("line", ["from mine import *", "from mine import square", "%run mine.py"])
def test_own_modules_come_along(read, line):
    work = read(FILES | {"lab1.ipynb": solved(square=line), "mine.py": SQUARE, "points.csv": "9"})
    assert (work.started, work.notes) == ({"double", "square"}, [])
    assert (work.files["mine.py"], work.files["points.csv"]) == (SQUARE.encode(), b"x\n1\n")
    assert "lofcheck.py" not in work.files
    assert any(SQUARE in each.source for each in work.cells)


@pytest.mark.parametrize(
    ("code", "handed_in", "place"),
    [
        ("from utils.dist import f", "utils/dist.py", "utils/dist.py"),
        ("from utils import dist", "dist.py", "utils/dist.py"),
        ("import dist", "deep/er/dist.py", "dist.py"),
        ("import abstände", "absta\u0308nde.py", "abstände.py"),
        ("import helpers", "helpers-1.py", "helpers.py"),
        ("import helpers", "Helpers (2).py", "helpers.py"),
        ("import test", "test.py", "test.py"),
        ("open('data/Mine.CSV')", "mine.csv", "data/Mine.CSV"),
        ("open('../data/mine.npy')", "data/mine.npy", "../data/mine.npy"),
        ("glob('*.tsv')", "a.tsv", "a.tsv"),
        ("open('data/points.csv')", "unused.txt", "data/points.csv"),
    ],
)
def test_files_lie_where_the_code_looks(read, code, handed_in, place):
    assert place in read({"lab1.ipynb": solved(code), handed_in: "x = 1"}).files


def test_a_picture_file_goes_with_its_answer_or_is_missed(read):
    notebook = solved(why="![my work](pics/My%20scan.png)")
    assert "cannot be shown" in read({"lab1.ipynb": notebook}).notes[0]
    work = read({"my scan.png": "hello"})
    assert (written(work)["why"], work.notes) == ("![my work](data:image/png;base64,aGVsbG8=)", [])


def test_files_stay_inside_and_hide_nothing(read):
    code = "open('/tmp/a.csv'), open('../../a.csv'), open('big.csv')"
    files = {"a.csv": "1", "random.py": "1", "big.csv": bytes(2**20), "photo.png": "1"}
    work = read({"lab1.ipynb": solved(code), **files}, scratch_mb=1)
    assert set(work.files) == {"a.csv", "points.csv"}


def test_links_and_special_files_are_never_opened(read, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("classmate")
    (outside / "lab1.ipynb").write_bytes(GOOD)
    (tmp_path / "lab1.ipynb").symlink_to(outside / "lab1.ipynb")
    (tmp_path / "more").symlink_to(outside)
    os.mkfifo(tmp_path / "pipe.py")
    before = digest(tmp_path)
    with pytest.raises(Unreadable, match="link or a special file"):
        read({})
    (outside / "lab1.ipynb").write_bytes(b"")
    assert digest(tmp_path) == before


def test_the_digest_follows_names_and_contents_but_not_the_timestamp(read, tmp_path):
    read({"lab1.ipynb": GOOD})
    first = digest(tmp_path)
    read({"timestamp.txt": "2027-01-01"})
    assert digest(tmp_path) == first
    read({"lab1.ipynb": GOOD.replace(b"2 * x", b"3 * x")})
    second = digest(tmp_path)
    (tmp_path / "lab1.ipynb").rename(tmp_path / os.fsdecode(b"\xff.ipynb"))
    assert len({first, second, digest(tmp_path), digest(tmp_path / "absent")}) == 4


def test_an_ordinary_submission_needs_no_slow_import(read, tmp_path):
    read(FILES | {"lab1.ipynb": GOOD})
    program = f"""
import sys
from pathlib import Path
from lofkit.read.submission import Limits, Template, read_submission
read_submission(Path({str(tmp_path)!r}), {TEMPLATE!r}, Limits())
print(sys.modules.keys() & {{"IPython", "jupytext", "nbformat"}})
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize("seed", range(4))
def test_random_damage_is_read_or_refused(read, tmp_path, seed):
    chance, outcomes = random.Random(seed), set()
    for _ in range(150):
        notebook = damaged(chance.choice((solved(), stripped(solved()))), chance)
        archive = damage_bytes(zipped({"lab1.ipynb": notebook}), chance)
        script = splice(splice(SCRIPT, chance), chance).encode(errors="replace")
        name, content = chance.choice(
            [("lab1.ipynb", notebook)] * 4 + [("a.zip", archive), ("lab1.py", script)]
        )
        try:
            work = read({name: content})
            places = [each.place for each in work.cells if not each.added]
            assert len(places) == len(set(places))
            assert {each.place for each in work.cells} <= {c["id"] for c in RELEASED["cells"]}
            assert work.syntax_errors.keys() <= work.started
            outcomes.add("read")
        except Unreadable:
            outcomes.add("refused")
        (tmp_path / name).unlink()
    assert outcomes == {"read", "refused"}
