"""Commands for writing labs."""

import shutil
import sys
from pathlib import Path

import click


@click.command()
@click.argument("lab")
def new(lab: str) -> None:
    """Write a small working lab and suite, to edit into your own."""
    from lofkit.author.material import Material
    from lofkit.author.new import write_new_lab

    for path in write_new_lab(Material.find(Path.cwd()), lab):
        click.echo(f"Wrote {path}.")
    click.echo(f"Edit both, then run `lofkit build {lab}` and `lofkit verify {lab}`.")


@click.command()
@click.argument("labs", metavar="[LAB]...", nargs=-1)
@click.option(
    "--new-data", is_flag=True, help="Make new personal data. Only before students begin."
)
def build(labs: tuple[str, ...], new_data: bool) -> None:
    """Regenerate the labs after an edit to solutions/ or suites/."""
    from lofkit.author.build import build
    from lofkit.author.material import Material
    from lofkit.author.standalone import standalone_path

    material = Material.find(Path.cwd())
    if course := material.course:
        with course.lock():
            for lab in list(map(course.lab, labs)) or course.labs():
                build(lab, new_data=new_data, say=click.echo)
                click.echo(f"Built {lab.release}.")
        return
    with material.trial_course(labs) as trial:
        for lab in trial.labs():
            build(lab, gradebook=False)
            material.standalone.mkdir(exist_ok=True)
            shutil.copy(standalone_path(lab), material.standalone)
            shutil.rmtree(material.released / lab.name, ignore_errors=True)
            click.echo(f"Built {shutil.copytree(lab.release, material.released / lab.name)}.")


@click.command()
@click.argument("labs", metavar="[LAB]...", nargs=-1)
def verify(labs: tuple[str, ...]) -> None:
    """Prove the labs sound: marks, mistakes, hints, notebooks and leaks."""
    from lofkit.author.material import Material
    from lofkit.author.verify import verify
    from lofkit.run.support import PROTECTIONS

    material, failed = Material.find(Path.cwd()), False
    with material.trial_course(labs) as trial:
        for lab in trial.labs():
            problems, checked = verify(lab, material)
            click.echo(f"{lab.name}: {'NOT sound' if problems else 'sound'} ({checked}).")
            click.echo("".join(f"  {problem}\n" for problem in problems), nl=False)
            failed |= bool(problems)
    click.echo(f"Protection: {PROTECTIONS[trial.settings.confinement]}.")
    sys.exit(int(failed))


COMMANDS = [new, build, verify]
