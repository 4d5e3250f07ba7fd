"""Commands that write pages for students, markers and the lecturer."""

from pathlib import Path

import click

from lofkit.cli.arguments import find_lab


@click.command()
@click.argument("lab")
@click.argument(
    "files",
    metavar="[FILE]...",
    nargs=-1,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--markers", metavar="A,B", help="Share the answers among these people.")
@click.option("--all", "everything", is_flag=True, help="Include answers that have a mark.")
@click.option("--take", is_flag=True, help="Put the marks in each FILE into the gradebook.")
@click.option("--overwrite", is_flag=True, help="With --take, replace marks that differ.")
def mark(
    lab: str,
    files: tuple[Path, ...],
    markers: str | None,
    everything: bool,
    take: bool,
    overwrite: bool,
) -> None:
    """Write pages for marking written answers, or take the marks.

    Each marker gets marking/LAB/NAME.html, and sends back the CSV that its Save button downloads.
    """
    if take != bool(files) or (overwrite and not take) or (take and (markers or everything)):
        raise click.UsageError(
            f"To write pages: lofkit mark {lab} [--markers A,B] [--all]\n"
            f"To take the saved marks: lofkit mark {lab} --take FILE... [--overwrite]"
        )
    from lofkit.marking.shares import marker_names
    from lofkit.pages.marking import take_marks, write_pages

    if take:
        click.echo(take_marks(find_lab(lab), files, overwrite=overwrite))
    else:
        names = [] if markers is None else marker_names(markers)
        click.echo(write_pages(find_lab(lab), names, everything=everything))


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


COMMANDS = [mark, feedback, report]
