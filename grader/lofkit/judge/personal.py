"""Steps whose task is set by the student's id, and whose id may be used."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from lofkit.judge.satisfies import satisfies
from lofkit.judge.step import Group, Step, Wrong
from lofkit.judge.student import Student
from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.exercise import Case
from lofkit.lofcheck.expect import Expectation
from lofkit.lofcheck.forms import OwnAnswer, typed_id
from lofkit.lofcheck.personal import SAMPLE_ID, Personal, normal_id

SOLUTION_IDS = frozenset([SAMPLE_ID])  # the `own_ids` under which a lab's solution is judged


class PersonalStep(Step):
    """A typed answer to a task that the student's id sets. Its test judges the values.

    `choices()` gives what an id picks from, and is called only when the lab is built. With
    `was_shared`, the test also judges answers to older copies, whose data is None.
    """

    def __init__(
        self,
        name: str,
        fields: dict[str, Expectation],
        choices: Callable[[], Any],
        sample: Any,
        rules: Callable[..., Any] | None = None,
        was_shared: bool = False,
    ) -> None:
        super().__init__(name, lambda _: Case((), self.form), {"form": Group([None])})
        self.form_only, self.choices, self.was_shared = True, choices, was_shared
        self.form = OwnAnswer(fields, Personal(None, sample), rules and satisfies(rules))

    def use(self, personal: Personal) -> None:
        """Judge by the data that students were given."""
        self.form = dataclasses.replace(self.form, personal=personal)

    def answer(self, student: Student) -> tuple[dict[str, Any], Any]:
        """The student's answer and data. Fails unless the id, the form and the rules are right."""
        (result,) = student.caller(Calls(self.name, [()]))
        if not isinstance(result, dict):
            student.answer(self)  # which fails it in the words of the student's check
        if miss := self.form.id_mismatch(result, student.own_ids == SOLUTION_IDS):
            raise Wrong(miss.text)
        if (student_id := typed_id(result)) is not None:
            require_own_id(student, self.name, student_id)
            if self.form.personal.choices is None and normal_id(student_id) != SAMPLE_ID:
                raise RuntimeError(f"the personal data of {self.name} has not been loaded")
        if miss := self.form.form_mismatch(result):
            raise Wrong(miss.text, "breaks-a-rule", "returns an answer that breaks a stated rule")
        return self.form.read(result), self.form.data(result)


def require_own_id(student: Student, step: str, student_id: str) -> None:
    """A roster says whose id it is. Without one, a shared or a second id goes to review."""
    given = normal_id(student_id)[:200]
    if student.own_ids is None:
        if (first := student.claims.get("student id", given)) != given:
            student.notes.append(f"Its steps give different student ids: {first} and {given}.")
        student.claim("student id", first)
    elif given not in map(normal_id, student.own_ids):
        student.notes.append(f"The id in {step}, {given}, is not this student's or their group's.")
        raise Wrong(
            f'The class list has another id for you than "{given}", so this answers another task '
            "than yours. Your instructor has been asked to look.",
            "other-id",
            "gives an id that the roster does not allow",
        )


def use_data(steps: Mapping[str, Step], data: Mapping[str, Personal]) -> None:
    for name, step in steps.items():
        if isinstance(step, PersonalStep) and name in data:
            step.use(data[name])
