"""`lofkit upgrade`: show the plan, ask, and carry it out."""

from collections.abc import Callable

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.grade import grade
from lofkit.upgrade.journal import commit
from lofkit.upgrade.plan import Plan
from lofkit.upgrade.trial import lab_files


def apply(course: Course, make_plan: Callable[[], Plan], agree: Callable[[Plan], bool]) -> bool:
    """Whether anything was changed."""

    def state() -> object:
        return lab_files(course), [bool(lab.students()) for lab in course.labs()]

    with course.lock():
        planned_for, plan = state(), make_plan()
        if not (agree(plan) and plan.changes):
            return False
        if state() != planned_for:
            raise UserError("The course changed meanwhile, so nothing was done. Run this again.")
        commit(course, plan.changes)
    for lab in course.labs():
        if graded := [student for student in lab.students() if lab.result(student).exists()]:
            grade(lab, graded)
    return True
