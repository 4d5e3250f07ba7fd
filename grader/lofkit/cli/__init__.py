"""The `lofkit` command. Each command imports what it needs, so that --help is instant."""

import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import click

from lofkit.cli import authoring, grading, pages, setup, term
from lofkit.errors import UserError
from lofkit.run.support import USE_THE_CONTAINER
from lofkit.startup import restart_in_utf8, skip_slow_imports
from lofkit.upgrade.journal import finish_upgrade

# The engine knows nothing of LOF. Commands that do are plugins, declared in pyproject.toml.
PLUGINS = "lofkit.commands"


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *sorted(entry_points(group=PLUGINS).names)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        return next((each.load() for each in entry_points(group=PLUGINS, name=cmd_name)), None)

    def invoke(self, ctx: click.Context) -> Any:
        skip_slow_imports()
        if sys.platform == "win32":
            raise click.ClickException(f"lofkit does not run on Windows. {USE_THE_CONTAINER}")
        restart_in_utf8()
        try:
            finish_upgrade(Path.cwd())
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error}. Fix that, then run this again.") from None


@click.group(
    cls=Commands,
    commands=[each for area in (setup, authoring, term, grading, pages) for each in area.COMMANDS],
)
@click.version_option(package_name="lofkit")
def main() -> None:
    """An auto-graded course on the Local Outlier Factor. Start with `lofkit demo`."""
