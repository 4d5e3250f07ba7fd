"""`lofkit worksheet`. The command line imports this for --help, so heavy imports wait."""

from pathlib import Path

import click

from lofkit.errors import UserError
from lofkit.files import write_atomically


@click.command()
@click.option(
    "-n",
    "--variants",
    type=click.IntRange(min=1),
    default=4,
    show_default=True,
    help="How many different sheets.",
)
@click.option(
    "--method",
    type=click.Choice(["lof", "ard"]),
    default="lof",
    show_default=True,
    help="Classic LOF (lab 2) or simplified LOF (lab 1).",
)
@click.option(
    "--seed",
    metavar="TEXT",
    help="Private text that picks the sheets.  [default: the course's seed]",
)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write.  [default: worksheets]",
)
def worksheet(variants: int, method: str, seed: str | None, output: Path | None) -> None:
    """Write printable exam variants, and their worked keys.

    One seed always gives the same sheets, and asking for more keeps the earlier ones. For a
    retake, give another seed and another folder.
    """
    from lofkit.course import Course

    from .exams import EXAMS, pages, variants_on

    home = Path()
    if seed is None:
        try:
            course = Course.open(Path.cwd())
        except UserError as refusal:
            raise UserError(f"{refusal} Or give --seed with some private text.") from None
        seed, home = course.settings.seed, course.root
    if not seed.strip():
        raise UserError("The seed is empty. Give --seed some text that students cannot guess.")

    folder = output or home / "worksheets"
    exam = EXAMS[method]
    datasets = exam.variants(seed, variants)
    texts = pages(exam, datasets)
    files = {folder / f"{method}-{part}.html": text for part, text in texts.items()}
    for path, text in files.items():
        # The file may be the key to an exam that is already printed, so it can only grow.
        old = (
            variants_on(path.read_text(encoding="utf-8", errors="replace"))
            if path.exists()
            else None
        )
        if old is not None and not (old and old[:variants] == variants_on(text)[: len(old)]):
            raise UserError(f"{path} holds other sheets. Move it away, or name a folder with -o.")
        if old and len(old) > variants:
            raise UserError(
                f"{path} has these sheets already, among its {len(old)}. Print the first "
                f"{variants}, or name another folder with -o."
            )
    for path, text in files.items():
        write_atomically(path, text)
        click.echo(f"Wrote {path}.")
    if (unlike := len({exam.score_set(each.to_numpy()) for each in datasets})) < variants:
        click.echo(f"After variant {unlike}, the points are new, but the scores repeat.")
    click.echo("Print them from a browser. Each variant starts a new page.")
