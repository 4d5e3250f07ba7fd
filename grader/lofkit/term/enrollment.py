"""`lofkit roster` and `lofkit match`: saying who is in the class."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nbgrader import api

from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.platforms.class_files import read_students
from lofkit.record.database import open_gradebook
from lofkit.record.gradebook import RowBatch
from lofkit.roster.classlist import ClassList
from lofkit.roster.loading import load_stored, save_roster
from lofkit.roster.students import Roster, Student, fold, slug
from lofkit.term.export import to_csv
from lofkit.text import counted, some


def load_class(course: Course, path: Path, regroup: Sequence[Lab] = ()) -> str:
    students = read_students(path)
    with course.lock():
        before = ClassList(course)
        stored, _ = load_stored(course)
        old = before.roster if stored.students else Roster()
        new = with_leavers(Roster(students, dict(stored.aliases)), old, before)
        new = replace(new, past_groups=past_groups(course, old, new, regroup))
        save(course, new, {student.id for student in stored.students})
    groups = {student.group for student in students} - {""}
    lines = [f"The roster has {counted(len(students), 'student')}"]
    lines[0] += f", in {counted(len(groups), 'group')}." if groups else "."
    was_on = {student.id for student in old.students if student.on_roster}
    is_on = {student.id for student in students}
    for word, ids in (("joined", is_on - was_on), ("left", was_on - is_on)):
        lines += [f"  {len(ids)} {word}: {some(sorted(ids))}"] if ids and was_on else []
    people = ClassList(course)
    for lab in course.labs():
        if lab.name in new.past_groups and new.groups(lab.name) != new.groups(""):
            lines.append(
                f"{lab.name} has work already, and keeps its earlier groups. To change them too, "
                f"add --regroup {lab.name}."
            )
        elif groups and any(len(each.students) > 1 for each in people.submissions(lab).values()):
            lines.append(
                f"In {lab.name}, each group's work counts for all its members. If it should not, "
                f'put individual = ["{lab.name}"] under [term] in lofkit.toml.'
            )
        lines += people.unmatched(lab)
    return "\n".join([*lines, *people.leavers(course.labs())])


def with_leavers(new: Roster, old: Roster, before: ClassList) -> Roster:
    """Those who left keep their work. One with the email or platform id of another has a new id."""
    has_work = {student.id for student in before.authors(before.course.labs())}
    aliases = {id: to for id, to in new.aliases.items() if id not in new.by_id}
    leavers = []
    for student in old.students:
        if fold(student.id) in new.by_id:
            continue
        same = new.by_any_id.get(fold(student.email)) or new.by_lms_id.get(
            fold(student.lms_user_id)
        )
        same = same or new.by_any_id.get(fold(student.id), [])
        if len(same) == 1:
            aliases = {id: same[0].id if to == student.id else to for id, to in aliases.items()}
            aliases[fold(student.id)] = same[0].id
        elif student.id in has_work:
            leavers.append(replace(student, on_roster=False))
    return Roster([*new.students, *leavers], aliases)


def past_groups(
    course: Course, old: Roster, new: Roster, regroup: Sequence[Lab]
) -> dict[str, dict[str, str]]:
    """New groups must not move the marks of work that is in."""
    return {
        lab.name: {new.aliases.get(fold(id), id): group for id, group in groups.items()}
        for lab in course.labs()
        if old.students and lab.students() and lab not in regroup
        if (groups := old.groups(lab.name)) != new.groups(lab.name)
    }


def save(course: Course, roster: Roster, listed_before: set[str]) -> None:
    """Formgrader gets one row for each student: that of their folder, if they have one."""
    owners = dict(ClassList(course, roster).owners)
    with_folder = {student.id for student in owners.values() if student}
    for student in roster.students:
        if student.id not in with_folder:
            owners.setdefault(slug(student.id), student)
    with open_gradebook(course) as gradebook:
        rows = RowBatch(gradebook.db, api.Student, ["id"])
        for id, owner in owners.items():
            if owner and fold(owner.id) in roster.by_id:
                rows.row(id).update(details(owner, rows.row(id)))
        save_roster(course, roster, sorted(id for (id,) in {*rows.stored, *rows.rows}))
        rows.save()
        spare = api.Student.id.in_(set(map(slug, listed_before | with_folder)) - owners.keys())
        gradebook.db.query(api.Student).filter(spare, ~api.Student.submissions.any()).delete()
        gradebook.db.commit()


def details(student: Student, row: dict[str, str | None]) -> dict[str, str | None]:
    first, last = student.first_and_last_name
    fields = {"first_name": first, "last_name": last, "email": student.email}
    fields["lms_user_id"] = student.lms_user_id
    return {name: value or row.get(name) for name, value in fields.items()}


def match(course: Course, unknown: str, id: str) -> str:
    """Saying it again with another id corrects it."""
    with course.lock():
        stored, superseded = load_stored(course)
        people = ClassList(course)
        aliases = {key: to for key, to in stored.aliases.items() if key != fold(unknown)}
        without = ClassList(course, replace(people.roster, aliases=aliases))
        student, other = without.require(id), without.require(unknown)
        if other.on_roster and fold(other.id) in people.roster.by_id and other != student:
            raise UserError(
                f"{unknown} is {other.id} on the roster. If that is wrong, correct the roster's "
                "file and load it again."
            )
        if other.id != student.id:
            aliases = {key: student.id if to == other.id else to for key, to in aliases.items()}
            aliases[fold(other.id)] = student.id
        save_roster(course, replace(stored, aliases=aliases), superseded)
    undo = f"To undo that, run `lofkit match {other.id} {other.id}`."
    return f"{other.id} is {student.id}, in every lab. {undo}" if other != student else "Undone."


def class_csv(course: Course) -> bytes:
    fields = "id", "name", "email", "lms_user_id", "group"
    students = ClassList(course).students([])
    return to_csv([fields, *([getattr(each, name) for name in fields] for each in students)])
