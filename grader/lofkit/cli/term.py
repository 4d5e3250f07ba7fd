"""Commands about the class: its work coming in, and its grades going out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lofkit.cli.arguments import EXISTING, FOLDER, find_lab

if TYPE_CHECKING:
    from lofkit.course import Course


def find_course() -> "Course":
    from lofkit.course import Course

    return Course.open(Path.cwd())


@click.command()
@click.argument("file", required=False, type=EXISTING)
@click.option("--regroup", metavar="LAB", multiple=True, help="Change this lab's groups too.")
def roster(file: Path | None, regroup: tuple[str, ...]) -> None:
    """Load the class from a CSV or a platform's sheet, or print it."""
    from lofkit.term.enrollment import class_csv, load_class

    if file:
        click.echo(load_class(find_course(), file, [find_lab(lab) for lab in regroup]))
    elif regroup:
        raise click.UsageError("--regroup needs the roster's FILE.")
    else:
        click.echo(class_csv(find_course()), nl=False)


@click.command()
@click.argument("unknown")
@click.argument("id")
def match(unknown: str, id: str) -> None:
    """Say that work listed as UNKNOWN is by the student ID."""
    from lofkit.term.enrollment import match

    click.echo(match(find_course(), unknown, id))


@click.command("import")
@click.argument("lab")
@click.argument("download", metavar="ZIP", type=EXISTING)
@click.option(
    "--sheet", metavar="SHEET", type=EXISTING, help="Moodle's worksheet: times, drafts and groups."
)
def import_(lab: str, download: Path, sheet: Path | None) -> None:
    """Take in a Canvas, Moodle or Blackboard download, or a folder."""
    from lofkit.platforms.importing import import_download

    click.echo(import_download(find_lab(lab), download, sheet))


@click.command()
@click.argument("lab")
@click.argument("id")
@click.option("--until", metavar="TIME", help='Such as "2027-03-08 17:00", in your time zone.')
@click.option("--days", metavar="N", type=float, help="After the due date. 0 takes it back.")
def extend(lab: str, id: str, until: str | None, days: float | None) -> None:
    """Grant an extension, before or after the work is in."""
    from lofkit.term.decide import extend

    click.echo(extend(find_lab(lab), id, until, days))


@click.command()
@click.argument("lab")
@click.argument("id")
@click.argument("time", metavar="TIME", nargs=-1, required=True)
def time(lab: str, id: str, time: tuple[str, ...]) -> None:
    """Say when work was handed in, such as 2027-03-02 09:15."""
    from lofkit.term.decide import give_time

    click.echo(give_time(find_lab(lab), id, " ".join(time)))


@click.command()
@click.argument("lab")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("-m", "--note", metavar="NOTE", default="", help="For your records and the export.")
def resolve(lab: str, ids: tuple[str, ...], note: str) -> None:
    """End the review of work that you have looked at."""
    from lofkit.term.decide import resolve

    click.echo(resolve(find_lab(lab), ids, note))


@click.command()
@click.argument("lab", required=False)
def status(lab: str | None) -> None:
    """Show where each lab stands, and the next command."""
    from lofkit.term.status import status

    click.echo(status(find_course(), find_lab(lab) if lab else None))


@click.command()
@click.argument("lab", required=False)
@click.option("--into", metavar="SHEET", type=EXISTING, help="Fill in the platform's own sheet.")
@click.option("-o", "--output", type=FOLDER, help="Write to this file instead of printing.")
@click.option("--allow-unmarked", is_flag=True, help="Count unmarked written answers as 0.")
def export(lab: str | None, into: Path | None, output: Path | None, allow_unmarked: bool) -> None:
    """Print a lab's marks as CSV or, with no lab, the term's."""
    from lofkit.files import write_atomically
    from lofkit.term.export import check_destination, export, export_term

    if output:
        check_destination(output, into)
    if lab:
        content, warnings = export(find_lab(lab), into, allow_unmarked)
    else:
        content, warnings = export_term(find_course(), into, allow_unmarked)
    if output:
        write_atomically(output, content)
    else:
        click.echo(content, nl=False)
    for warning in warnings:
        click.echo(warning, err=True)


COMMANDS = [roster, match, import_, extend, time, resolve, status, export]
