"""The `reviewer` command, and the one place where errors become exit codes."""

import io
import sys
from typing import Any

import click

from reviewer.errors import EXIT_BUG, EXIT_INTERRUPTED, EXIT_USER, ReviewerError
from reviewer.prose import visible
from reviewer.startup import own_process

_OWN_COMMANDS = (
    "review",
    "doctor",
    "explain",
    "measure",
    "baseline",
    "backtest",
    "triage",
    "bench",
    "schema",
)
_ENTRY_POINTS = "reviewer.commands"


class _Commands(click.Group):
    """Loads a command when it is used. The doors add theirs through entry points."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from importlib.metadata import entry_points

        return [*_OWN_COMMANDS, *sorted(entry_points(group=_ENTRY_POINTS).names)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if command := _load_own_command(cmd_name):
            return command
        from importlib.metadata import entry_points

        return next((point.load() for point in entry_points(group=_ENTRY_POINTS, name=cmd_name)), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            _fail("Interrupted.", EXIT_INTERRUPTED)
        except ReviewerError as error:
            _fail(str(error), EXIT_USER)
        except OSError as error:
            _fail(f"{error}. Check the path, its permissions and the free space, then try again.", EXIT_USER)
        except Exception:
            import traceback

            traceback.print_exc()
            _fail("This is a bug in reviewer. Please report it, with the lines above.", EXIT_BUG)


def _load_own_command(name: str) -> click.Command | None:
    match name:
        case "review":
            from reviewer.cli.review import command
        case "doctor":
            from reviewer.cli.doctor import command
        case "explain":
            from reviewer.cli.explain import command
        case "measure":
            from reviewer.cli.measure import command
        case "baseline":
            from reviewer.cli.baseline import command
        case "backtest":
            from reviewer.cli.backtest import command
        case "triage":
            from reviewer.cli.triage import command
        case "bench":
            from reviewer.cli.bench import command
        case "schema":
            from reviewer.cli.schema import command
        case _:
            return None
    return command


def _fail(message: str, exit_code: int) -> None:
    click.echo(f"reviewer: {visible(message)}", err=True)
    sys.exit(exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="premerge-reviewer", prog_name="reviewer")
def cli() -> None:
    """Review a change before it merges: its tests, its size, and what to read first.

    \b
    Example:
      reviewer review --base main
    """


def main() -> None:
    # Windows would write to a pipe or a file in its code page, and our pages declare UTF-8.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    own_process()
    cli(prog_name="reviewer")
