"""Splitting the answers among the markers."""

import itertools
import re
from collections.abc import Sequence

from lofkit.errors import UserError
from lofkit.marking.answers import Answer

LECTURER, PASSED = "lecturer", "passed"
NAME = re.compile(r'[^\W\d_][^\\/:*?"<>|\0-\x1f]{0,39}')  # it names a file on any system
SLACK = 0.1  # of a share, given up to keep a question with one marker


def marker_names(text: str) -> list[str]:
    names = [" ".join(name.split()) for name in re.split("[,;]", text) if name.strip()]
    for name in names or [text]:
        if not NAME.fullmatch(name) or name.casefold() == PASSED:
            raise UserError(
                f"{name!r} cannot name a marker's page. Give names that start with a letter, "
                "such as --markers ann,bo."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise UserError(f"--markers {text} names someone twice. Give each marker their own name.")
    return names


def split(answers: Sequence[Answer], count: int) -> list[Sequence[Answer]]:
    """`count` even runs of `answers`, which are in order of question."""
    share = len(answers) / count
    starts = [n for n in range(1, len(answers)) if answers[n].question != answers[n - 1].question]

    def cut(even: float) -> int:
        near = [start for start in starts if abs(start - even) <= SLACK * share]
        return min(near, key=lambda start: abs(start - even), default=round(even))

    cuts = [0, *(cut(n * share) for n in range(1, count)), len(answers)]
    return [answers[start:end] for start, end in itertools.pairwise(cuts)]
