"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])

repo = click.option(
    "--repo", type=click.Path(path_type=Path), help="The repository. Default: the one around this folder."
)
base = click.option("--base", metavar="REV", help="What to compare with. Default: the default branch.")
head = click.option(
    "--head", metavar="REV", default="HEAD", show_default=True, help="The change's last commit."
)
uncommitted = click.option(
    "--uncommitted", is_flag=True, help="Take the working copy as the head, with its new files."
)
staged = click.option("--staged", is_flag=True, help="Take what is staged as the head.")
python = click.option("--python", metavar="PATH", help="The project's interpreter. Default: found for you.")
test_command = click.option(
    "--test-command", metavar="CMD", help="A shell command that runs the tests, in place of pytest."
)
test_timeout = click.option(
    "--test-timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    help="How long the tests may take. Default: 900.",
)
fresh = click.option("--fresh", is_flag=True, help="Run everything anew, and reuse no earlier result.")
no_history = click.option("--no-history", is_flag=True, help="Leave the history baseline out.")


def _in_existing_folder(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    # Said now, not after the tests have run.
    if path and not path.absolute().parent.is_dir():
        raise click.BadParameter("its folder does not exist. Create it first.")
    return None if path == Path("-") else path


output = click.option(
    "--output",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    callback=_in_existing_folder,
    help="Write to this file, not to standard output.",
)


def formats(*more: str) -> Callable[[_Command], _Command]:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "output_format", type=choices, default="text", show_default=True)
