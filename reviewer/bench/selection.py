"""Which attempts of a results file count."""

from collections.abc import Iterable

from reviewer.bench.attempts import Attempt

Key = tuple[str, str, str, str, int]


def key_of(attempt: Attempt) -> Key:
    return attempt.entry, attempt.task_set, attempt.language, attempt.task, attempt.attempt


def latest(attempts: Iterable[Attempt]) -> list[Attempt]:
    """A later line for the same attempt replaces the earlier one."""
    return list({key_of(attempt): attempt for attempt in attempts}.values())


def is_measured(attempt: Attempt) -> bool:
    return attempt.net_units is not None and attempt.churn is not None


def solutions(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Those that are both solved and measured."""
    return [attempt for attempt in attempts if attempt.status == "pass" and is_measured(attempt)]
