"""What a judge asks of a worker."""

from collections.abc import Mapping
from dataclasses import dataclass

from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.personal import Personal


@dataclass(frozen=True)
class Import:
    """Load libraries ahead, so that no call is charged their time or memory. One reply."""

    modules: list[str]


@dataclass(frozen=True)
class Load:
    """Run statements, each a file name, a source and marshaled code. One reply to each.

    Afterward, `steps` name the last function that each was given. `personal` serves `my_data`.
    """

    statements: list[tuple[str, str, bytes]]
    steps: tuple[str, ...]
    personal: Mapping[str, Personal]


Request = Import | Load | Calls
