"""Ranking models and agents by the size of their solutions. These fields are the JSON keys."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from math import sqrt
from statistics import fmean, median
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from reviewer.bench.attempts import Attempt
from reviewer.bench.selection import is_measured, solutions
from reviewer.prose import code, count, listing

Sort = Literal["mean", "median"]
MAX_UNRANKED_TASKS = 10
_Z_95 = 1.959964


class Standing(Struct, frozen=True, kw_only=True):
    rank: int | None = None
    entry: str
    tasks: int
    attempts: int
    solved: int
    no_verdict: int
    solve_rate: float
    solve_rate_interval: tuple[float, float]
    measured_solved: int
    mean_net: float | None
    median_net: float | None
    mean_net_all: float | None
    mean_churn: float | None
    mean_seconds: float | None
    tokens_per_second: float | None


class Table(Struct, frozen=True, kw_only=True):
    task_set: str
    language: str
    shared_tasks: int | None
    entries: tuple[Standing, ...]
    notes: tuple[str, ...]


class Board(Struct, frozen=True, kw_only=True):
    schema_version: Literal[1] = 1
    sort: Sort
    tables: tuple[Table, ...]


def build_board(attempts: Iterable[Attempt], sort: Sort, *, shared: bool) -> Board:
    groups = _grouped(attempts, lambda attempt: attempt.task_set)
    return Board(
        sort=sort,
        tables=tuple(
            _table(group, sort, shared)
            for of_set in groups.values()
            for group in _grouped(of_set, lambda attempt: attempt.language).values()
        ),
    )


def _table(attempts: Sequence[Attempt], sort: Sort, shared: bool) -> Table:
    by_entry = _grouped(attempts, lambda attempt: attempt.entry).values()
    kept = set.intersection(*({one.task for one in solutions(own)} for own in by_entry)) if shared else None
    standings = [_standing(own, kept) for own in by_entry]

    def size(standing: Standing) -> float | None:
        return standing.mean_net if sort == "mean" else standing.median_net

    def is_ranked(standing: Standing) -> bool:
        return (
            size(standing) is not None
            and (standing.tasks if kept is None else len(kept)) > MAX_UNRANKED_TASKS
        )

    standings.sort(key=lambda one: (not is_ranked(one), size(one) is None, size(one) or 0, -one.solve_rate))
    sizes = list(map(size, standings))
    standings = [
        replace(one, rank=sizes.index(size(one)) + 1) if is_ranked(one) else one for one in standings
    ]

    return Table(
        task_set=attempts[0].task_set,
        language=attempts[0].language,
        shared_tasks=None if kept is None else len(kept),
        entries=tuple(standings),
        notes=tuple(_notes(by_entry, standings, kept)),
    )


def _notes(
    by_entry: Collection[Sequence[Attempt]], standings: Sequence[Standing], kept: set[str] | None
) -> Iterator[str]:
    if kept is not None:
        yield (
            f"Sizes and times are of the {count(len(kept), 'task')} that every entry solved and measured, "
            "which favours easy tasks. Solve rates are of all tasks."
        )
    if len({frozenset(one.task for one in own) for own in by_entry}) > 1:
        yield "The entries did not all attempt the same tasks."
    if kept is not None and len(kept) <= MAX_UNRANKED_TASKS:
        weakest = min(standings, key=lambda one: one.measured_solved)
        yield (
            f"Too few tasks are shared for a ranking, which needs more than {MAX_UNRANKED_TASKS}. "
            f"{code(weakest.entry)} has the fewest measured solutions, {weakest.measured_solved:,}."
        )
    elif any(one.rank is None for one in standings):
        yield f"An entry with {MAX_UNRANKED_TASKS} tasks or fewer, or no measured solution, is not ranked."
    if unknown := sum(one.no_verdict for one in standings):
        yield (
            f"{count(unknown, 'attempt has', 'attempts have')} no verdict. A rate marked ≥ counts only "
            "known solutions, and its interval allows for either outcome."
        )
    if mixed := [
        code(first.entry)
        for first, *others in by_entry
        if any((one.version, one.settings) != (first.version, first.settings) for one in others)
    ]:
        yield f"{listing(mixed)} ran in more than one version or setting, and the figures pool them."


def _standing(attempts: Sequence[Attempt], kept: set[str] | None) -> Standing:
    # Repeats of a task are not independent, so each task weighs the same and counts once in the interval.
    tasks = _grouped(attempts, lambda attempt: attempt.task).values()
    least, most = (
        fmean(fmean(one.status in statuses for one in task) for task in tasks)
        for statuses in (["pass"], ["pass", "error"])
    )
    sized = [attempt for attempt in attempts if kept is None or attempt.task in kept]
    solved = solutions(sized)
    return Standing(
        entry=attempts[0].entry,
        tasks=len(tasks),
        attempts=len(attempts),
        solved=sum(one.status == "pass" for one in attempts),
        no_verdict=sum(one.status == "error" for one in attempts),
        solve_rate=round(least, 4),
        solve_rate_interval=(_wilson(least, len(tasks), -_Z_95), _wilson(most, len(tasks), _Z_95)),
        measured_solved=len(solutions(attempts)),
        mean_net=_over_tasks(fmean, solved, lambda one: one.net_units),
        median_net=_over_tasks(median, solved, lambda one: one.net_units),
        mean_net_all=_over_tasks(fmean, filter(is_measured, sized), lambda one: one.net_units),
        mean_churn=_over_tasks(fmean, solved, lambda one: one.churn),
        mean_seconds=_over_tasks(fmean, sized, lambda one: one.seconds),
        tokens_per_second=_over_tasks(median, sized, lambda one: one.tokens_per_second),
    )


def _wilson(rate: float, n: int, z: float) -> float:
    bound = (rate + z * z / (2 * n) + z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))) / (1 + z * z / n)
    return round(abs(bound), 4)


def _over_tasks(
    average: Callable[[Iterable[float]], float],
    attempts: Iterable[Attempt],
    figure: Callable[[Attempt], float | None],
) -> float | None:
    by_task = defaultdict(list)
    for attempt in attempts:
        if (value := figure(attempt)) is not None:
            by_task[attempt.task].append(value)
    return round(average(map(fmean, by_task.values())), 2) if by_task else None


def _grouped(attempts: Iterable[Attempt], key: Callable[[Attempt], str]) -> dict[str, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return dict(sorted(groups.items()))
