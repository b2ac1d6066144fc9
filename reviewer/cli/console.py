"""Results on standard output, progress on standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from reviewer.progress import Progress, silent


def emit(text: str, output: Path | None) -> None:
    if output:
        output.write_text(click.unstyle(text), encoding="utf-8", errors="backslashreplace")
    else:
        click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A line that shows the current step on a terminal, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.SpinnerColumn(), "{task.description}", rich.BarColumn(), rich.TimeElapsedColumn())
    with rich.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:
        tasks: dict[str, rich.TaskID] = {}

        def show(step: str, done: int = 0, total: int | None = None) -> None:
            if step not in tasks:
                while tasks:
                    display.remove_task(tasks.popitem()[1])
                tasks[step] = display.add_task(step, total=total)
            display.update(tasks[step], completed=done)

        yield show
