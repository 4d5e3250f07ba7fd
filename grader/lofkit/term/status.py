"""`lofkit status`: where each lab stands, and what to do next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.record.database import late_plugin, open_gradebook
from lofkit.roster.classlist import ClassList
from lofkit.term.grades import LabGrades, StudentGrade
from lofkit.term.returned import EXCHANGE, FEEDBACK, SHEET, not_returned
from lofkit.text import counted, some
from lofkit.timestamps import read_secret

Grades = list[StudentGrade]


def status(course: Course, chosen: Lab | None = None) -> str:
    """For one lab, it names everybody and gives the reasons."""
    config, lines = nbgrader_config(course), []
    with open_gradebook(course, config) as gradebook:
        people, plugin = ClassList(course), late_plugin(config)
        for lab in [chosen] if chosen else course.labs():
            try:
                grades = LabGrades(lab, people, gradebook, plugin).of_class()
            except UserError as error:
                lines.append(f"{lab.name}: {error}")
            else:
                lines += lab_status(lab, people, grades, in_full=bool(chosen))
        size = counted(len(people.students([])), "student")
    top = f"{size} on the roster." if people.roster.students else f"{size}, and no roster."
    # A name or a reason may quote a student's file, which must not steer the terminal.
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n".join([top, *lines]))


def lab_status(lab: Lab, people: ClassList, grades: Grades, in_full: bool) -> Iterator[str]:
    handed_in = [grade for grade in grades if grade.status != "missing"]
    if not handed_in:
        yield f"{lab.name}: nothing handed in."
        yield f"  Next: lofkit import {lab.name} ZIP"
        return
    yield f"{lab.name}: {len(handed_in)} of {len(grades)} handed in."
    ungraded = [grade for grade in handed_in if grade.status == "ungraded"]
    to_grade = [g for g in ungraded if g.submission and (not g.result or g.result.fault)]
    stuck = [g for g in ungraded if not g.submission or (g.result and not g.result.fault)]
    to_review = [grade for grade in handed_in if grade.status == "review"]
    to_mark = [grade for grade in handed_in if grade.unmarked or grade.outdated]
    returns = return_steps(lab, [grade for grade in handed_in if grade.result])
    to_return = list({grade.id: grade for own, _ in returns for grade in own}.values())
    for title, own, with_reasons in (
        ("missing", [grade for grade in grades if grade.status == "missing"], False),
        ("to grade", to_grade, in_full),
        ("without a score", stuck, in_full),
        ("to review", to_review, in_full),
        ("to mark", to_mark, False),
        ("to return", to_return, False),
    ):
        if own:
            yield f"  {len(own)} {title}: {some([g.id for g in own], None if in_full else 5)}"
            yield from reasons(own) if with_reasons else ()
    unmatched = people.unmatched(lab)
    yield from (f"  {line.removeprefix(f'{lab.name}: ')}" for line in unmatched)
    look = "" if in_full else f", after a look at the reasons in `lofkit status {lab.name}`"
    steps: Sequence[tuple[Sequence[object], str]] = [
        (to_grade, f"lofkit grade {lab.name}"),
        (unmatched, "lofkit match, as above"),
        (to_review, f"lofkit resolve {lab.name} {to_review[0].id if to_review else ''}{look}"),
        (to_mark, f"lofkit mark {lab.name}"),
        (stuck, f"import a new copy of the work, or mark every step in Formgrader{look}"),
        *returns,
    ]
    yield next((f"  Next: {command}" for own, command in steps if own), "  Done.")


def reasons(grades: Grades) -> Iterator[str]:
    students = defaultdict(list)
    for grade in grades:
        students[grade.reason].append(grade.id)
    for reason, ids in students.items():
        yield f"      {some(ids, None)}: {reason}"


def return_steps(lab: Lab, grades: Grades) -> list[tuple[Grades, str]]:
    """Moodle skips the grades of those who got their feedback first."""
    platforms = ("Canvas", "Moodle")
    in_sheet = [g for g in grades if g.marks and g.receipt and g.receipt.platform in platforms]
    by_exchange = [g for g in grades if read_secret(lab.submitted(g.submission))]
    return [
        (
            not_returned(lab, in_sheet, SHEET),
            f"lofkit export {lab.name} --into SHEET -o upload.csv",
        ),
        (not_returned(lab, grades, FEEDBACK), f"lofkit feedback {lab.name}"),
        (not_returned(lab, by_exchange, EXCHANGE), f"nbgrader release_feedback {lab.name}"),
    ]
