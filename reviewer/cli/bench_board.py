"""`reviewer bench board`"""

from pathlib import Path

import click

from reviewer.bench.attempts import read_attempts
from reviewer.bench.board import Sort, build_board
from reviewer.bench.selection import latest
from reviewer.cli import options
from reviewer.cli.console import emit
from reviewer.errors import ReviewerError
from reviewer.report import board_text, json


@click.command("board")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--sort",
    type=click.Choice(["mean", "median"]),
    default="mean",
    show_default=True,
    help="Which net of solved attempts to rank by.",
)
@click.option(
    "--shared", is_flag=True, help="Compare only on tasks that all solved, which favours easy ones."
)
@options.formats("markdown", "html")
@options.output
def command(
    files: tuple[Path, ...], sort: Sort, shared: bool, output_format: str, output: Path | None
) -> None:
    """Rank models and agents by how much code their solutions take.

    \b
    Examples:
      reviewer bench board results.jsonl
      reviewer bench board *.jsonl --format html --output board.html
    """
    paths = {path.resolve(): path for path in files}
    if output and output.resolve() in paths:
        raise ReviewerError("--output would overwrite the results. Name another file.")
    attempts = [attempt for path in paths.values() for attempt in latest(read_attempts(path))]
    if not attempts:
        raise ReviewerError("There are no results yet. `reviewer bench run` and `bench import` write them.")
    board = build_board(attempts, sort, shared=shared)
    if output_format == "html":
        from reviewer.report import board_html

        emit(board_html.render(board), output)
    else:
        render = {"text": board_text.render_text, "markdown": board_text.render_markdown, "json": json.render}
        emit(render[output_format](board), output)
