"""`reviewer bench`"""

import click

_SUBCOMMANDS = ("run", "mine", "import", "board")


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load_subcommand(cmd_name)


def _load_subcommand(name: str) -> click.Command | None:
    match name:
        case "run":
            from reviewer.cli.bench_run import command
        case "mine":
            from reviewer.cli.bench_mine import command
        case "import":
            from reviewer.cli.bench_import import command
        case "board":
            from reviewer.cli.bench_board import command
        case _:
            return None
    return command


@click.group("bench", cls=_Subcommands)
def command() -> None:
    """Measure how often a model or an agent solves tasks, and how much code it writes.

    \b
    Example:
      reviewer bench run --model qwen2.5-coder:7b --output results.jsonl
    """
