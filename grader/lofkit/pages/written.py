"""What the class report says of the written answers."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from lofkit.marking.progress import Progress, places
from lofkit.marking.rubric import Item
from lofkit.marking.similarity import is_telling, likenesses
from lofkit.term.grades import StudentGrade

Students = list[StudentGrade]


@dataclass(frozen=True)
class QuestionSummary:
    """`missed` has the share who missed each item, the most first. A group's members all count."""

    name: str
    points: float
    missed: list[tuple[Item, float]]
    scores_by_marker: dict[str, list[float]]
    waiting: Students


def summarize(question: str, progress: Progress) -> QuestionSummary:
    scores, misses = defaultdict(list), defaultdict(list)
    waiting = {student for student, each in progress.grades.items() if question in each.unmarked}
    for student in (each.submission for each in progress.everyone if each.submission):
        place = student, question
        if place in progress.answer_at and progress.is_waiting(place):
            waiting.add(student)
        if not progress.is_marked(place):
            continue
        record = progress.judgment(place)
        scores[record.marker if record else "in Formgrader"].append(progress.score(place) or 0.0)
        for id in record.mark.earned | record.mark.missed if record else ():
            misses[id].append(bool(record and id in record.mark.missed))
    items = progress.rubrics[question].items
    missed = [(item, statistics.fmean(misses[item.id])) for item in items if item.id in misses]
    missed.sort(key=lambda pair: -pair[1])
    by_marker = dict(sorted(scores.items()))
    return QuestionSummary(
        question, progress.points[question], missed, by_marker, progress.members(waiting)
    )


def passed_on(progress: Progress) -> list[tuple[str, str, Students]]:
    """The question, the marker's note, and whose answer it is."""
    found = []
    for answer in progress.passed():
        record = next(progress.records[p] for p in places(answer) if progress.is_passed(p))
        note = f"{record.marker}: {record.mark.comment or 'no note'}"
        found.append((answer.question, note, progress.members(answer.students)))
    return found


def copies(progress: Progress) -> list[tuple[str, str, Students]]:
    """The question, what the wording is close to, and whose answers those are."""
    close = likenesses(progress.answers, progress.rubrics)
    found, seen = [], set()
    for question in progress.template.questions:
        own = [answer for answer in progress.answers if answer.question == question]
        like_model = [answer for answer in own if answer in close and close[answer].model]
        if like_model:
            students = [student for answer in like_model for student in answer.students]
            found.append((question, "the model answer", progress.members(students)))
        seen |= set(like_model)
        for answer in own:
            alike = {answer, *(close[answer].classmates if answer in close else ())}
            students = [student for each in alike for student in each.students]
            if answer not in seen and len(students) > 1 and is_telling(answer):
                found.append((question, "each other", progress.members(students)))
                seen |= alike
    return found
