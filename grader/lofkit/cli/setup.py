"""Commands that make a course and deploy it."""

from pathlib import Path

import click

from lofkit.cli.arguments import FOLDER, find_lab


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--lab", "labs", multiple=True, help="Take only this lab. May be repeated.")
def init(folder: Path, labs: tuple[str, ...]) -> None:
    """Make a ready nbgrader course in a new or empty folder."""
    from lofkit.author.init import init

    course = init(folder, labs)
    click.echo(f"Made {course.root}, with {', '.join(course.lab_names())}.")
    click.echo("Give students a folder from release/. Keep everything else private.")


@click.command()
@click.argument("lab")
def gradescope(lab: str) -> None:
    """Write an autograder zip for Gradescope."""
    from lofkit.gradescope.bundle import write_bundle

    click.echo(write_bundle(find_lab(lab)))


COMMANDS = [init, gradescope]
