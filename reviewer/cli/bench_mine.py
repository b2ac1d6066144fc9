"""`reviewer bench mine`"""

import os
from collections import Counter
from pathlib import Path

import click

from reviewer.bench.tasks.mining import FOUND, KNOWN, Miner, Obstacle
from reviewer.cli import options
from reviewer.cli.console import progress_display
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve
from reviewer.git.snapshot import Snapshot
from reviewer.prose import code, count, visible
from reviewer.settings import local_settings

_SHOWN_OBSTACLES = 3


@click.command("mine")
@options.repo
@click.option(
    "--output",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    required=True,
    help="The folder to put the tasks in. Those already there are kept.",
)
@options.python
@click.option(
    "--limit", type=click.IntRange(min=1), default=30, show_default=True, help="Stop at this many tasks."
)
def command(repo: Path | None, output: Path, python: str | None, limit: int) -> None:
    """Make tasks of the commits whose new tests fail before them and pass after.

    \b
    Example:
      reviewer bench mine --output ../tasks
    """
    repository = Repository.open(repo)
    tip = resolve(repository, "HEAD", "--repo")
    settings = local_settings(Snapshot(repository, tip))
    if python and Path(python).exists():
        # Not resolved: a virtual environment's interpreter is a link that leads out of it.
        python = os.path.abspath(python)  # noqa: PTH100
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ReviewerError(
            f"{code(str(output))} cannot be made ({error.strerror}). Choose another --output."
        ) from None
    tasks, passed_over = 0, Counter[str]()
    obstacles = Counter[Obstacle]()
    with progress_display() as progress:
        progress("Checking commits", 0, limit)
        for commit, outcome, obstacle in Miner(repository, settings, python, output).mine(tip):
            if obstacle:
                obstacles[obstacle] += 1
            if outcome not in (FOUND, KNOWN):
                passed_over[outcome] += 1
                continue
            tasks += 1
            subject = commit.message.partition("\n")[0]
            click.echo(f"{commit.id[:12]}  {visible(subject[:90])}")
            progress("Checking commits", tasks, limit)
            if tasks == limit:
                break
    for reason, commits in passed_over.most_common():
        click.echo(f"Passed over {count(commits, 'commit')}: {reason}.")
    for (cause, remedy), commits in obstacles.most_common(_SHOWN_OBSTACLES):
        click.echo(f"In {count(commits, 'commit')} the tests ended with {cause}. {remedy}, and mine again.")
    if not tasks:
        raise ReviewerError(
            "No commit makes a task. Mining needs a full clone, pytest tests, "
            "and a --python that has the project's dependencies."
        )
    click.echo(
        f"{count(tasks, 'task')} in {code(str(output))}. Give that folder to `reviewer bench run --tasks`."
    )
