"""A course's personal data, its prose, and builds that go wrong."""

import json
import re
import shutil
from pathlib import Path

import pytest

from lofkit.author import build as building
from lofkit.author.build import build
from lofkit.author.init import use_confinement
from lofkit.author.leaks import leaks
from lofkit.author.master import read_master
from lofkit.author.personal_data import course_key, data_file, personal_data
from lofkit.author.prose import contradictions, filled_in
from lofkit.author.standalone import standalone_path, write_standalone
from lofkit.built import require_built
from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.judge.suite import load_suite
from lofkit.lofcheck.exercise import Exercises
from lofkit.lofcheck.personal import OneOf, Personal, Shifted, Shuffled, data_for, pick_variant
from lofkit.run.support import best_confinement
from lofkit.suites.extras.samples import personal_answers
from lofkit.suites.lab3.break_columns import break_columns

ROOT = Path(__file__).parents[2]


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count
    path.write_text(text)


def data_of(lab, student="ann"):
    return Exercises(lab.release / "lofcheck.json").personal["by_hand"].data(student).tolist()


def prose_of(lab):
    cells = json.loads((lab.release / lab.notebook).read_bytes())["cells"]
    return " ".join(" ".join("".join(cell["source"]) for cell in cells).split())


def by_hand_score(result):
    return next(step.score for step in result.steps if step.name == "by_hand")


def test_what_an_id_picks_never_changes():
    """A released lofcheck.py holds its own copy of this rule."""
    choices = {"a": Shuffled(list("abcdef")), "b": [Shifted(OneOf(range(999)), OneOf(range(99)))]}
    assert Personal(choices, key="key").data("Ann") == {
        "a": ["e", "d", "a", "f", "b", "c"],
        "b": [833],
    }
    assert pick_variant(range(400), "Ann") == 145


def test_my_data_says_what_to_do_with_the_placeholder(built_course, capsys):
    personal = Exercises(built_course.lab("lab1").release / "lofcheck.json").personal
    assert data_for(personal, "by_hand", "your id") is None
    assert "Put your student id in place of" in capsys.readouterr().out
    assert data_for(personal, "by_hand", 4711).shape == (5, 2)
    assert not capsys.readouterr().out


def test_the_key_comes_from_the_seed_and_no_file_holds_the_seed(built_course):
    lab, seed = built_course.lab("lab1"), built_course.settings.seed
    key = Exercises(lab.release / "lofcheck.json").personal["by_hand"].key
    assert key == course_key(seed) != course_key(seed + "x")
    assert not any(seed.encode() in path.read_bytes() for path in lab.release.iterdir())


def test_a_new_seed_or_recipe_voids_no_work(course, lab, hand_in):
    before, said = data_of(lab), []
    hand_in(lab, "ann")
    hand_in(lab, "copier", by_hand=read_master(lab.master).marked("step")["by_hand"].source)
    edit(course.root / "lofkit.toml", r'seed = "\w+"', 'seed = "another"')
    edit(course.suites / "lab1/by_hand.py", "side=10", "side=12")
    shutil.rmtree(lab.source)
    shutil.rmtree(lab.release)
    lab = Course.open(course.root).lab("lab1")
    build(lab, say=said.append)
    assert data_of(lab) == before
    assert "by_hand stays as it was first built" in said[0]
    results = grade(lab).results
    assert (by_hand_score(results["ann"]), by_hand_score(results["copier"])) == (4, 0)
    with pytest.raises(UserError, match="would void their answers"):
        build(lab, new_data=True)


def test_new_data_can_be_asked_for_before_any_work_is_in(course, lab):
    before = [data_of(lab, student) for student in "abc"]
    edit(course.root / "lofkit.toml", r'seed = "\w+"', 'seed = "another"')
    build(Course.open(course.root).lab("lab1"), gradebook=False, new_data=True)
    assert [data_of(lab, student) for student in "abc"] != before


