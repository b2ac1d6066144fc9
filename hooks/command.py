"""`reviewer hook`"""

import sys
from pathlib import Path

import click

from reviewer.cli import options
from reviewer.errors import EXIT_VERDICT
from reviewer.prose import visible


@click.group("hook")
def command() -> None:
    """Review each branch as it is pushed.

    \b
    Example:
      reviewer hook install
    """


@command.command()
@options.repo
def install(repo: Path | None) -> None:
    """Install the pre-push hook. One that is there already keeps running.

    \b
    Example:
      reviewer hook install --repo ../shop
    """
    from hooks import installer
    from reviewer.git.repository import Repository

    click.echo("\n".join(map(visible, installer.install(Repository.open(repo)))))


@command.command()
@options.repo
def uninstall(repo: Path | None) -> None:
    """Remove the pre-push hook, and put back the one that was there.

    \b
    Example:
      reviewer hook uninstall --repo ../shop
    """
    from hooks import installer
    from reviewer.git.repository import Repository

    click.echo("\n".join(map(visible, installer.uninstall(Repository.open(repo)))))


@command.command()
@click.argument("remote", required=False)
@click.argument("url", required=False)
def run(remote: str | None, url: str | None) -> None:
    """Review a push, for pre-commit, lefthook or husky. Takes git's arguments and input.

    \b
    Example:
      reviewer hook run "$@"
    """
    from hooks.push import may_push

    if not may_push(remote):
        sys.exit(EXIT_VERDICT)
