"""All that a suite imports of the engine. Courses keep their own suites, so these names last."""

from lofkit.judge.personal import PersonalStep
from lofkit.judge.satisfies import satisfies
from lofkit.judge.step import Group, Step, Wrong, answer_step, step
from lofkit.judge.student import Failed, Student
from lofkit.lofcheck.equal import Equal
from lofkit.lofcheck.exercise import Case, Sketch
from lofkit.lofcheck.expect import Colored, Columns, Expectation, Flags, Numbers, Raises
from lofkit.lofcheck.forms import AnyNumbers, AnyText, Fields, typed_numbers
from lofkit.lofcheck.personal import OneOf, Shifted, Shuffled, normal_id, pick_variant
from lofkit.lofcheck.values import Axes
from lofkit.lofcheck.wording import listing, number_text

__all__ = [
    "AnyNumbers",
    "AnyText",
    "Axes",
    "Case",
    "Colored",
    "Columns",
    "Equal",
    "Expectation",
    "Failed",
    "Fields",
    "Flags",
    "Group",
    "Numbers",
    "OneOf",
    "PersonalStep",
    "Raises",
    "Shifted",
    "Shuffled",
    "Sketch",
    "Step",
    "Student",
    "Wrong",
    "answer_step",
    "listing",
    "normal_id",
    "number_text",
    "pick_variant",
    "satisfies",
    "step",
    "typed_numbers",
]
