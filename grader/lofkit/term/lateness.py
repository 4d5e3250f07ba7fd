"""How late a submission is, and what that costs."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from lofkit.course import Lab
from lofkit.roster.classlist import ClassList
from lofkit.roster.decisions import Extension, load_decisions
from lofkit.roster.students import fold
from lofkit.roster.submissions import Submission
from lofkit.settings import LatePolicy
from lofkit.term.entries import Entry
from lofkit.timestamps import read_timestamp

HOUR = 60 * 60
DAY = 24 * HOUR


@dataclass(frozen=True)
class Lateness:
    """`seconds` is None where it cannot be told. `percent` is 0 if nbgrader's plugin charged.

    It is `disputed` if the platform's word and the due date would cost different penalties.
    """

    seconds: float | None = None
    extended: bool = False
    disputed: bool = False
    percent: float = 0.0
    penalty: float = 0.0


def percent_off(seconds: float, policy: LatePolicy) -> float:
    """Each started day after the grace period counts in full."""
    days = math.ceil(max(0.0, seconds - 60 * policy.grace_minutes) / DAY)
    return min(days * policy.percent_per_day, policy.cap_percent, 100)


def seconds_late(
    time: datetime | None, due: datetime | None, stated: float | None, extension: Extension
) -> float | None:
    """By the time and the due date, or as the platform `stated` it, whichever is milder."""
    until = datetime.fromisoformat(extension.until) if extension.until else None
    deadline = until or (due and due + timedelta(days=extension.days))
    if not (time and deadline):
        return None if stated is None else max(0.0, stated - extension.days * DAY)
    seconds = (time - deadline).total_seconds()
    # Moodle leaves out the minutes of work that is days late, and the seconds of other work.
    if stated is not None and (not stated or seconds >= stated + (HOUR if stated >= DAY else 60)):
        seconds = min(seconds, stated)
    return max(0.0, seconds)


class LateRules:
    """The course's policy if it has one, else nbgrader's late plugin. Never both."""

    def __init__(self, lab: Lab, people: ClassList, due: datetime | None, plugin: Any) -> None:
        self.lab, self.due, self.plugin = lab, due, plugin
        self.roster = people.roster
        self.extensions: defaultdict[str, list[Extension]] = defaultdict(list)
        for key, extension in load_decisions(lab).extensions.items():
            self.extensions[fold(people.extension_holder(key))].append(extension)

    def granted(self, submission: Submission, entry: Entry) -> list[Extension]:
        """Any member's extension is the group's. One from before the roster is under the folder."""
        ids = {fold(student.id) for student in submission.students}
        ids |= {fold(submission.id)} - self.roster.by_id.keys()
        found = [extension for id in ids for extension in self.extensions.get(id, [])]
        if not found and entry.extension:
            return [Extension(days=entry.extension / timedelta(days=1))]
        return found

    def lateness(self, submission: Submission, entry: Entry, earned: float) -> Lateness:
        time = read_timestamp(self.lab.submitted(submission.id))
        stated = submission.receipt.seconds_late if submission.receipt else None
        granted = self.granted(submission, entry)
        each = (seconds_late(time, self.due, stated, e) for e in granted or [Extension()])
        seconds = min((known for known in each if known is not None), default=None)
        policy = self.lab.course.settings.late
        percent = percent_off(seconds or 0, policy)
        by_time = seconds_late(time, self.due, None, Extension())
        verdicts = {percent_off(each, policy) for each in (by_time, stated) if each is not None}
        lateness = Lateness(seconds, bool(granted), len(verdicts) > 1 and not granted)
        if not seconds:
            return lateness
        if policy.percent_per_day:
            return replace(lateness, percent=percent, penalty=round(earned * percent / 100, 6))
        penalty = self.plugin.late_submission_penalty(submission.id, earned, seconds)
        penalty = entry.penalty if penalty is None else penalty
        return replace(lateness, penalty=float(min(max(penalty or 0, 0), earned)))
