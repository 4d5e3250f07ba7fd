"""`lofkit demo`. The command line imports this for --help, so heavy imports wait."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
def demo(folder: Path | None) -> None:
    """Make a course and grade a sample class in it."""
    from .demo import demo

    names = (Path(f"lofkit-demo-{n}" if n > 1 else "lofkit-demo") for n in range(1, 1000))
    folder = folder or next(name for name in names if not name.exists())
    click.echo(f"Making a course in {folder} and handing in a sample class...")
    click.echo(demo(folder))
