"""`reviewer bench`"""

from importlib import import_module
from typing import cast

import click

_SUBCOMMANDS = ("run", "mine", "import", "board")


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUBCOMMANDS:
            return None
        return cast(click.Command, import_module(f"reviewer.cli.bench_{cmd_name}").command)


@click.group("bench", cls=_Subcommands)
def command() -> None:
    """Measure how often a model or an agent solves tasks, and how much code it writes.

    \b
    Example:
      reviewer bench run --model qwen2.5-coder:7b --output results.jsonl
    """
