"""Laying out plain text. Styles are stripped on the way out where no terminal reads them."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

import click

from reviewer.model.results import Verdict
from reviewer.prose import visible

VERDICT_COLOURS: dict[Verdict, str] = {
    "blocked": "red",
    "close-review": "yellow",
    "standard-review": "blue",
    "light-review": "green",
}


def bold(text: str, colour: str | None = None) -> str:
    return click.style(visible(text), bold=True, fg=colour)


def wrapped(text: str, indent: str = "") -> str:
    """Wrapped for a terminal. In a pipe a sentence stays one line, for grep."""
    if not sys.stdout.isatty():
        return indent + visible(text)
    width = min(100, shutil.get_terminal_size().columns)
    wrapper = textwrap.TextWrapper(width, indent, indent, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(visible(text))


def table(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [min(80, max(map(len, column))) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=True)
        ).rstrip()
        for row in cells
    ]
