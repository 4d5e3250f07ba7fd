"""Commands that write pages for students, markers and the lecturer."""

import click

from lofkit.cli.arguments import find_lab


@click.command()
@click.argument("lab")
def feedback(lab: str) -> None:
    """Write a page for each student, and a zip for the platform."""
    from lofkit.pages.feedback import write_feedback

    click.echo(write_feedback(find_lab(lab)))


@click.command()
@click.argument("lab")
def report(lab: str) -> None:
    """Write one page that shows what to reteach."""
    from lofkit.pages.report import write_report

    click.echo(write_report(find_lab(lab)))


COMMANDS = [feedback, report]
