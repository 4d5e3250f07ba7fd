"""Times as people and platforms write them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from lofkit.errors import UserError

YEAR_FIRST = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?")
YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
HAS_CLOCK = re.compile(r"\d\s*[:h時时]\s*\d|\d\s*[ap]\.?m\b|\d\.\d\d$|noon", re.IGNORECASE)
EXAMPLE = "2027-03-01 17:30"


def date_order(texts: Iterable[str]) -> str:
    """DMY or MDY if any of these dates shows which it is, else the empty string."""
    for found in filter(None, map(YEAR_LAST.search, texts)):
        if int(found[3]) > 12:
            return "MDY"
        if int(found[1]) > 12 or found[2] == ".":
            return "DMY"
    return ""


def parse_time(text: str, order: str = "", end_of_day: bool = False) -> datetime:
    """In any language. It has a zone only if the text names one."""
    import dateparser  # slow to load

    text, settings, languages = text.strip(), {"STRICT_PARSING": True}, None
    if YEAR_FIRST.match(text):
        order, languages = "YMD", ["en"]
    elif found := YEAR_LAST.search(text):
        order = order or date_order([text]) or ("DMY" if int(found[1]) == int(found[3]) else "")
        if not order:
            raise UserError(
                f"{text!r} may have the day or the month first. Write it like {EXAMPLE}."
            )
    else:
        order = ""
    options = settings | {"DATE_ORDER": order} if order else settings
    time = dateparser.parse(text[:100], languages=languages, settings=options)
    has_clock = HAS_CLOCK.search(YEAR_LAST.sub("", YEAR_FIRST.sub("", text)))
    if time is None or not 1970 < time.year < 3000 or not (has_clock or end_of_day):
        raise UserError(f"{text!r} is not a date with a time. Write it like {EXAMPLE}.")
    return time if has_clock else time.replace(hour=23, minute=59, second=59)


def to_utc(time: datetime) -> datetime:
    """As nbgrader keeps times. One without a zone is in this computer's."""
    return time.astimezone(UTC).replace(tzinfo=None)


def show_time(utc: datetime) -> str:
    return f"{utc.replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M %Z}"
