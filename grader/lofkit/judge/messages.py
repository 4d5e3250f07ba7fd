"""What the pool and its judges say to each other."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lofkit.record.result import Result


@dataclass(frozen=True)
class Job:
    """`own_ids` are those by which the roster knows the student, if there is one."""

    student: str
    own_ids: frozenset[str] | None = None


@dataclass(frozen=True)
class Graded:
    result: "Result"


@dataclass(frozen=True)
class Refused:
    """Nothing can be graded until the user fixes this."""

    message: str


@dataclass(frozen=True)
class Crashed:
    """This judge cannot go on. Another may."""

    cause: str


Reply = Graded | Refused | Crashed
