"""How the gradebook's sums differ from final scores. No results are read, so this is quick."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lofkit.course import Lab
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.record.database import late_plugin, open_gradebook
from lofkit.roster.classlist import ClassList
from lofkit.roster.students import slug
from lofkit.roster.submissions import Submission
from lofkit.term.entries import due_date, read_entries
from lofkit.term.lateness import LateRules


def charges(people: ClassList, labs: Sequence[Lab]) -> Iterator[tuple[Submission, float, float]]:
    """Each submission, what it earned, and its late penalty."""
    config = nbgrader_config(people.course)
    with open_gradebook(people.course, config) as gradebook:
        for lab in labs:
            rules = LateRules(lab, people, due_date(gradebook, lab), late_plugin(config))
            entries = read_entries(gradebook, lab)
            for id, submission in people.submissions(lab).items():
                if id in entries:
                    earned = sum(grade.score for grade in entries[id].grades.values())
                    yield (
                        submission,
                        earned,
                        rules.lateness(submission, entries[id], earned).penalty,
                    )


def lab_corrections(labs: Sequence[Lab]) -> dict[str, float]:
    """By submission: less its late penalty."""
    return {each.id: -penalty for each, _, penalty in charges(ClassList(labs[0].course), labs)}


def total_corrections(labs: Sequence[Lab]) -> dict[str, float]:
    """By Formgrader's student: less their penalties, plus their work in the folders of others."""
    people = ClassList(labs[0].course)
    owners = people.owners
    rows = defaultdict(set)
    for student in people.students(labs):
        if slug(student.id) not in owners:
            rows[student.id].add(slug(student.id))
    for folder, owner in owners.items():
        if owner:
            rows[owner.id].add(folder)
    totals: defaultdict[str, float] = defaultdict(float)
    for submission, earned, penalty in charges(people, labs):
        totals[submission.id] -= earned
        for row in {submission.id}.union(*(rows[student.id] for student in submission.students)):
            totals[row] += earned - penalty
    return totals
