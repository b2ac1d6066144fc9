"""Ranking models and agents by the size of their solutions. These fields are the JSON keys."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import sqrt
from statistics import fmean, median
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from reviewer.bench.attempts import Attempt
from reviewer.bench.grid import GridRow, build_grid
from reviewer.bench.ranking import MAX_UNRANKED_TASKS, rank_entries
from reviewer.bench.ratios import Ratio, entry_ratio
from reviewer.bench.selection import grouped, is_measured, never_started, solutions, with_distinct_entries
from reviewer.bench.shortcuts import shortcuts_of
from reviewer.prose import code, count, listing

Sort = Literal["mean", "median"]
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
    ratio_to_real: Ratio | None
    # Attempts that the checks read, those among them with a shortcut, and how many each check found.
    checked: int
    with_shortcut: int
    shortcuts: dict[str, int]
    # Attempts whose counts may be too high.
    approximate: int
    self_run: bool


class Table(Struct, frozen=True, kw_only=True):
    task_set: str
    language: str
    shared_tasks: int | None
    entries: tuple[Standing, ...]
    notes: tuple[str, ...]
    grid: tuple[GridRow, ...]


class Board(Struct, frozen=True, kw_only=True):
    schema_version: Literal[1] = 1
    sort: Sort
    tables: tuple[Table, ...]


def build_board(attempts: Iterable[Attempt], sort: Sort, *, shared: bool) -> Board:
    groups = grouped(attempts, lambda attempt: attempt.task_set)
    return Board(
        sort=sort,
        tables=tuple(
            _table(with_distinct_entries(group), sort, shared)
            for of_set in groups.values()
            for group in grouped(of_set, lambda attempt: attempt.language).values()
        ),
    )


def _table(attempts: Sequence[Attempt], sort: Sort, shared: bool) -> Table:
    by_entry = grouped((one for one in attempts if not one.skipped), lambda attempt: attempt.entry)
    kept = None
    if shared and by_entry:
        kept = set.intersection(*({one.task for one in solutions(own)} for own in by_entry.values()))
    nets = {}
    for entry, own in by_entry.items():
        nets[entry] = _by_task(solutions(_among(own, kept)), lambda one: one.net_units)
    ranks = rank_entries(nets, fmean if sort == "mean" else median)
    standings = [replace(_standing(own, kept), rank=ranks.get(entry)) for entry, own in by_entry.items()]
    # Without a rank, sizes are not comparable, so they do not set the order.
    standings.sort(key=lambda one: (one.rank is None, one.rank or 0, -one.solve_rate))
    return Table(
        task_set=attempts[0].task_set,
        language=attempts[0].language,
        shared_tasks=None if kept is None else len(kept),
        entries=tuple(standings),
        notes=(*_notes(by_entry, standings, kept), *_skips(attempts), *_marks(standings)),
        grid=build_grid(attempts, [one.entry for one in standings]),
    )


def _among(attempts: Sequence[Attempt], kept: set[str] | None) -> list[Attempt]:
    return [attempt for attempt in attempts if kept is None or attempt.task in kept]


def _notes(
    by_entry: Mapping[str, Sequence[Attempt]], standings: Sequence[Standing], kept: set[str] | None
) -> Iterator[str]:
    if kept is not None:
        yield (
            f"Sizes and times are of the {count(len(kept), 'task')} that every entry solved and measured, "
            "which favours easy tasks. Solve rates are of all tasks."
        )
    if len({frozenset(one.task for one in own) for own in by_entry.values()}) > 1:
        yield "The entries did not all attempt the same tasks."
    if kept is not None and len(kept) <= MAX_UNRANKED_TASKS:
        weakest = min(standings, key=lambda one: one.measured_solved)
        yield (
            f"Too few tasks are shared for a ranking, which needs more than {MAX_UNRANKED_TASKS}. "
            f"{code(weakest.entry)} has the fewest measured solutions, {weakest.measured_solved:,}."
        )
    else:
        yield from _why_unranked([one for one in standings if one.rank is None])
    if unknown := sum(one.no_verdict for one in standings):
        yield (
            f"{count(unknown, 'attempt has', 'attempts have')} no verdict. A rate marked ≥ counts only "
            "known solutions, and its interval allows for either outcome."
        )
    if mixed := [
        code(first.entry)
        for first, *others in by_entry.values()
        if any(one.settings != first.settings for one in others)
    ]:
        yield f"{listing(mixed)} ran with more than one setting, and the figures pool them."


def _why_unranked(unranked: Sequence[Standing]) -> Iterator[str]:
    tried_enough = [one for one in unranked if one.tasks > MAX_UNRANKED_TASKS and one.measured_solved]
    if len(tried_enough) < len(unranked):
        yield f"An entry with {MAX_UNRANKED_TASKS} tasks or fewer, or no measured solution, is not ranked."
    if tried_enough:
        yield (
            f"{listing([code(one.entry) for one in tried_enough])} solved too few tasks for a rank, which "
            f"takes more than {MAX_UNRANKED_TASKS} in common with each leading entry."
        )


def _skips(attempts: Sequence[Attempt]) -> Iterator[str]:
    skipped = [attempt for attempt in attempts if attempt.skipped]
    for entry, own in grouped(skipped, lambda attempt: attempt.entry).items():
        tasks = count(len({attempt.task for attempt in own}), "task")
        # From a file, so it may hold anything.
        reason = code(own[0].reason or "no reason is given")
        yield f"{code(entry)} skipped {tasks}, which no figure counts: {reason}"


def _marks(standings: Sequence[Standing]) -> Iterator[str]:
    for one in standings:
        if one.shortcuts:
            kinds = [f"{code(check)} in {number:,}" for check, number in one.shortcuts.items()]
            yield f"Shortcuts of {code(one.entry)}: {listing(kinds, len(kinds))}."
    if approximate := sum(one.approximate for one in standings):
        yield f"{count(approximate, 'attempt has', 'attempts have')} counts that may be too high, marked ≈."
    if self_run := [code(one.entry) for one in standings if one.self_run]:
        yield f"Self-run, and not among the benchmark's published runs: {listing(self_run, len(self_run))}."


def _standing(attempts: Sequence[Attempt], kept: set[str] | None) -> Standing:
    # Repeats of a task are not independent, so each task weighs the same and counts once in the interval.
    tasks = grouped(attempts, lambda attempt: attempt.task).values()
    least, most = (
        fmean(fmean(one.status in statuses for one in task) for task in tasks)
        for statuses in (["pass"], ["pass", "error"])
    )
    sized = [attempt for attempt in _among(attempts, kept) if not never_started(attempt)]
    solved = solutions(sized)
    shortcuts = [shortcuts_of(attempt) for attempt in attempts]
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
        ratio_to_real=entry_ratio(sized),
        checked=sum(one.findings is not None for one in attempts),
        with_shortcut=sum(map(bool, shortcuts)),
        shortcuts=dict(Counter(check for found in shortcuts for check in found).most_common()),
        approximate=sum(one.approximate and is_measured(one) for one in sized),
        self_run=any(one.self_run for one in attempts),
    )


def _wilson(rate: float, n: int, z: float) -> float:
    bound = (rate + z * z / (2 * n) + z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))) / (1 + z * z / n)
    return round(abs(bound), 4)


def _over_tasks(
    average: Callable[[Iterable[float]], float],
    attempts: Iterable[Attempt],
    figure: Callable[[Attempt], float | None],
) -> float | None:
    by_task = _by_task(attempts, figure)
    return round(average(by_task.values()), 2) if by_task else None


def _by_task(attempts: Iterable[Attempt], figure: Callable[[Attempt], float | None]) -> dict[str, float]:
    values = defaultdict(list)
    for attempt in attempts:
        if (value := figure(attempt)) is not None:
            values[attempt.task].append(value)
    return {task: fmean(repeats) for task, repeats in values.items()}
