"""How each entry did on each task. These fields are JSON keys of the board."""

from collections.abc import Sequence

from msgspec import Struct

from reviewer.bench.attempts import Attempt, Status
from reviewer.bench.ratios import real_churn, task_ratio
from reviewer.bench.selection import grouped, solutions
from reviewer.bench.shortcuts import shortcuts_of


class Outcome(Struct, frozen=True, kw_only=True):
    # `pass` if any attempt passed, else that of the last.
    status: Status
    skipped: bool
    attempts: int
    solved: int
    ratio_to_real: float | None
    approximate: bool
    shortcut: bool


class GridRow(Struct, frozen=True, kw_only=True):
    task: str
    real_churn: int | None
    # In the order of the table's entries. None where one did not attempt the task.
    outcomes: tuple[Outcome | None, ...]


def build_grid(attempts: Sequence[Attempt], entries: Sequence[str]) -> tuple[GridRow, ...]:
    """Empty unless the tasks come from real commits."""
    if not any(attempt.reference for attempt in attempts):
        return ()
    rows = []
    for task, at_task in grouped(attempts, lambda attempt: attempt.task).items():
        by_entry = grouped(at_task, lambda attempt: attempt.entry)
        outcomes = tuple(_outcome(by_entry[entry]) if entry in by_entry else None for entry in entries)
        rows.append(GridRow(task=task, real_churn=real_churn(at_task), outcomes=outcomes))
    return tuple(rows)


def _outcome(attempts: Sequence[Attempt]) -> Outcome:
    solved = sum(attempt.status == "pass" for attempt in attempts)
    ratio = task_ratio(attempts)
    return Outcome(
        status="pass" if solved else attempts[-1].status,
        skipped=all(attempt.skipped for attempt in attempts),
        attempts=len(attempts),
        solved=solved,
        ratio_to_real=ratio and round(ratio, 3),
        approximate=any(attempt.approximate for attempt in solutions(attempts)),
        shortcut=any(map(shortcuts_of, attempts)),
    )
