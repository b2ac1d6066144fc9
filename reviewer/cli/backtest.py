"""`reviewer backtest`"""

from pathlib import Path

import click

from reviewer.backtest.replay import replay
from reviewer.backtest.scores import score
from reviewer.cli import options
from reviewer.cli.console import emit, progress_display
from reviewer.git.repository import Repository
from reviewer.git.revisions import default_branch, resolve
from reviewer.git.snapshot import Snapshot
from reviewer.report import backtest_text, json
from reviewer.settings import local_settings


@click.command("backtest")
@options.repo
@click.option("--base", metavar="REV", help="Whose history to replay. Default: the default branch.")
@click.option(
    "--changes",
    type=click.IntRange(1, 100_000),
    metavar="N",
    default=1000,
    show_default=True,
    help="How many first-parent commits to go back.",
)
@options.formats()
@options.output
def command(
    repo: Path | None, base: str | None, changes: int, output_format: str, output: Path | None
) -> None:
    """Replay history, and show how well the review pointed at later fixes.

    \b
    Example:
      reviewer backtest --base origin/main --changes 500
    """
    repository = Repository.open(repo)
    tip = resolve(repository, base or default_branch(repository), "--base")
    settings = local_settings(Snapshot(repository, tip))
    with progress_display() as progress:
        result = score(tip, *replay(repository, tip, changes, settings, progress))
    emit(json.render(result) if output_format == "json" else backtest_text.render(result), output)
