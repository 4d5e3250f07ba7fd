"""Moodle's grading worksheet, whose headings and statuses may be in any language."""

import re
from collections import defaultdict
from dataclasses import replace

from lofkit.errors import UserError
from lofkit.platforms.sheet import NUMBER, Line, Sheet, to_number, whole
from lofkit.platforms.tables import CsvFile, cell
from lofkit.platforms.times import date_order, parse_time
from lofkit.roster.receipts import Author, Receipt
from lofkit.roster.students import name_key, name_keys, slug

PARTICIPANT = re.compile(r"\D+(\d+)")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
STATUS = ("Status", "Statut", "Estado", "Estatus", "Stato", "Estat", "Stan", "Stav", "Tila")
GROUP = ("Group", "Gruppe", "Groupe", "Groep", "Grupo", "Gruppo", "Grup", "Grupa", "Grupp", "Ryhmä")
ID_NUMBER = ("ID number", "Matrikelnummer", "ID-Nummer", "Numéro d'identification", "Número de ID")
DRAFT = re.compile(r"(?i)draft|entwurf|brouillon|concept|borrador|bozza|rascunho|esborrany|utkast")
LATE = re.compile(r"(?i)((?:\d+ [a-z]+ )+)late\b")
HAS_DUE_DATE = re.compile(r"(?i)\b(late|overdue|extension granted)\b")
SECONDS = {"yea": 365 * 86400, "day": 86400, "hou": 3600, "min": 60, "sec": 1}


def read_moodle(table: CsvFile) -> Sheet | None:
    header = table.header
    first = table.column("Identifier", next(filter(None, header))) or 0
    rows = [row for row in table.body if PARTICIPANT.fullmatch(cell(row, first))]
    values = [{cell(row, i) for row in rows} - {"", "-"} for i in range(len(header))]
    grade, maximum = table.column("Grade"), table.column("Maximum Grade")
    name, time = table.column("Full name"), table.column("Last modified (submission)")
    status, group = table.column(*STATUS), table.column(*GROUP)
    if grade is None or maximum is None:  # translated, so go by the order of Moodle's columns
        pairs = range(first + 1, len(header) - 1)
        found = [i for i in pairs if header[i] and are_grades_out_of(values[i], values[i + 1])]
        if not found:
            return None
        grade, maximum = found[-1], found[-1] + 1
        name = None if first + 1 in (status, group, grade) else first + 1
        times = [i for i in range(maximum + 1, len(header)) if header[i] and are_times(values[i])]
        time = times[0] if len(times) > 1 else None  # the last is the grade's
    emails = (i for i in range(grade) if values[i] and all(map(EMAIL.fullmatch, values[i])))
    email = table.column("Email address", "Email") or next(emails, None)
    number = table.column(*ID_NUMBER, "Username")

    def line(row: list[str]) -> Line:
        participant = re.sub(r"\D", "", cell(row, first))
        details = cell(row, name), cell(row, email), whole(cell(row, number))
        author = Author(slug(cell(row, name).lower()), participant, *details)
        return Line(row, author, cell(row, group), cell(row, status), cell(row, time).strip("-"))

    distinct = {
        to_number(text) if NUMBER.fullmatch(text) else text: text for text in values[maximum]
    }
    maxima = {grade: " or ".join(sorted(distinct.values()))}
    return Sheet("Moodle", table, [line(row) for row in rows], maxima)


def are_grades_out_of(grades: set[str], maxima: set[str]) -> bool:
    cells = grades | maxima
    if len(maxima) != 1 or not all(map(NUMBER.fullmatch, cells)):
        return False
    return max(map(to_number, cells)) == to_number(*maxima)


def are_times(texts: set[str]) -> bool:
    return all(len(text) < 80 and re.search(r"\d[:.h]\d\d", text) for text in texts)


def stated_lateness(status: str) -> float:
    """From a status such as "Submitted for grading - 2 days 3 hours late"."""
    parts = re.findall(r"(\d+) (\w{3})", found[1].lower()) if (found := LATE.search(status)) else []
    return float(sum(int(count) * SECONDS.get(unit, 0) for count, unit in parts))


class Worksheet:
    """Finds the rows that the `entries` of a download stand for, given their numbers and names."""

    def __init__(self, sheet: Sheet, entries: list[tuple[str, str]]) -> None:
        self.sheet = sheet
        self.participants = {line.author.platform_id: line for line in sheet.lines}
        self.groups = defaultdict(list)
        for line in sheet.lines:
            if line.group:
                self.groups[name_key(line.group) or line.group].append(line)
        self.order = date_order(line.time for line in sheet.lines)
        self.has_due_date = any(HAS_DUE_DATE.search(line.status) for line in sheet.lines)
        agreeing = [entry for entry in entries if self.has_name(*entry)]
        has_names = any(line.author.name for line in sheet.lines)
        self.trusts_numbers = not self.groups and (
            2 * len(agreeing) > len(entries) or not has_names
        )

    def has_name(self, participant: str, name: str) -> bool:
        """Before Moodle 4.1, each member has a folder named for both the group and themselves."""
        if (line := self.participants.get(participant)) is None:
            return False
        known = line.author.name
        return name_key(name) in {*name_keys(known), name_key(f"{line.group} {known}")}

    def own_line(self, participant: str, name: str) -> Line | None:
        """The number in a group's folder is the group's, and may be some participant's too.

        So the name must agree, unless most names show that a student has only changed theirs.
        """
        is_theirs = self.trusts_numbers or self.has_name(participant, name)
        return self.participants.get(participant) if is_theirs else None

    def group_lines(self, name: str) -> list[Line]:
        lines = self.groups.get(name_key(name) or name, [])
        exact = [line for line in lines if line.group == name]
        return lines if len({line.group for line in lines}) == 1 else exact

    def explain(self, receipt: Receipt) -> Receipt | None:
        """The receipt with its authors, time and status, if the worksheet has it."""
        members = self.group_lines(receipt.name)
        line = members[0] if members else self.own_line(receipt.platform_id, receipt.name)
        if line is None:
            return None
        lines = members or [line]
        try:
            time = parse_time(line.time, self.order).isoformat() if line.time else ""
        except UserError as error:
            raise UserError(
                f"{self.sheet.table.place(line.row)}: {error} Or give the worksheet as Moodle "
                "wrote it. Nothing was imported."
            ) from None
        # Moodle's extensions are by member, and any member's is the group's.
        late = min(stated_lateness(each.status) for each in lines)
        return replace(
            receipt,
            authors=[replace(e.author, name=e.author.name or receipt.name) for e in lines],
            group=line.group if members else "",
            draft=bool(DRAFT.match(line.status)),
            seconds_late=late if self.has_due_date else None,
            time=time,
        )
