"""What a lecturer should know before trusting an export."""

from collections.abc import Iterator

from lofkit.course import Lab
from lofkit.term.grades import StudentGrade
from lofkit.text import counted, some


def warn(students: list[StudentGrade], message: str) -> Iterator[str]:
    if students:
        yield f"{message} ({counted(len(students), 'student')}): {some([s.id for s in students])}"


def is_flagged(student: StudentGrade) -> bool:
    """Late by the platform's word alone."""
    return bool(student.receipt and student.receipt.late and student.seconds_late is None)


def lab_warnings(lab: Lab, students: list[StudentGrade]) -> Iterator[str]:
    scored = [student for student in students if student.marks]
    yield from warn(
        [s for s in students if s.unmarked], "Scores lack written answers that are still unmarked"
    )
    yield from warn(
        [s for s in students if s.status == "ungraded"],
        f"No score, because the work is ungraded; `lofkit status {lab.name}` says why",
    )
    yield from warn(
        [s for s in students if s.status == "review"],
        f"Scored, but worth a look and then `lofkit resolve {lab.name} ID`",
    )
    yield from warn(
        [s for s in students if s.outdated],
        "An answer changed after you marked it by hand; the mark counts until you give it again",
    )
    remedy = (
        f"It needs a due date (`nbgrader db assignment add {lab.name} --duedate TIME`), and a time "
        f"from `lofkit time {lab.name} ID TIME`"
    )
    yield from warn(
        list(filter(is_flagged, scored)), f"Flagged late by Canvas, but given no penalty. {remedy}"
    )
    if lab.course.settings.late.percent_per_day:
        unknown = [s for s in scored if s.seconds_late is None and not is_on_canvas(s)]
        yield from warn(unknown, f"The late policy was not applied. {remedy}")
        yield from warn(
            [s for s in scored if s.late_disputed],
            "Moodle and the due date disagree on lateness, and the milder counts. Check the due "
            "date, and that this computer has Moodle's time zone",
        )


def is_on_canvas(student: StudentGrade) -> bool:
    """Canvas vouches for the work that it did not flag."""
    receipt = student.receipt
    return bool(receipt and receipt.platform == "Canvas" and not receipt.mailed)
