"""`lofkit export --into`: the platform's own sheet, with our scores filled in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.platforms import canvas
from lofkit.platforms.moodle import Worksheet
from lofkit.platforms.sheet import NUMBER, Line, Sheet, to_number
from lofkit.platforms.tables import cell
from lofkit.roster.classlist import ClassList
from lofkit.roster.receipts import Author
from lofkit.roster.students import Student, differ, name_key
from lofkit.term.grades import StudentGrade
from lofkit.term.warnings import warn
from lofkit.text import counted, some

Rows = dict[Line, list[str]]


def platform_authors(people: ClassList, lab: Lab, platform: str) -> Iterator[tuple[Author, str]]:
    """What the platform's downloads called each student, and that student's id."""
    for folder, each in people.submissions(lab).items():
        if each.receipt and each.receipt.platform == platform:
            authors = each.receipt.authors_of(folder)
            yield from zip(authors, (student.id for student in each.students), strict=False)


def other_rows(sheet: Sheet, people: ClassList, found: Rows, seen: set[str]) -> Rows:
    """For those whom no download names, as with work by mail: the one row that is surely theirs."""
    everyone = replace(people.roster, students=people.students(people.course.labs()))
    names = Counter(name_key(line.author.name) for line in sheet.lines)

    def student(author: Author) -> Student | None:
        if sheet.platform == "Canvas" and not everyone.by_identifier(author, "Canvas"):
            for id in filter(None, (author.number, author.email)):
                known = everyone.with_id(id)
                if len(known) == 1 and not differ(known[0].lms_user_id, author.platform_id):
                    return known[0]
        is_unclear = sheet.platform == "Moodle" and names[name_key(author.name)] > 1
        return everyone.match(author, sheet.platform, is_unclear)

    matches = {line: student(line.author) for line in sheet.lines if line not in found}
    ids = {line: each.id for line, each in matches.items() if each and each.id not in seen}
    claims = Counter(ids.values())
    return {line: [id] for line, id in ids.items() if claims[id] == 1}


def canvas_rows(sheet: Sheet, people: ClassList) -> Rows:
    labs = people.course.labs()
    ids = {a.platform_id: id for lab in labs for a, id in platform_authors(people, lab, "Canvas")}
    found = {line: [ids[id]] for line in sheet.lines if (id := line.author.platform_id) in ids}
    return found | other_rows(sheet, people, found, set(ids.values()))


def moodle_rows(sheet: Sheet, people: ClassList, lab: Lab) -> Rows:
    """Empty for another assignment's worksheet, in which the participants have other numbers."""
    authors = list(platform_authors(people, lab, "Moodle"))
    worksheet = Worksheet(sheet, [(author.platform_id, author.name) for author, _ in authors])
    found, seen = {}, set()
    receipts = [(each, each.receipt) for each in people.submissions(lab).values() if each.receipt]
    is_from_moodle = any(receipt.platform == "Moodle" for _, receipt in receipts)
    groups: Rows = {}
    for each, receipt in receipts:
        if receipt.platform == "Moodle" and not receipt.group:
            members = [student.id for student in each.students]
            groups |= dict.fromkeys(worksheet.group_lines(receipt.name), members)
    for author, id in authors:
        seen.add(id)
        line = worksheet.own_line(author.platform_id, author.name)
        if line and not differ(line.author.email, author.email):
            found[line] = [id]
    found |= groups
    if not found and (is_from_moodle or not people.roster.students):
        return {}
    return found | other_rows(sheet, people, found, seen)


def find_columns(sheet: Sheet, people: ClassList, labs: Sequence[Lab]) -> dict[Lab, int]:
    """For the term: the labs that the sheet has a column for."""
    if sheet.platform == "Canvas":
        named = [lab for lab in labs if canvas.columns_named_for(sheet, lab.name)]
        return {lab: canvas.find_column(sheet, lab) for lab in named}
    fitting = [lab for lab in labs if moodle_rows(sheet, people, lab)]
    if len(fitting) > 1:
        raise UserError(
            f"Moodle's worksheet is for one assignment. Name its lab, as in `lofkit export "
            f"{fitting[0].name} --into {sheet.table.path}`."
        )
    return {lab: min(sheet.maxima) for lab in fitting}


def place(
    sheet: Sheet, people: ClassList, lab: Lab, grades: list[StudentGrade]
) -> list[tuple[Line, list[StudentGrade]]]:
    """Each row with work, and whose grade goes there. Several have the same grade."""
    is_canvas = sheet.platform == "Canvas"
    rows = canvas_rows(sheet, people) if is_canvas else moodle_rows(sheet, people, lab)
    present = {grade.id: grade for grade in grades if grade.status != "missing"}
    places = [(line, [present[id] for id in ids if id in present]) for line, ids in rows.items()]
    return [(line, own) for line, own in places if own]


def fill(
    sheet: Sheet, people: ClassList, lab: Lab, column: int, grades: list[StudentGrade], allow: bool
) -> list[str]:
    """Returns warnings. Unmarked answers stop it, unless they are `allow`ed to count as 0."""
    maximum, mark = sheet.maximum(column), decimal_mark(sheet, column)
    places = place(sheet, people, lab, grades)
    if not places:
        raise UserError(
            f"No student with work for {lab.name} is in {sheet.table.path}. Download the sheet "
            "from the assignment whose submissions you imported, and import those first."
        )
    excused, capped, changed, kept, waiting = [], [], [], [], []
    for line, (grade, *_) in places:
        row, before = line.row, cell(line.row, column)
        if before.upper() == "EX":
            excused.append(grade)
        elif grade.score is None:
            kept += [grade] if before else []
        else:
            waiting += [grade.id] if grade.unmarked else []
            # As people round, with a half going up.
            score = round(grade.score / grade.maximum * maximum + 1e-9, 2)
            if sheet.platform == "Moodle" and score > maximum:
                score = maximum
                capped.append(grade)
            if before and not (NUMBER.fullmatch(before) and to_number(before) == score):
                changed.append(grade)
            row += [""] * (column + 1 - len(row))
            row[column] = f"{score:.2f}".replace(".", mark)
    if waiting and not allow:
        raise UserError(
            f"Written answers of {lab.name} are unmarked for {counted(len(waiting), 'student')}: "
            f"{some(waiting)}. Mark them with `lofkit mark {lab.name}` or in Formgrader, or pass "
            "--allow-unmarked to count them as 0."
        )
    placed = {grade.id for _, own in places for grade in own}
    return [
        f"Scores are in the column {sheet.table.header[column]!r}, out of {maximum:g}.",
        *warn(
            [g for g in grades if g.marks and g.id not in placed], "Scored, but not in the sheet"
        ),
        *warn(changed, "A different grade in the sheet was replaced"),
        *warn(kept, "Ungraded, so the sheet's earlier grade stands"),
        *warn(excused, "Excused in the sheet, and left so"),
        *warn(capped, "Cut to the maximum, since Moodle takes no more"),
    ]


def decimal_mark(sheet: Sheet, column: int) -> str:
    cells = [sheet.maxima[column], *(cell(line.row, column) for line in sheet.lines)]
    numbers = "".join(filter(NUMBER.fullmatch, cells))
    usual = "," if sheet.table.separator == ";" else "."
    return next((mark for mark in numbers if mark in ".,"), usual)


def drop_other_assignments(sheet: Sheet, filled: set[int]) -> None:
    """Canvas takes every cell of an upload, so an old sheet would undo newer grades."""
    others = sheet.maxima.keys() - filled
    for row in sheet.table.rows[sheet.table.top :]:
        row[:] = [text for column, text in enumerate(row) if column not in others]
