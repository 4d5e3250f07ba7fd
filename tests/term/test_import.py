"""`lofkit import`: every file is accounted for, and no work is lost."""

import json
import time
import zipfile

import pytest

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.platforms import download
from lofkit.platforms.importing import import_download
from lofkit.roster.receipts import load_receipts, receipts_path
from lofkit.settings import Settings


@pytest.fixture
def lab(tmp_path):
    """Importing needs no built course."""
    course = Course(tmp_path / "course", Settings("seed"))
    course.solutions.mkdir(parents=True)
    for name in ("lab1", "lab2"):
        (course.solutions / f"{name}.py").touch()
    return course.lab("lab1")


def zipped(lab, files, day=1):
    path = lab.course.root.parent / "download.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 3, day, 12, 0, 0)), text)
    return path


def take(lab, files, day=1):
    return import_download(lab, zipped(lab, files, day))


def held(lab, folder="submitted"):
    root = lab.course.root / folder
    return {str(p.relative_to(root)): p.read_text() for p in root.rglob("*") if p.is_file()}


def test_canvas(lab):
    account = take(
        lab,
        {
            "samplea_101_5001_lab1.ipynb": "first",
            "samplea_101_5009_lab1-1.ipynb": "second",
            "sämple_b_LATE_102_5002_2027_03_work.ipynb": "b",
            "team_2_103_5003_part-1.py": "c1",
            "team_2_103_5004_part-2.py": "c2",
            "sampled_104_5005_20271234_lab1.zip": "d",
            "samplee_105_text.html": "e",
            "LATE_anon_x7Kq2_5006_lab1-2.ipynb": "f",
            "__MACOSX/._samplea_101_5001_lab1.ipynb": "",
            "notes.txt": "",
        },
    )
    assert held(lab) == {
        "101/lab1/lab1.ipynb": "second",
        "102/lab1/2027_03_work.ipynb": "b",
        "103/lab1/part-1.py": "c1",
        "103/lab1/part-2.py": "c2",
        "104/lab1/20271234_lab1.zip": "d",
        "105/lab1/text.html": "e",
        "x7Kq2/lab1/lab1.ipynb": "f",
    }
    assert "Canvas download of 10 files: 7 from 6 students, 3 skipped" in account
    assert "gives no time: 102, x7Kq2" in account
    for name in ("samplea_101_5001_lab1.ipynb", "notes.txt", "__MACOSX/._samplea"):
        assert f"'{name}" in account
    receipts = load_receipts(lab)
    assert (receipts["102"].name, receipts["103"].name) == ("sämple_b", "team_2")


@pytest.mark.parametrize("wrapper", ["", "LOF-Lab 1-77/"])
@pytest.mark.parametrize(("joint", "end"), [("/", ""), ("_/", "_"), ("_", "")])
def test_moodle(lab, wrapper, joint, end):
    names = {"de Wit, Jr.": 7, "=1+1": 8, "<script>": 9, "..": 10, "样本": 11}
    take(lab, {f"{wrapper}{n}_{i}_assignsubmission_file{joint}a.py": n for n, i in names.items()})
    ids = ["de_wit_jr", "1_1", "script", "student", "样本"]
    assert held(lab) == {f"{id}/lab1/a.py": name for id, name in zip(ids, names, strict=True)}
    receipt = load_receipts(lab)["de_wit_jr"]
    assert (receipt.name, receipt.platform_id) == ("de Wit, Jr.", "7")
    assert receipt.entry == f"de Wit, Jr._7_assignsubmission_file{end}"


def moodle(*people):
    return {f"{name}_{id}_assignsubmission_file/a.py": str(id) for name, id in people}


