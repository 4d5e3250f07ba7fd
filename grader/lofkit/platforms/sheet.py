"""What Canvas's gradebook export and Moodle's grading worksheet have in common."""

import re
from dataclasses import dataclass

from lofkit.errors import UserError
from lofkit.platforms.tables import CsvFile, Row
from lofkit.roster.receipts import Author

NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")
MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, eq=False)
class Line:
    """A student's row. `group`, `status` and `time` are Moodle's."""

    row: Row
    author: Author
    group: str = ""
    status: str = ""
    time: str = ""


@dataclass(frozen=True)
class Sheet:
    """`maxima` has the text that gives each grade column's maximum."""

    platform: str
    table: CsvFile
    lines: list[Line]
    maxima: dict[int, str]

    def maximum(self, column: int) -> float:
        text = self.maxima[column]
        if not NUMBER.fullmatch(text) or MAY_BE_THOUSANDS.fullmatch(text) or not to_number(text):
            raise UserError(
                f"{self.table.path} gives no clear maximum for {self.table.header[column]!r} "
                f"(found {text!r}). Keep the sheet's Points Possible row or Maximum Grade column, "
                "with a number such as 100."
            )
        return to_number(text)


def to_number(text: str) -> float:
    return float(text.replace(",", "."))


def whole(text: str) -> str:
    """An id that a spreadsheet took for a number."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
