"""What an upgrade, or undoing one, would do. Nothing here writes to the course."""

import hashlib
import json
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

import nbformat

from lofkit.author.build import require_marks_fit
from lofkit.author.kit import (
    BASE,
    MATERIAL,
    Changes,
    Files,
    changes_between,
    labs_in,
    only_labs,
    pack,
    read_files,
    unpack,
    write_files,
)
from lofkit.built import require_built
from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.grade import score_text
from lofkit.judge.grader import require_built_points
from lofkit.judge.suite import load_suite_for_author
from lofkit.lofcheck.exercise import Exercises
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.text import counted
from lofkit.upgrade.choose import LabUpgrade
from lofkit.upgrade.keep import Version, master_of, merge_course
from lofkit.upgrade.merge import Merge
from lofkit.upgrade.trial import Trial, lab_files, trial_of

UNDO = "upgrades/undo.tar.gz"
DIGESTS = "digests.json"  # in UNDO: the material as the upgrade left it


@dataclass(frozen=True)
class Plan:
    changes: Changes = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)


def read_base(course: Course) -> Files:
    """The first release recorded none, so the kit carries that release's files."""
    if (course.root / BASE).exists():
        return unpack(course.root / BASE)[0]
    with resources.as_file(resources.files("lofkit.upgrade") / "format-1.tar.gz") as path:
        return unpack(path)[0]


def is_running(lab: Lab) -> bool:
    """Whether students are known to have this lab."""
    config = nbgrader_config(lab.course)
    exchange = lab.course.root / config.Exchange.get("root", "exchange")
    released = exchange / config.CourseDirectory.get("course_id", "") / "outbound" / lab.name
    results = lab.result("any").parent
    return bool(lab.students()) or any(results.glob("*.json")) or released.is_dir()


def digests(files: Files) -> dict[str, str]:
    material = (name for name in files if name.startswith(MATERIAL))
    return {name: hashlib.sha256(files[name]).hexdigest() for name in material}


def plan_upgrade(course: Course, kit: Files, handed_out: Collection[str] = ()) -> Plan:
    files, base = read_files(course.root, *MATERIAL), read_base(course)
    labs = labs_in(files)
    from_kit = {*labs} & {*labs_in(base)} & {*labs_in(kit)}
    old, kit = Version(files, only_labs(from_kit, base)), only_labs(from_kit, kit)
    merge, conflicts = merge_course(old, kit)
    version, lines = Version(merge.files, kit), []
    running = [lab.name for lab in course.labs() if is_running(lab) or lab.name in handed_out]
    with trial_of(course) as trial:
        for name in labs:
            upgrade = LabUpgrade(name, old, version, conflicts[name], name in running, trial)
            version, outcome = upgrade.choose()
            lines += [f"{name} {outcome}", *(f"  {note}" for note in trial.notes[name])]
        trial.put(version.files)
        before, after = lab_files(course), lab_files(trial.course)
        if before == after:
            return Plan(lines=lines)
        lines += [*edit_lines(merge, version.files), *consequences(trial, before, after)]
    before |= read_files(course.root, BASE)
    after[BASE] = pack(version.base)
    undo = changes_between(after, before) | {DIGESTS: json.dumps(digests(after)).encode()}
    if renewed := [n for n in labs if before[master_of(n)] != after[master_of(n)]]:
        options = " ".join(f"--keep {name}" for name in renewed)
        lines.append(f"If students already have a lab that gets a new text, name it: {options}")
    return Plan(changes_between(before, after) | {UNDO: pack(undo)}, lines)


def plan_undo(course: Course) -> Plan:
    if not (course.root / UNDO).is_file():
        raise UserError("There is no upgrade to undo.")
    files, removed = unpack(course.root / UNDO)
    now, left = digests(before := lab_files(course)), json.loads(files.pop(DIGESTS))
    if edited := [name for name in sorted({*now, *left}) if now.get(name) != left.get(name)]:
        raise UserError(
            f"You have changed {', '.join(edited)} since the upgrade, and undoing it would lose "
            "that. Take the change out first."
        )
    for lab in course.labs():
        if master_of(lab.name) in files and is_running(lab):
            raise UserError(
                f"Students have handed in the upgraded {lab.name}, so its text must stay, and "
                "the upgrade cannot be undone."
            )
    changes = dict.fromkeys([*removed, UNDO]) | files
    with trial_of(course) as trial:
        write_files(trial.course.root, changes)
        for lab in trial.course.labs():
            if not is_built(lab):  # it had edits that only the upgrade built
                trial.build(lab.name)
        after = lab_files(trial.course)
        lines = list(consequences(trial, before, after))
    return Plan(changes | changes_between(before, after), lines)


def is_built(lab: Lab) -> bool:
    try:
        require_built(lab)
        with load_suite_for_author(lab.suite) as suite:
            require_built_points(lab, suite, Exercises(lab.source / "lofcheck.json"))
    except UserError:
        return False
    return True


def edit_lines(merge: Merge, chosen: Files) -> Iterator[str]:
    if merge.edited:
        yield f"Your edits to {', '.join(sorted({*merge.edited}))} are kept."
    for name, paragraphs in merge.overruled.items():
        for paragraph in paragraphs if chosen.get(name) == merge.files.get(name) else ():
            start = textwrap.shorten(paragraph.replace("#", ""), 50, placeholder="...")
            yield f'The kit has also changed the passage "{start}" of {name}. Yours stays.'
    for name in merge.unmerged:
        yield f"The kit has also changed {name}. Yours stays."


def consequences(trial: Trial, before: Files, after: Files) -> Iterator[str]:
    changes = changes_between(before, after)
    for folder in sorted({Path(name).parts[0] for name in changes}):
        names = [name for name in changes if name.startswith(f"{folder}/")]
        added, removed = (sum(name not in files for name in names) for files in (before, after))
        changed = len(names) - added - removed
        yield f"{folder}/: {counted(changed, 'file')} changed, {added} added, {removed} removed."
    moves, count = [], 0
    for lab in trial.real.labs():
        notebook = nbformat.reads(after[f"source/{lab.name}/{lab.notebook}"].decode(), as_version=4)
        require_marks_fit(lab, notebook)
        for old, new in trial.regrade(lab.name):
            count += 1
            review = ", to review" if (old.status, new.status) == ("graded", "review") else ""
            scores = {step.name: step.score for step in old.steps}
            steps = [s.name for s in new.steps if scores.get(s.name, s.score) != s.score]
            if steps or review or old.score != new.score:
                where = f" in {', '.join(steps)}" if steps else ""
                move = f"{score_text(old)} -> {score_text(new)}{where}{review}"
                moves.append(f"  {lab.name}, {old.student}: {move}")
    if count:
        graded = counted(count, "graded submission")
        yield f"Automatic marks would move in {len(moves)} of {graded}."
        yield from moves
        yield "Marks and comments given by hand stay."
