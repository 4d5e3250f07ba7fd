"""`lofkit extend`, `lofkit time` and `lofkit resolve`: what a lecturer decides for one student."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.platforms.times import parse_time, show_time, to_utc
from lofkit.record.database import open_gradebook
from lofkit.record.gradebook import review_of
from lofkit.roster.classlist import ClassList
from lofkit.roster.decisions import Extension, load_decisions, save_decisions
from lofkit.roster.receipts import load_receipts, save_receipts
from lofkit.roster.students import fold
from lofkit.roster.submissions import Submission
from lofkit.term.entries import due_date
from lofkit.term.grades import course_grades
from lofkit.text import counted
from lofkit.timestamps import write_timestamp

MAX_DAYS = 3650


def set_due_date(lab: Lab) -> str:
    return f'nbgrader db assignment add {lab.name} --duedate "2027-03-01 17:00:00 UTC"'


def extend(lab: Lab, who: str, until: str | None, days: float | None) -> str:
    """It replaces any earlier extension of the student's, so 0 days takes one back."""
    if (until is None) == (days is None):
        raise UserError("Give either --until TIME or --days N.")
    if days is not None and not (math.isfinite(days) and 0 <= days <= MAX_DAYS):
        raise UserError(f"--days takes a number from 0 to {MAX_DAYS}.")
    end = None if until is None else to_utc(parse_time(until, end_of_day=True))
    with lab.course.lock(), open_gradebook(lab.course) as gradebook:
        people, due = ClassList(lab.course), due_date(gradebook, lab)
        student = people.require(who) if people.roster.students else people.find(who)
        id = student.id if student else who.strip()
        if end and due and end < due:
            raise UserError(
                f"{show_time(end)} is before the due date, {show_time(due)}. Give a later time."
            )
        decisions = load_decisions(lab)
        for key in list(decisions.extensions):
            if fold(holder := people.extension_holder(key)) == fold(id) or (
                student and people.find(holder) == student
            ):
                del decisions.extensions[key]
        if end or days:
            key = people.extension_key(student) if student else id
            decisions.extensions[key] = Extension(end.isoformat() if end else "", days or 0)
        save_decisions(lab, decisions)
    if not (end or days):
        return f"{id} has no extension for {lab.name}."
    if end := end or (due and due + timedelta(days=days or 0)):
        lines = [f"{id} may hand in {lab.name} until {show_time(end)}."]
    else:
        lines = [f"{id} may hand in {lab.name} {counted(days or 0, 'day')} after its due date."]
    if not student:
        lines.append(f"Nobody is known as {id} yet. It must be the id that their work will have.")
    return "\n".join(lines)


def find_submission(people: ClassList, lab: Lab, who: str) -> Submission:
    submissions = people.submissions(lab)
    if who in submissions and not people.roster.with_id(who):
        return submissions[who]
    id = people.require(who).id
    for submission in submissions.values():
        if any(student.id == id for student in submission.students):
            return submission
    raise UserError(f"{id} has not handed in {lab.name}. Run `lofkit import {lab.name} ZIP` first.")


def give_time(lab: Lab, who: str, text: str) -> str:
    time = to_utc(parse_time(text))
    with lab.course.lock(), open_gradebook(lab.course) as gradebook:
        folder = find_submission(ClassList(lab.course), lab, who).id
        write_timestamp(lab.submitted(folder), time)
        if receipt := (receipts := load_receipts(lab)).get(folder):
            receipts[folder] = replace(receipt, seconds_late=None, timed_by_hand=True)
            save_receipts(lab, receipts)
        for work in gradebook.assignment_submissions(lab.name):
            if work.student_id == folder:
                work.timestamp = time
        gradebook.db.commit()
        has_due_date = due_date(gradebook, lab)
    advice = "" if has_due_date else f"\n{lab.name} has no due date. Set it: {set_due_date(lab)}"
    return f"The present attempt of {who} was handed in at {show_time(time)}.{advice}"


def resolve(lab: Lab, whom: Sequence[str], note: str) -> str:
    """All of them or none."""
    with lab.course.lock():
        people, decisions = ClassList(lab.course), load_decisions(lab)
        grades = {grade.submission: grade for grade in course_grades(people, [lab])[lab.name]}
        folders, lines = [], []
        for who in whom:
            submission = find_submission(people, lab, who)
            grade = grades.get(submission.id)
            if grade is None or grade.result is None or grade.status == "ungraded":
                raise UserError(
                    f"{who} has no score, so there is no review to end. `lofkit status {lab.name}` "
                    "says why. Nothing was changed."
                )
            if grade.status == "review" or grade.resolved:
                review = review_of(grade.result, submission)
                decisions.reviews[submission.id] = replace(review, note=note or grade.note)
                folders.append(submission.id)
                lines.append(f"{who} is graded, until the work or this changes: {review.reason!r}")
            else:
                lines.append(f"{who} was not in review.")
        with open_gradebook(lab.course) as gradebook:
            for folder in folders:
                gradebook.find_submission_notebook(lab.name, lab.name, folder).flagged = False
            gradebook.db.commit()
        save_decisions(lab, decisions)
    return "\n".join(lines)
