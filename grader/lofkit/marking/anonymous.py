"""Taking the names and ids of the class out of an answer that a student has signed."""

import re
from collections.abc import Callable, Iterable

from lofkit.term.grades import StudentGrade

WORD = re.compile(r"data:image/[^)\s]*|\w+(?:[.@-]\w+)*")
SHORTEST_NAME, SHORTEST_NUMBER = 3, 5


def anonymizer(everyone: Iterable[StudentGrade], lab_text: str) -> Callable[[str], str]:
    """A word of `lab_text`, such as "Max" or 200000, belongs to the subject, and stays."""
    ids, names = set(), set()
    for each in everyone:
        ids |= {each.id, each.submission, *(each.result.claims.values() if each.result else ())}
        names |= set(WORD.findall(each.name.casefold()))
    ids = {id.casefold() for id in ids if len(id) >= SHORTEST_NUMBER or not id.isdigit()}
    subject = set(WORD.findall(lab_text.casefold()))

    def hidden(found: re.Match[str]) -> str:
        word = found[0].casefold()
        if len(word) < SHORTEST_NAME or word in subject:
            return found[0]
        is_name = word in names and not found[0].islower()  # "Long" may be one, and "long" is not
        return "▒▒▒" if is_name or word.partition("@")[0] in ids or word in ids else found[0]

    return lambda text: WORD.sub(hidden, text)
