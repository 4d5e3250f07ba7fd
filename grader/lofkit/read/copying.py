"""Strong evidence that a submission carries a lab's own solution. Code alone is never evidence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lofkit.read.work import Cell

MARKER = re.compile(r"#+ ?(BEGIN|END) SOLUTION")
SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.S)
MODEL_ANSWER = re.compile(r"^# %% \[markdown\] question=.*\n((?:#(?! %%).*\n)*)", re.M)
COMMENT = re.compile(r"# (.+)")
COMMENT_WORDS = 8
PASSAGE_WORDS = 20


def words(text: str) -> list[str]:
    """Without numbers and symbols, which right answers share."""
    return re.findall(r"[^\W\d_]{2,}", text.lower())


def runs(text: str, length: int) -> Iterator[tuple[str, ...]]:
    found = words(text)
    return zip(*(found[start:] for start in range(length)), strict=False)


@dataclass(frozen=True)
class SolutionTraces:
    """Runs of words that stand in the solutions, and nowhere that a student can read."""

    comments: frozenset[tuple[str, ...]]
    passages: frozenset[tuple[str, ...]]

    @classmethod
    def of(cls, lab_files: Iterable[str], public: str) -> "SolutionTraces":
        text = "\n".join(lab_files)
        comments = [line for code in SOLUTION.findall(text) for line in COMMENT.findall(code)]

        def private(texts: list[str], length: int) -> frozenset[tuple[str, ...]]:
            found = frozenset(run for each in texts for run in runs(each, length))
            return found.difference(runs(public, length))

        return cls(
            private(comments, COMMENT_WORDS), private(MODEL_ANSWER.findall(text), PASSAGE_WORDS)
        )

    def found_in(self, cells: Iterable[Cell]) -> str:
        """The evidence, for the instructor, or nothing."""
        for cell in cells:
            if cell.kind == "code" and (marker := MARKER.search(cell.source)):
                return f'the marker "{marker[0]}"'
            prose = cell.source if cell.kind != "code" else " ".join(COMMENT.findall(cell.source))
            for what, known, length in (
                ("a comment of the solution", self.comments, COMMENT_WORDS),
                ("a passage of a model answer", self.passages, PASSAGE_WORDS),
            ):
                if run := next(filter(known.__contains__, runs(prose[:50_000], length)), None):
                    return f'{what} ("{" ".join(run[:8])}...")'
        return ""
