"""The people of a class, and the one among them that a platform means."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from lofkit.roster.receipts import Author

Index = dict[str, list["Student"]]


@dataclass(frozen=True)
class Student:
    """`on_roster` is false for one who left the class, and for the author of unmatched work."""

    id: str
    name: str = ""
    email: str = ""
    lms_user_id: str = ""
    group: str = ""
    other_ids: list[str] = field(default_factory=list)
    on_roster: bool = True

    @property
    def first_and_last_name(self) -> tuple[str, str]:
        last, comma, first = self.name.partition(", ")
        if not comma:
            first, _, last = self.name.rpartition(" ")
        return first, last

    @property
    def ids(self) -> set[str]:
        return {fold(id) for id in (self.id, self.email, self.lms_user_id, *self.other_ids) if id}


def fold(id: str) -> str:
    return unicodedata.normalize("NFKC", id).strip().casefold()


def slug(text: str) -> str:
    """Text as a folder's name."""
    return (
        re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", text))[:48].strip("._@-")
        or "student"
    )


def words(name: str) -> list[str]:
    """Without accents and punctuation, which platforms drop from file names."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", letters))


def name_key(name: str) -> str:
    return "".join(words(name))


def name_keys(name: str) -> set[str]:
    """Anna de Wit is also "de Wit, Anna", and Canvas's dewitanna."""
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def differ(first: str, second: str) -> bool:
    return bool(first and second) and fold(first) != fold(second)


@dataclass(frozen=True)
class Roster:
    """Without `students`, the course has no roster.

    `aliases` are the lecturer's word that an id is a student's. `past_groups` keep, by lab and
    student, the groups of labs that had work when the roster's groups changed.
    """

    students: list[Student] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    past_groups: dict[str, dict[str, str]] = field(default_factory=dict)

    def index(self, keys: Callable[[Student], Iterable[str]]) -> Index:
        found = defaultdict(list)
        for student in self.students:
            for key in filter(None, keys(student)):
                found[key].append(student)
        return dict(found)

    @functools.cached_property
    def by_id(self) -> Index:
        return self.index(lambda student: [fold(student.id)])

    @functools.cached_property
    def by_lms_id(self) -> Index:
        return self.index(lambda student: [fold(student.lms_user_id)])

    @functools.cached_property
    def by_any_id(self) -> Index:
        return self.index(lambda student: student.ids)

    @functools.cached_property
    def by_name(self) -> Index:
        return self.index(lambda student: name_keys(student.name))

    @functools.cached_property
    def has_ids_of_its_own(self) -> bool:
        """Then an id that equals one of Canvas's does so by chance."""
        return any(differ(student.id, student.lms_user_id) for student in self.students)

    def groups(self, lab: str) -> dict[str, str]:
        """Each student's group in a lab."""
        present = {each.id: each.group for each in self.students if each.group and each.on_roster}
        return self.past_groups.get(lab, present)

    def with_id(self, id: str) -> list[Student]:
        """The roster's own ids come before emails and the platform's ids."""
        id = fold(self.aliases.get(fold(id), id))
        return self.by_id.get(id) or self.by_any_id.get(id, [])

    def find(self, text: str) -> Student | None:
        """The one student with this id, email or full name."""
        found = self.with_id(text) or self.by_name.get(name_key(text), [])
        return found[0] if len(found) == 1 else None

    def match(self, author: Author, platform: str, has_namesake: bool = False) -> Student | None:
        """The author's entry in the roster, if that is certain."""
        found = self.by_identifier(author, platform)
        if not found and not has_namesake:
            found = self.by_likeness(author, platform)
        return found[0] if len(found) == 1 else None

    def by_identifier(self, author: Author, platform: str) -> list[Student]:
        if platform == "Canvas":
            return self.by_lms_id.get(fold(author.platform_id), [])
        if platform == "Moodle":  # whose participant ids differ from one assignment to the next
            return self.by_any_id.get(fold(author.email)) or self.with_id(author.number)
        return self.with_id(author.platform_id)

    def by_likeness(self, author: Author, platform: str) -> list[Student]:
        """By the name, or by an id that may be the same by chance, where nothing speaks against."""
        name = author.platform_id if platform == "plain" else author.name
        named = self.by_name.get(name_key(name), [])
        same_id = self.by_id.get(fold(author.id), [])
        if platform == "Canvas" and self.has_ids_of_its_own:
            same_id = []
        if found_before := self.by_id.get(fold(author.student)):
            named = [each for each in named if each in found_before] or named or found_before
        elif platform == "Canvas" and same_id and named:
            named = [each for each in named if each in same_id]
        else:
            named = named or same_id
        canvas_id = author.platform_id if platform == "Canvas" else ""
        return [
            student
            for student in named
            if not differ(student.email, author.email)
            and not differ(student.lms_user_id, canvas_id)
        ]

    def identify(self, author: Author, platform: str, has_namesake: bool = False) -> Student:
        """The author as a student. One who is not on the roster gets an id that nobody has."""
        id, number = author.id, f"_{author.platform_id}"
        is_shared = len(self.by_name.get(name_key(author.name), [])) > 1
        if platform == "Moodle" and is_shared and not author.email:
            id = id.removesuffix(number) + number  # in another lab, it may be the namesake
        id = f"{id}_{platform.lower()}" if fold(id) in self.by_id else id
        student = None if fold(id) in self.aliases else self.match(author, platform, has_namesake)
        student = student or Student(id, author.name, author.email, on_roster=False)
        if alias := self.aliases.get(fold(student.id)):
            return self.find(alias) or Student(alias, student.name, on_roster=False)
        return student
