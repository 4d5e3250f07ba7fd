"""The options that commands share, and the step from FILE to a table."""

import csv
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lofref.display import one_line
from lofref.metrics import ALIASES, METRICS

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def tell(*lines: str) -> None:
    """Remarks go to stderr, so that a pipe carries results alone."""
    for line in lines:
        click.echo(one_line(line, 500), err=True)


def method(*names: str) -> Decorator:
    kind = click.Choice(names)
    return click.option("--method", type=kind, default="lof", show_default=True, help=_key(names))


def methods(*names: str) -> Decorator:
    help = f"{_key(names)} May be repeated.  [default: all]"
    kind = click.Choice(names)
    return click.option("--method", "methods", type=kind, default=names, multiple=True, help=help)


def _key(names: tuple[str, ...]) -> str:
    meanings = {
        "lof": "classic LOF",
        "ard": "simplified LOF",
        "kdist": "k-distance",
        "iforest": "Isolation Forest",
    }
    return "; ".join(f"{name}: {meanings[name]}" for name in names) + "."


def output(*flags: str, suffixes: tuple[str, ...], **settings: Any) -> Decorator:
    """A file to write, checked before any work is done."""

    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}.")
        if path and not path.parent.is_dir():
            raise click.BadParameter(f"there is no folder {str(path.parent)!r}. Create it first.")
        return path

    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(*flags, type=kind, callback=check, show_default=True, **settings)


point = click.option("--point", help="A point's name, or its number from 1.")


def threshold(help: str) -> Decorator:
    return click.option("--threshold", type=float, help=help)


def _names(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str]:
    return [name.strip() for row in csv.reader((text or "").splitlines()) for name in row]


def _character(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text in ("tab", r"\t"):
        return "\t"
    if text is not None and len(text) != 1:
        raise click.BadParameter("give one character, or the word tab.")
    return text


_READING: dict[str, dict[str, Any]] = {
    "columns": {
        "callback": _names,
        "metavar": "A,B",
        "help": "Coordinates, by name or number from 1.  [default: all with numbers]",
    },
    "header": {"type": click.IntRange(0), "metavar": "ROW", "help": "Row of names; 0 for none."},
    "separator": {"callback": _character, "metavar": "CHAR", "help": "What divides the cells."},
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark."},
    "encoding": {"default": "utf-8-sig", "help": "Of a text file.  [default: UTF-8]"},
    "sheet": {"help": "Of a workbook.  [default: the first with numbers]"},
}


def on_table(group: click.Group, function: Command) -> click.Command:
    """Add a command that is handed FILE as a table, and whose errors show no traceback."""

    @group.command()
    @click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
    @click.option("-k", type=int, help="How many neighbors, not counting the point itself.")
    @click.option(
        "--metric",
        type=click.Choice([*METRICS, *ALIASES], case_sensitive=False),
        metavar=f"[{'|'.join(METRICS)}]",
        help="[default: manhattan for ard, else euclidean]",
    )
    @functools.wraps(function)
    def command(file: Path, **options: Any) -> None:
        if options["k"] is None and options.get("method") != "iforest":
            raise click.UsageError("Missing option '-k'. Try -k 20, or less for a small file.")
        for path in options.values():
            if isinstance(path, Path) and path.exists() and path.samefile(file):
                raise click.UsageError(f"Writing {path} would replace FILE. Give another name.")
        from lofref.reading import read_table

        try:
            table = read_table(file, **{name: options.pop(name) for name in _READING})
            used = ", ".join(table.points.columns)
            tell(f"{len(table.points):,} points. Columns used: {used}.", *table.notes)
            function(table, **options)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except (ValueError, OSError) as error:
            raise click.ClickException(one_line(error)) from error
        except MemoryError as error:
            raise click.ClickException(
                f"Out of memory: {str(error) or 'use fewer rows'}."
            ) from error

    for name, settings in _READING.items():
        click.option(f"--{name}", **settings)(command)
    return command
