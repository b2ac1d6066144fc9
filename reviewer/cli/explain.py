"""`reviewer explain`"""

import click

from reviewer.cli.console import emit
from reviewer.model.check_names import CHECK_NAMES
from reviewer.report import explain


@click.command("explain")
@click.argument("check", type=click.Choice(sorted(CHECK_NAMES)), metavar="[CHECK]", required=False)
def command(check: str | None) -> None:
    """Say what a check looks for, and how to turn it down.

    Without a name, list all checks.

    \b
    Example:
      reviewer explain weakly-tested
    """
    emit(explain.render_one(check) if check else explain.render_all(), None)
