"""What a judge asks of a worker."""

from dataclasses import dataclass

from lofkit.lofcheck.calls import Calls


@dataclass(frozen=True)
class Import:
    """Load libraries ahead, so that no call is charged their time or memory. One reply."""

    modules: list[str]


@dataclass(frozen=True)
class Load:
    """Run statements, each a file name, a source and marshaled code. One reply to each.

    Afterward, `steps` name the last function that each was given.
    """

    statements: list[tuple[str, str, bytes]]
    steps: tuple[str, ...]


Request = Import | Load | Calls