def test_moodle_students_keep_their_ids_and_namesakes_stay_apart(lab):
    take(lab, moodle(("Sample A", 1), ("Sample B", 2), ("sample b", 3)))
    take(lab, moodle(("Sample A", 4), ("Sample Renamed", 2)), day=2)
    take(lab.course.lab("lab2"), moodle(("Sample B", 21), ("Sample C", 22)))
    assert held(lab) == {
        "sample_a/lab1/a.py": "1",
        "sample_a_4/lab1/a.py": "4",
        "sample_b_2/lab1/a.py": "2",
        "sample_b_3/lab1/a.py": "3",
        "sample_b_21/lab2/a.py": "21",
        "sample_c/lab2/a.py": "22",
    }


@pytest.fixture
def five_hours_west(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        yield
    time.tzset()


def test_blackboard(lab, five_hours_west):
    first, last = (f"Lab_1_s_a_attempt_2027-03-0{day}-21-30-00" for day in (1, 2))
    files = {
        f"{first}_old.ipynb": "first",
        f"{last}_lab1.ipynb": "last",
        f"{last}.txt": "Name: Sample A (s_a)\r\nAssignment: Lab_1\r\n",
        "Lab_1_s_b_attempt_2027-03-01-08-00-00.txt": "Name: Sample B (s_b)\n",
    }
    account = take(lab, files)
    assert held(lab) == {
        "s_a/lab1/lab1.ipynb": "last",
        "s_a/lab1/timestamp.txt": "2027-03-03 02:30:00 UTC",
    }
    assert load_receipts(lab)["s_a"].name == "Sample A"
    assert "attached no file" in account
    assert "this computer's, EST" in account


def test_blackboard_without_receipts(lab):
    take(lab, {f"Lab_1_{u}_attempt_2027-03-01-08-00-00_a.py": u for u in ("s_a", "sb")})
    assert lab.students() == ["s_a", "sb"]


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["a/lab1.ipynb", "b/lab1.ipynb"], "ab"),
        (["class/a/lab1.ipynb", "class/b/lab1.ipynb", "class/marks.xlsx"], "ab"),
        (["lab1/a.ipynb", "lab1/b.ipynb"], "ab"),
        (["a\\lab1.ipynb", "b\\lab1.ipynb"], "ab"),
        (["submitted/a/lab1/lab1.ipynb", "submitted/b/lab2/lab2.ipynb"], "a"),
        (["a/lab1.ipynb", "a/.ipynb_checkpoints/lab1-checkpoint.ipynb"], "a"),
        (["class/a/lab1.ipynb"], "a"),
    ],
)
def test_plain_layouts(lab, names, students):
    take(lab, dict.fromkeys(names, "work"))
    assert held(lab) == {f"{student}/lab1/lab1.ipynb": "work" for student in students}


def test_a_folder_keeps_times_and_follows_no_link(lab, tmp_path):
    for student, stamp in (("a", "2027-03-01 10:00:00 UTC"), ("b", "soon")):
        (tmp_path / "in" / student).mkdir(parents=True)
        (tmp_path / "in" / student / "a.py").write_text("work")
        (tmp_path / "in" / student / "timestamp.txt").write_text(stamp)
    (tmp_path / "in/a/link.py").symlink_to(lab.master)
    account = import_download(lab, tmp_path / "in")
    assert set(held(lab)) == {"a/lab1/a.py", "a/lab1/timestamp.txt", "b/lab1/a.py"}
    assert "5 files: 3 from 2 students, 2 skipped" in account


ATTEMPTS = {
    "Canvas": "sample_101_500{}_lab1.ipynb",
    "Moodle": "Sample_7_assignsubmission_file/lab1.ipynb",
    "Blackboard": "Lab_s_attempt_2027-03-0{}-08-00-00_lab1.ipynb",
    "plain": "s/lab1.ipynb",
}


