"""Times as people and platforms write them."""

import contextlib
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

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
    text = text.strip()[:100]
    numbers = YEAR_FIRST.match(text) or YEAR_LAST.search(text)
    rest = text.replace(numbers[0], "", 1).removeprefix("T") if numbers else text
    has_clock = HAS_CLOCK.search(rest)
    time = None
    if (has_clock or end_of_day) and (numbers or re.search(r"\d{4}", text)):
        import dateparser  # slow to load

        with contextlib.suppress(ValueError):
            spelled = f"{numeric_date(numbers[0], order):%d %B %Y} {rest}" if numbers else text
            time = dateparser.parse(spelled, settings={"STRICT_PARSING": True})
    if time is None or not 1970 < time.year < 3000:
        raise UserError(f"{text!r} is not a date with a time. Write it like {EXAMPLE}.")
    return time if has_clock else time.replace(hour=23, minute=59, second=59)


def numeric_date(text: str, order: str) -> date:
    """A parser would swap the day and the month to make a wrong date fit."""
    first, second, third = map(int, re.split(r"[-/.]", text))
    if first > 999:
        return date(first, second, third)
    if not (order := order or date_order([text])) and first != second:
        raise UserError(f"{text!r} may have the day or the month first. Write it like {EXAMPLE}.")
    day, month = (second, first) if order == "MDY" else (first, second)
    return date(third if third > 99 else 2000 + third, month, day)


def to_utc(time: datetime) -> datetime:
    """As nbgrader keeps times. One without a zone is in this computer's."""
    return time.astimezone(UTC).replace(tzinfo=None)


def show_time(utc: datetime) -> str:
    return f"{utc.replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M %Z}"
