"""Where the marking of a lab's written answers stands."""

from collections.abc import Iterable

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.marking.answers import Answer, distinct_answers
from lofkit.marking.marks import Place, Record, load_records
from lofkit.marking.rescore import source_rubrics
from lofkit.read.work import cell_points, load_template
from lofkit.record.hand_marks import read_hand_marks
from lofkit.term.grades import StudentGrade, one_per_submission, student_grades


class Progress:
    """Students go by the id of their submission, which a group shares."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.everyone = lab, student_grades(lab)
        self.grades = {each.submission: each for each in one_per_submission(self.everyone)}
        results = [(student, each.result) for student, each in self.grades.items() if each.result]
        if not results:
            raise UserError(f"Nothing is graded yet. Run `lofkit grade {lab.name}` first.")
        self.template, self.rubrics = load_template(lab.release), source_rubrics(lab)
        self.points = cell_points(self.template.notebook)
        self.answers = distinct_answers(results, self.template)
        self.answer_at = {place: answer for answer in self.answers for place in places(answer)}
        self.records, self.by_hand = load_records(lab), read_hand_marks(lab)

    def score(self, place: Place) -> float | None:
        """The mark given by hand, here or in Formgrader."""
        return self.by_hand.get(place, (None, ""))[0]

    def comment(self, place: Place) -> str:
        return self.by_hand.get(place, (None, ""))[1]

    def is_marked(self, place: Place) -> bool:
        student, question = place
        return self.score(place) is not None and question not in self.grades[student].outdated

    def record(self, place: Place) -> Record | None:
        """A marker's record, unless the answer or its mark has changed since."""
        record, answer = self.records.get(place), self.answer_at.get(place)
        if (
            record
            and answer
            and (record.answer, record.score) == (answer.digest, self.score(place))
        ):
            return record
        return None

    def judgment(self, place: Place) -> Record | None:
        """The record behind the mark that counts."""
        record = self.record(place)
        return record if record and not record.mark.passed else None

    def is_passed(self, place: Place) -> bool:
        record = self.record(place)
        return bool(record and record.mark.passed and not self.is_marked(place))

    def is_waiting(self, place: Place) -> bool:
        if not self.is_marked(place):
            return True
        record = self.judgment(place)
        return bool(record and record.mark.unjudged(self.rubrics[place[1]]))

    def waiting(self) -> list[Answer]:
        return [answer for answer in self.answers if any(map(self.is_waiting, places(answer)))]

    def passed(self) -> list[Answer]:
        return [answer for answer in self.answers if any(map(self.is_passed, places(answer)))]

    def not_found(self) -> list[str]:
        """Those who need a mark, but have no answer to show. It may be in an unreadable file."""
        return [
            student
            for student, each in self.grades.items()
            if any((student, q) not in self.answer_at for q in (*each.unmarked, *each.outdated))
        ]

    def not_graded(self) -> list[str]:
        return [student for student, each in self.grades.items() if each.result is None]

    def members(self, students: Iterable[str]) -> list[StudentGrade]:
        chosen = set(students)
        return [each for each in self.everyone if each.submission in chosen]


def places(answer: Answer) -> list[Place]:
    return [(student, answer.question) for student in answer.students]