@pytest.mark.parametrize("name", ATTEMPTS.values(), ids=ATTEMPTS)
def test_importing_again(lab, name):
    def attempt(number, day=None):
        return take(lab, {name.format(number): f"attempt {number}"}, day or number)

    assert "1 new" in attempt(2)
    [student] = lab.students()
    notebook = lab.submitted(student) / "lab1.ipynb"
    notebook.write_text("attempt 2, repaired")
    assert "1 unchanged" in attempt(2, day=9)
    assert "1 older" in attempt(1)
    assert notebook.read_text() == "attempt 2, repaired"
    assert "1 replaced" in attempt(3)
    assert "1 older" in attempt(2, day=9)
    assert "1 replaced" in attempt(4)
    assert notebook.read_text() == "attempt 4"
    earlier = held(lab, f"earlier/{student}/lab1")
    assert (earlier["1/lab1.ipynb"], earlier["2/lab1.ipynb"]) == (
        "attempt 2, repaired",
        "attempt 3",
    )


def test_mailed_work_keeps_its_place_on_the_platform(lab):
    take(lab, {"sample_101_5001_lab1.ipynb": "uploaded"})
    assert "1 replaced" in take(lab, {"101.ipynb": "mailed"})
    assert "1 older" in take(lab, {"sample_101_5001_lab1.ipynb": "uploaded"})
    assert held(lab) == {"101/lab1/lab1.ipynb": "mailed"}
    assert load_receipts(lab)["101"].platform == "Canvas"


def test_odd_names_are_listed_and_stay_in_the_folder(lab, tmp_path):
    odd = ["../out.py", f"{tmp_path}/out.py", "s_1_2_../out.py", "s_1_3_timestamp.txt"]
    odd += ["s_1_4_" + "x" * 300, "s_1_5_a.py/b.py", "\x1b[2J.txt"]
    account = take(lab, dict.fromkeys([*odd, "s_1_6_a.py"], "work"))
    assert held(lab) == {"1/lab1/a.py": "work"}
    assert not list(tmp_path.rglob("out.py"))
    assert all(repr(name) in account for name in odd)


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 1), ("MAX_UNPACKED_GB", 7e-9)])
def test_limits(lab, monkeypatch, limit, value):
    monkeypatch.setattr(download, limit, value)
    with pytest.raises(UserError, match="past the limit"):
        take(lab, {"a.py": "work", "b.py": "work"})
    assert held(lab) == {}


def test_a_damaged_zip_changes_nothing(lab):
    take(lab, {"a.py": "old"})
    path = zipped(lab, {"a.py": "new", "b.py": "intact"}, day=2)
    path.write_bytes(path.read_bytes().replace(b"intact", b"broken"))
    with pytest.raises(UserError, match="damaged"):
        import_download(lab, path)
    assert held(lab) == {"a/lab1/lab1.py": "old"}
    assert not list(lab.course.root.glob(".import*"))


def test_refusals(lab):
    for path, message in [
        (lab.master, "not a zip"),
        (lab.course.root / "absent.zip", "There is no"),
        (lab.course.root, "the course itself"),
    ]:
        with pytest.raises(UserError, match=message):
            import_download(lab, path)
    for files, message in [
        ({}, "no student's work"),
        ({"lab1.ipynb": "", "lofcheck.py": ""}, "one student's"),
        ({"a_1_3_lab2.ipynb": "", "b_2_4_lab2-1.ipynb": ""}, "named lab2"),
    ]:
        with pytest.raises(UserError, match=message):
            take(lab, files)
    with lab.course.lock(), pytest.raises(UserError, match="Another run"):
        take(lab, {"a.py": ""})
    assert held(lab) == {}


@pytest.mark.parametrize(("data", "message"), [({"format": 3}, "newer lofkit"), ([], "damaged")])
def test_unreadable_receipts_stop_the_import(lab, data, message):
    take(lab, {"a.py": "old"})
    receipts_path(lab).write_text(json.dumps(data))
    with pytest.raises(UserError, match=message):
        take(lab, {"a.py": "new"}, day=2)
    assert held(lab) == {"a/lab1/lab1.py": "old"}


def test_one_mailed_notebook(lab, tmp_path):
    (tmp_path / "s7.ipynb").write_text("{}")
    assert "1 new: s7" in import_download(lab, tmp_path / "s7.ipynb")
    assert [path.name for path in lab.submitted("s7").iterdir()] == ["lab1.ipynb"]
