"""`reviewer hook`"""

import json
import sys
from pathlib import Path

import click

from hooks.agents import AGENTS, Agent, Moment
from reviewer.cli import options
from reviewer.errors import EXIT_VERDICT
from reviewer.prose import visible

_agent_option = click.option(
    "--agent", type=click.Choice(list(AGENTS)), help="This coding agent's stop hook, not the pre-push hook."
)
_calling_agent = click.option(
    "--agent", type=click.Choice(list(AGENTS)), required=True, help="The coding agent that calls."
)


@click.group("hook")
def command() -> None:
    """Review each branch as it is pushed, or an agent's work before it stops.

    \b
    Example:
      reviewer hook install
      reviewer hook install --agent claude
    """


@command.command()
@options.repo
@_agent_option
def install(repo: Path | None, agent: str | None) -> None:
    """Install the pre-push hook, or an agent's stop hook. Hooks that are there already keep running.

    \b
    Example:
      reviewer hook install --repo ../shop
    """
    from hooks import agent_settings, installer
    from reviewer.git.repository import Repository

    repository = Repository.open(repo)
    said = agent_settings.install(repository, AGENTS[agent]) if agent else installer.install(repository)
    click.echo("\n".join(map(visible, said)))


@command.command()
@options.repo
@_agent_option
def uninstall(repo: Path | None, agent: str | None) -> None:
    """Remove the pre-push hook, or an agent's stop hook, and leave what was there before.

    \b
    Example:
      reviewer hook uninstall --repo ../shop
    """
    from hooks import agent_settings, installer
    from reviewer.git.repository import Repository

    repository = Repository.open(repo)
    said = agent_settings.uninstall(repository, AGENTS[agent]) if agent else installer.uninstall(repository)
    click.echo("\n".join(map(visible, said)))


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


@command.command()
@_calling_agent
def start(agent: str) -> None:
    """Record the working copy as an agent's conversation finds it. Takes the agent's JSON as input.

    \b
    Example:
      reviewer hook start --agent claude < event.json
    """
    _answer(AGENTS[agent], "start")


@command.command()
@_calling_agent
def stop(agent: str) -> None:
    """Check an agent's work before it stops. Takes the agent's JSON as input, and answers in JSON.

    \b
    Example:
      reviewer hook stop --agent claude < event.json
    """
    _answer(AGENTS[agent], "stop")


def _answer(agent: Agent, moment: Moment) -> None:
    from hooks.stop import answer

    reply = answer(agent, moment, b"" if sys.stdin.isatty() else sys.stdin.buffer.read())
    if reply.for_user and not agent.shows_messages:
        click.echo(reply.for_user, err=True)
    click.echo(json.dumps(agent.reply(reply)))
