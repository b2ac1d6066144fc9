"""The table that grows by a row as each attempt ends."""

from collections.abc import Sequence

import click

from reviewer.bench.attempts import Attempt
from reviewer.bench.shortcuts import shortcuts_of
from reviewer.prose import count, listing, signed, visible

_COLOURS = {"pass": "green", "skipped": "yellow"}


def heading(entry: str, width: int) -> str:
    columns = _columns("Task", width, f"{'Status':13}", "Tests", "Net", "Seconds", "Tokens/s")
    return f"{click.style(visible(entry), bold=True)}\n{columns}"


def row(attempt: Attempt, width: int, resumed: bool) -> str:
    passed, failed = attempt.tests_passed or 0, attempt.tests_failed or 0
    status = "skipped" if attempt.skipped else attempt.status
    shortcuts = listing(shortcuts_of(attempt))
    columns = _columns(
        visible(attempt.task) + (f" #{attempt.attempt}" if attempt.attempt > 1 else ""),
        width,
        click.style(f"{status:13}", fg=_COLOURS.get(status, "red")),
        f"{passed}/{passed + failed}" if passed + failed else "–",
        "–" if attempt.net_units is None else signed(attempt.net_units),
        *("–" if each is None else f"{each:,.1f}" for each in (attempt.seconds, attempt.tokens_per_second)),
    )
    notes = [
        resumed and "From an earlier run.",
        attempt.touched_tests and "Touched the tests.",
        shortcuts and f"Took a shortcut: {shortcuts}.",
        attempt.reason,
    ]
    return f"{columns}  {visible(' '.join(note for note in notes if note))}".rstrip()


def total(ended: Sequence[Attempt]) -> str:
    attempts = [attempt for attempt in ended if not attempt.skipped]
    skipped = len({attempt.task for attempt in ended if attempt.skipped})
    left_out = f" Skipped {count(skipped, 'task')}." if skipped else ""
    if not attempts:
        return f"{left_out.strip()}\n"
    passed = sum(attempt.status == "pass" for attempt in attempts)
    seconds = sum(attempt.seconds or 0 for attempt in attempts)
    errors = sum(attempt.status == "error" for attempt in attempts)
    again = f" {count(errors, 'error')}, which the same command tries again." if errors else ""
    return (
        f"Passed {passed} of {count(len(attempts), 'attempt')} ({passed / len(attempts):.0%}), "
        f"in {seconds:,.1f} s of solving.{again}{left_out}\n"
    )


def _columns(task: str, width: int, status: str, *numbers: str) -> str:
    return f"{task:{width}}  {status}" + "".join(f"{number:>10}" for number in numbers)
