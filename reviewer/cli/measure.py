"""`reviewer measure`"""

from pathlib import Path

import click

from reviewer import measure
from reviewer.cli import options
from reviewer.cli.console import emit
from reviewer.report import json, text


@click.command("measure")
@options.repo
@options.base
@options.head
@options.uncommitted
@options.staged
@options.formats()
@options.output
def command(
    repo: Path | None,
    base: str | None,
    head: str,
    uncommitted: bool,
    staged: bool,
    output_format: str,
    output: Path | None,
) -> None:
    """Count the coding units that a change adds and removes. Runs none of its code.

    \b
    Example:
      reviewer measure --base main --head agent/fix --format json
    """
    measurement = measure(repo, base, head, uncommitted=uncommitted, staged=staged)
    emit(
        json.render(measurement) if output_format == "json" else text.render_measurement(measurement), output
    )
