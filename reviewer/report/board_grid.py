"""The words of the board's grid of tasks by entries."""

from collections.abc import Callable
from string import ascii_uppercase

from reviewer.bench.board import Table
from reviewer.bench.grid import GridRow, Outcome
from reviewer.prose import code, count

LEGEND = (
    "A solved task shows its churn as a multiple of the real commit's. ! marks a shortcut, and – no attempt. "
    "Size to real is the geometric mean of those multiples, with its 95% interval."
)
_MAX_ROWS = 50


def key_of(position: int) -> str:
    """A to Z, then AA. A number would be taken for the rank, which entries may share or lack."""
    before, letter = divmod(position - 1, len(ascii_uppercase))
    return (key_of(before) if before else "") + ascii_uppercase[letter]


def real_size(row: GridRow) -> str:
    return "–" if row.real_churn is None else f"{row.real_churn:,}"


def describe(outcome: Outcome | None) -> str:
    if outcome is None:
        return "–"
    if outcome.skipped:
        return "skipped"
    text: str = outcome.status
    if outcome.ratio_to_real is not None:
        text = f"{'≈' if outcome.approximate else ''}{outcome.ratio_to_real:,.2f}×"
    if outcome.solved and outcome.attempts > 1:
        text += f" in {outcome.solved}/{outcome.attempts}"
    return f"{text} !" if outcome.shortcut else text


def rows(table: Table, quote: Callable[[str], str]) -> list[list[str]]:
    """The heading and the first rows, for a terminal or Markdown."""
    keys = [key_of(position) for position in range(1, len(table.entries) + 1)]
    shown = [["Task", "Real churn", *keys]]
    for row in table.grid[:_MAX_ROWS]:
        shown.append([quote(row.task), real_size(row), *map(describe, row.outcomes)])
    return shown


def notes(table: Table) -> list[str]:
    keys = [f"{key_of(position)}: {code(row.entry)}." for position, row in enumerate(table.entries, 1)]
    sentences = [" ".join(keys), LEGEND]
    if len(table.grid) > _MAX_ROWS:
        sentences.append(f"`--format html` shows {count(len(table.grid) - _MAX_ROWS, 'more task')}.")
    return sentences