def test_a_format_1_lab_keeps_its_data_under_the_new_suite(tmp_path, hand_in, built_course):
    shutil.unpack_archive(ROOT / "tests/stored/format-1.zip", tmp_path)
    lab = use_confinement(Course.open(tmp_path / "course"), best_confinement()).lab("lab1")
    before, answer = data_of(lab), personal_answers(lab, "ann")
    for folder in ("solutions", "suites", "submitted"):
        shutil.rmtree(lab.course.root / folder)
    for folder in ("solutions", "suites"):
        shutil.copytree(built_course.root / folder, lab.course.root / folder)
    build(lab)
    hand_in(lab, "ann", **answer)
    assert data_of(lab) == before
    assert by_hand_score(grade(lab).results["ann"]) == 4


def test_damaged_personal_data_comes_back_from_what_was_built(lab):
    before = data_file(lab).read_text()
    data_file(lab).write_text(before[:100])
    build(lab, gradebook=False)
    assert data_file(lab).read_text() == before


def test_totals_rubrics_and_limits_follow_their_source(course, lab):
    assert "give 32 points, and the written answers give 8." in prose_of(lab)
    edit(lab.suite, r"@densities.worth\(ordinary=2", "@densities.worth(ordinary=2.5")
    edit(lab.master, r"`argument` \(1\)", "`argument` (3)")
    edit(course.root / "lofkit.toml", "# call_cpu_seconds = 3", "call_cpu_seconds = 7")
    build(Course.open(course.root).lab("lab1"), gradebook=False)
    assert "give 32.5 points, and the written answers give 10." in prose_of(lab)
    assert "the argument (3). In all, 6 points." in prose_of(lab)
    assert "may take 7 seconds" in prose_of(lab)


def test_prose_that_was_typed_against_the_suite_is_found(lab):
    def found():
        with load_suite(lab.suite) as suite:
            master = filled_in(read_master(lab.master), suite, lab.course.settings.limits)
            return list(contradictions(master, suite))

    assert found() == []
    edit(lab.master, r"\{\{ points.automatic \}\}", "30")
    edit(lab.master, r"Question 1\.", "Question 1 (5 points).")
    edit(lab.master, "the Manhattan distance", "the Euclidean distance")
    total, question, metric = found()
    assert '"automatic checks give 30", but it is 32' in total
    assert question == "why_ties is worth 4, and its prompt says 5 points."
    assert '"Euclidean"' in metric


@pytest.mark.parametrize("stage", ["generate", "rescore"])
def test_a_build_that_is_cut_short_is_noticed_and_repaired(lab, monkeypatch, stage):
    def stop(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    real = getattr(building, stage)
    edit(lab.suite, r"@densities.worth\(ordinary=2", "@densities.worth(ordinary=9")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(building, stage, stop)
        build(lab)
    with pytest.raises(UserError, match="Run `lofkit build lab1`"):
        require_built(lab)
    build(lab)
    require_built(lab)
    assert "give 39 points" in prose_of(lab)


def test_a_course_builds_under_any_folder_name_and_keeps_the_lecturers_files(copy_course, tmp_path):
    lab = copy_course(tmp_path / "Why LOF? [2027] 100%").lab("lab1")
    (lab.source / "slides.txt").write_text("mine")
    shutil.rmtree(lab.release)
    build(lab)
    require_built(lab)
    assert (lab.release / "slides.txt").read_text() == "mine"
    assert [path.name for path in tmp_path.iterdir()] == [lab.course.root.name]


def test_only_a_step_that_was_released_without_personal_data_takes_answers_without_an_id(lab):
    steps = {"break_columns": break_columns}
    assert personal_data(lab, steps, {"break_columns": None})["break_columns"].optional
    assert not personal_data(lab, steps, {})["break_columns"].optional


def test_a_leak_is_found_among_the_files_that_a_standalone_notebook_carries(lab):
    secrets = [("the secret", "nobody may read this")]
    assert list(leaks([standalone_path(lab)], secrets)) == []
    (lab.release / "notes.txt").write_text("Psst: nobody may\nread this.")
    found = list(leaks([write_standalone(lab)], secrets))
    assert found == ["standalone/lab1.ipynb gives away the secret."]
