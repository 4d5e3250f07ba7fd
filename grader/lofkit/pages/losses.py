"""Every mark that the class lost, charged to its cause."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from lofkit.lofcheck.exercise import Exercises
from lofkit.lofcheck.feedback import Feedback
from lofkit.marking.progress import Progress
from lofkit.record.result import StepMark
from lofkit.term.grades import StudentGrade


@dataclass(frozen=True)
class Cause:
    """`part` is a step or question, or empty for the whole lab. `words` are Markdown."""

    part: str
    words: str
    mistake: str = ""


@dataclass
class Loss:
    """`failures` has those who failed a step alike, with what each of them read."""

    cause: Cause
    marks: float = 0.0
    students: list[StudentGrade] = field(default_factory=list)
    failures: dict[object, list[tuple[StudentGrade, Feedback]]] = field(default_factory=dict)

    def ways(self) -> list[tuple[Feedback, list[StudentGrade]]]:
        """Each way of failing with its most common message, the most common way first."""
        ways = sorted(self.failures.values(), key=len, reverse=True)
        return [(typical([said for _, said in way]), [who for who, _ in way]) for way in ways]


def typical(feedbacks: list[Feedback]) -> Feedback:
    counts = Counter(feedback.evidence for feedback in feedbacks)
    return max(feedbacks, key=lambda feedback: counts[feedback.evidence])


def ranked_losses(progress: Progress) -> list[Loss]:
    """The most marks first."""
    exercises = Exercises(progress.lab.source / "lofcheck.json")
    sentences = {(name, m.id): m.does for name in exercises.names for m in exercises[name].mistakes}
    losses: dict[tuple[str, str], Loss] = {}
    for grade in progress.everyone:
        steps = {step.name: step for step in grade.result.steps} if grade.result else {}
        for cause, marks in lost_by(grade, steps, progress, sentences):
            if marks > 0:
                loss = losses.setdefault((cause.part, cause.mistake or cause.words), Loss(cause))
                loss.marks += marks
                loss.students.append(grade)
                if (step := steps.get(cause.part)) and step.feedback.state == "failed":
                    is_known = (step.name, cause.mistake) in sentences
                    way = cause.mistake if is_known else way_of(step)
                    loss.failures.setdefault(way, []).append((grade, step.feedback))
    return sorted(losses.values(), key=lambda loss: -round(loss.marks, 6))


def lost_by(
    grade: StudentGrade,
    steps: dict[str, StepMark],
    progress: Progress,
    sentences: dict[tuple[str, str], str],
) -> Iterator[tuple[Cause, float]]:
    if grade.status == "missing":
        yield Cause("", "Handed nothing in"), grade.maximum
    yield Cause("", "Handed in late"), grade.late_penalty
    for part, mark in grade.marks.items():
        if mark is None:
            continue
        lost = grade.maxima[part] - mark
        if part in progress.rubrics:
            yield from lost_on_question(grade, part, lost, progress)
        elif part in steps and steps[part].feedback.state != "passed":
            yield step_cause(steps[part], sentences), lost
        else:
            yield Cause(part, "marked down by hand"), lost


def step_cause(step: StepMark, sentences: dict[tuple[str, str], str]) -> Cause:
    feedback = step.feedback
    if feedback.state == "not started":
        return Cause(step.name, "not started")
    if not feedback.mistake:
        return Cause(step.name, "fails in a way that has no name")
    words = feedback.cause or sentences.get((step.name, feedback.mistake))
    return Cause(step.name, words or feedback.evidence.partition("\n")[0], feedback.mistake)


def way_of(step: StepMark) -> object:
    """Short of a known mistake, failures are alike if only the code that they quote differs."""
    lines = [line for line in step.feedback.evidence.splitlines() if "your line" not in line]
    return (*lines, *(group.passed for group in step.groups))


def lost_on_question(
    grade: StudentGrade, question: str, lost: float, progress: Progress
) -> Iterator[tuple[Cause, float]]:
    place = grade.submission, question
    record = progress.judgment(place)
    missed = [i for i in progress.rubrics[question].items if record and i.id in record.mark.missed]
    if worth := sum(item.points for item in missed):  # an adjustment is shared among the items
        yield from ((Cause(question, f"misses {i.text}"), lost * i.points / worth) for i in missed)
    else:
        answered = place in progress.answer_at or progress.score(place)
        yield Cause(question, "marked down by hand" if answered else "not answered"), lost


def main_causes(losses: list[Loss]) -> dict[str, list[Cause]]:
    """For each student, their causes, by what each cost those who met it."""
    causes = defaultdict(list)
    for loss in sorted(losses, key=lambda loss: -loss.marks / len(loss.students)):
        for grade in loss.students:
            causes[grade.id].append(loss.cause)
    return causes
