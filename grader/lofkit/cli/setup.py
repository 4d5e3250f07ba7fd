"""Commands that make a course and deploy it."""

from pathlib import Path

import click

from lofkit.cli.arguments import EXISTING, FOLDER, find_lab


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--lab", "labs", multiple=True, help="Take only this lab. May be repeated.")
@click.option(
    "--from",
    "old",
    metavar="OLD",
    type=EXISTING,
    help="Take the labs and policies of an earlier course, without its seed and students.",
)
def init(folder: Path, labs: tuple[str, ...], old: Path | None) -> None:
    """Make a ready nbgrader course in a new or empty folder."""
    from lofkit.author.init import init

    course = init(folder, labs, old)
    click.echo(f"Made {course.root}, with {', '.join(course.lab_names())}.")
    if old:
        click.echo(
            "For the kit's latest labs, run `lofkit upgrade`, then `lofkit build --new-data`."
        )
    click.echo("Give students a folder from release/, or a notebook from standalone/.")
    click.echo("Keep everything else private.")


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option(
    "--keep",
    metavar="LAB",
    multiple=True,
    help="Students have this lab already, so keep its text and data. May be repeated.",
)
@click.option("--undo", is_flag=True, help="Go back to before the last upgrade.")
def upgrade(yes: bool, keep: tuple[str, ...], undo: bool) -> None:
    """Take the installed kit's labs and suites, and keep your edits."""
    from lofkit.author.kit import installed_material
    from lofkit.course import Course
    from lofkit.upgrade.apply import apply
    from lofkit.upgrade.plan import Plan, plan_undo, plan_upgrade

    course = Course.open(Path.cwd())
    handed_out = [course.lab(name).name for name in keep]

    def make_plan() -> Plan:
        click.echo("Trying it on a copy of the course, which can take minutes.", err=True)
        return plan_undo(course) if undo else plan_upgrade(course, installed_material(), handed_out)

    def agree(plan: Plan) -> bool:
        click.echo("\n".join(plan.lines))
        return yes or not plan.changes or click.confirm("Go ahead?", abort=True)

    if not apply(course, make_plan, agree):
        click.echo("The course is up to date.")
    else:
        click.echo("Undone." if undo else "Upgraded. To go back: lofkit upgrade --undo")


@click.command()
@click.argument("lab")
def gradescope(lab: str) -> None:
    """Write an autograder zip for Gradescope."""
    from lofkit.gradescope.bundle import write_bundle

    click.echo(write_bundle(find_lab(lab)))


COMMANDS = [init, upgrade, gradescope]
