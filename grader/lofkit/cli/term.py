"""Commands about the class: its work coming in, and its grades going out."""

from pathlib import Path

import click

from lofkit.cli.arguments import EXISTING, FOLDER, find_lab


@click.command("import")
@click.argument("lab")
@click.argument("download", metavar="ZIP", type=EXISTING)
def import_(lab: str, download: Path) -> None:
    """Take in a Canvas, Moodle or Blackboard download, or a folder."""
    from lofkit.platforms.importing import import_download

    click.echo(import_download(find_lab(lab), download))


@click.command()
@click.argument("lab")
@click.option("--into", metavar="SHEET", type=EXISTING, help="Fill in the platform's own sheet.")
@click.option("-o", "--output", type=FOLDER, help="Write to this file instead of printing.")
@click.option("--allow-unmarked", is_flag=True, help="Count unmarked written answers as 0.")
def export(lab: str, into: Path | None, output: Path | None, allow_unmarked: bool) -> None:
    """Print the marks as CSV."""
    from lofkit.files import write_atomically
    from lofkit.term.export import check_destination, export

    if output:
        check_destination(output, into)
    content, warnings = export(find_lab(lab), into, allow_unmarked)
    if output:
        write_atomically(output, content)
    else:
        click.echo(content, nl=False)
    for warning in warnings:
        click.echo(warning, err=True)


COMMANDS = [import_, export]
