"""The term's sheet: a score for each lab, and a total."""

from collections.abc import Iterator, Sequence

from lofkit.course import Course
from lofkit.errors import UserError
from lofkit.roster.students import Student
from lofkit.term.grades import StudentGrade
from lofkit.term.warnings import warn
from lofkit.text import counted, number, some

Grades = dict[str, list[StudentGrade]]


def lab_weights(course: Course, grades: Grades) -> dict[str, float]:
    """For the labs that count so far. Without `weights`, each is worth its points."""
    policy, place = course.settings.term, f"{course.root / 'lofkit.toml'}, [term]"
    for name in {*policy.weights, *policy.individual} - set(course.lab_names()):
        labs = ", ".join(course.lab_names())
        raise UserError(f"{place}: there is no lab {name!r}. The labs are {labs}.")
    if policy.weights and (lacking := [name for name in grades if name not in policy.weights]):
        raise UserError(
            f"{place}: weights lacks {lacking[0]}. Add it, with 0 if it does not count."
        )
    weights = {name: policy.weights.get(name, own[0].maximum) for name, own in grades.items()}
    return {name: weight for name, weight in weights.items() if weight and grades[name][0].maximum}


def total(shares: dict[str, float], weights: dict[str, float], drop: int) -> float:
    """Out of the sum of the weights. The lowest shares go, and the heavier among equals."""
    ranked = sorted(weights, key=lambda name: (round(shares[name], 9), -weights[name]))
    kept = ranked[drop:]
    if not kept:
        return 0.0
    mean = sum(shares[name] * weights[name] for name in kept) / sum(weights[name] for name in kept)
    return mean * sum(weights.values())


def term_rows(
    course: Course, students: Sequence[Student], grades: Grades, allow_unmarked: bool
) -> tuple[list[list[object]], list[str]]:
    """The header and rows, and notes on what the totals mean."""
    names, weights = course.lab_names(), lab_weights(course, grades)
    drop = max(0, min(course.settings.term.drop_lowest, len(weights) - 1))
    by_id = {name: {grade.id: grade for grade in own} for name, own in grades.items()}
    rows: list[list[object]] = [["student", "name", *names, "total"]]
    unfinished = []
    for student in students:
        own = {name: by_id[name].get(student.id) for name in grades}
        present = {name: g for name, g in own.items() if g and g.status != "missing"}
        scores = {
            n: None if g.unmarked and not allow_unmarked else g.score for n, g in present.items()
        }
        sum_of_labs = None
        if any(scores.get(name, 0) is None for name in weights):
            unfinished.append(student.id)
        else:
            shares = {name: (scores.get(name) or 0) / grades[name][0].maximum for name in weights}
            sum_of_labs = total(shares, weights, drop)
        rows.append([student.id, student.name, *map(scores.get, names), sum_of_labs])
    return rows, list(notes(names, grades, weights, drop, unfinished))


def notes(
    names: list[str], grades: Grades, weights: dict[str, float], drop: int, unfinished: list[str]
) -> Iterator[str]:
    dropped = f", with each student's lowest {counted(drop, 'lab')} dropped" if drop else ""
    yield f"The total is out of {number(sum(weights.values()))}{dropped}."
    if to_come := [name for name in names if name not in grades]:
        yield f"Nobody has handed in {', '.join(to_come)}, so the total leaves that out."
    for name, own in grades.items():
        missing = [grade for grade in own if grade.status == "missing"]
        yield from warn(missing, f"{name}: Missing work counts as 0")
    if unfinished:
        yield (
            f"No total for {counted(len(unfinished), 'student')} with ungraded or unmarked work: "
            f"{some(unfinished)}. --allow-unmarked counts unmarked answers as 0."
        )
