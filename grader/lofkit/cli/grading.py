"""The command that grades code."""

import sys
from collections.abc import Iterable
from typing import Any

import click

from lofkit.cli.arguments import find_lab
from lofkit.errors import UserError


@click.command()
@click.argument("lab")
@click.option("--force", is_flag=True, help="Also grade what has not changed.")
def grade(lab: str, force: bool) -> None:
    """Grade what changed, on all cores."""
    from lofkit.grade import grade

    def progress(results: Iterable[Any], total: int) -> Iterable[Any]:
        hidden = not (total and sys.stderr.isatty())
        with click.progressbar(
            results, total, show_pos=True, file=sys.stderr, hidden=hidden
        ) as bar:
            yield from bar

    found = find_lab(lab)
    if not found.students():
        raise UserError(f"Nothing is in {found.submitted('ID')}. Run `lofkit import {lab} ZIP`.")
    run = grade(found, force=force, progress=progress)
    click.echo(run.summary())
    sys.exit(int(run.has_faults))


COMMANDS = [grade]
