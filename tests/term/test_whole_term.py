"""An instructor's term, from the platform's download back to its grade sheet."""

import csv
import io
import zipfile

import pytest
from click.testing import CliRunner

from lofkit.author.filled import notebook_with
from lofkit.cli import main
from lofkit.read.work import load_template
from lofkit.record.database import open_gradebook
from lofkit.suites.extras.samples import personal_answers
from lofkit.term.grades import read_maxima

STRICT = "def neighborhoods(distances, radii):\n    return distances < radii[:, None]"
CANVAS = {
    "ids": ["101", "102"],
    "entries": ["dewitjr_101_5001_lab1.ipynb", "sampleb_102_500{}_lab1.ipynb"],
    "sheet": "\ufeffStudent,ID,Section,Lab 1 (71)\r\n    Points Possible,,,10.00\r\n"
    '"de Wit, Jr.",101,A,{}\r\nSample B,102,A,{}\r\nSample C,103,A,\r\n',
}
MOODLE = {
    "ids": ["de_wit_jr", "sample_b"],
    "entries": [
        "de Wit, Jr._7_assignsubmission_file/lab1.ipynb",
        "Sample B_8_assignsubmission_file/Copy of lab1.ipynb",
    ],
    "sheet": "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"
    'Participant 7,"de Wit, Jr.",{},10.00,-\nParticipant 8,Sample B,{},10.00,-\n'
    "Participant 9,Sample C,,10.00,-\n",
}
# The mended suite forgives flagging a point that lies on the threshold.
AT_MOST = "def flag_outliers(ards, threshold):\n    return ards <= threshold"
MEND = ("student.check(flag_outliers, group)", 'student.check(flag_outliers, "ordinary")')


def lofkit(*arguments, code=0):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


def marks():
    rows = csv.DictReader(io.StringIO(lofkit("export", "lab1").stdout))
    return {row["student"]: row for row in rows}


@pytest.mark.parametrize("platform", [CANVAS, MOODLE], ids=["Canvas", "Moodle"])
def test_a_term(lab, platform, monkeypatch):
    monkeypatch.chdir(lab.course.root)
    first, second = platform["ids"]
    template = load_template(lab.release)
    questions = template.questions
    sheet = lab.course.root / "sheet.csv"
    sheet.write_bytes(platform["sheet"].format("", "").encode())

    def download(attempt, **answers):
        works = [personal_answers(lab, student) for student in (first, second)]
        works = [works[0] | {"flag_outliers": AT_MOST}, works[1] | answers]
        with zipfile.ZipFile(f"{attempt}.zip", "w") as archive:
            for entry, work in zip(platform["entries"], works, strict=True):
                archive.writestr(entry.format(attempt), notebook_with(lab, work))
        return lofkit("import", "lab1", f"{attempt}.zip").stdout

    assert "2 new" in download(2, neighborhoods=STRICT)
    assert "2 run now" in lofkit("grade", "lab1").stdout
    before = marks()
    assert float(before[first]["flag_outliers"]) < float(before[second]["flag_outliers"])
    assert before[second]["mistakes"].startswith("neighborhoods:")
    assert "unmarked" in lofkit("export", "lab1", "--into", "sheet.csv", code=1).stderr

    with open_gradebook(lab.course) as book:
        for student in (first, second):
            for question in questions:
                grade = book.find_grade(question, "lab1", "lab1", student)
                grade.manual_score, grade.needs_manual_grade = 1, False
        book.find_comment(questions[0], "lab1", "lab1", second).manual_comment = "Say why <here>."
        book.db.commit()

    assert f"1 replaced: {second}" in download(3, **{questions[0]: "A second thought."})
    assert marks()[second]["status"] == "ungraded"
    assert "1 run now, 1 unchanged" in lofkit("grade", "lab1").stdout
    assert "1 older" in lofkit("import", "lab1", "2.zip").stdout

    lab.suite.write_text(lab.suite.read_text().replace(*MEND))
    moved = lofkit("grade", "lab1").stdout.partition("Marks that moved:")[2]
    assert first in moved
    assert second not in moved

    lofkit("feedback", "lab1")
    with zipfile.ZipFile("feedback/lab1.zip") as archive:
        pages = {name.split("/")[0]: archive.read(name).decode() for name in archive.namelist()}
    names = [entry.format(3).split("/")[0] for entry in platform["entries"]]
    assert sorted(pages) == sorted(names)
    assert "Say why &lt;here&gt;." in pages[names[1]]

    maximum = float(before[first]["max_score"])
    lost = sum(points - 1 for name, points in read_maxima(template).items() if name in questions)
    scores = [maximum - lost] * 2
    assert [float(row["score"]) for row in marks().values()] == scores
    done = lofkit("export", "lab1", "--into", "sheet.csv", "-o", "filled.csv")
    wanted = platform["sheet"].format(*(f"{10 * score / maximum:.2f}" for score in scores)).encode()
    assert sheet.with_name("filled.csv").read_bytes() == wanted
    assert f"until you give it again (1 student): {second}" in done.stderr
