"""`reviewer schema`"""

from pathlib import Path

import click

from reviewer.backtest.results import Backtest
from reviewer.cli import options
from reviewer.cli.console import emit
from reviewer.model.results import Measurement, Review
from reviewer.model.triage import Triage
from reviewer.report import json
from reviewer.settings import Settings

_TYPES: dict[str, type] = {
    "review": Review,
    "measure": Measurement,
    "triage": Triage,
    "backtest": Backtest,
    "settings": Settings,
}


@click.command("schema")
@click.argument("name", type=click.Choice(list(_TYPES)), default="review")
@options.output
def command(name: str, output: Path | None) -> None:
    """Print the JSON Schema of a report, or of the settings.

    \b
    Example:
      reviewer schema review --output review.schema.json
    """
    emit(json.render_schema(_TYPES[name]), output)
