"""Arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from lofkit.course import Lab

FOLDER = click.Path(path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)


def find_lab(name: str) -> "Lab":
    from lofkit.course import Course

    return Course.open(Path.cwd()).lab(name)
