"""The size of solutions as a multiple of the real commit's."""

from collections.abc import Sequence
from math import exp, log, sqrt
from statistics import fmean, stdev

from msgspec import Struct

from reviewer.bench.attempts import Attempt
from reviewer.bench.selection import grouped, solutions

MIN_TASKS_FOR_INTERVAL = 5


class Ratio(Struct, frozen=True, kw_only=True):
    value: float
    interval: tuple[float, float] | None
    tasks: int


def real_churn(attempts: Sequence[Attempt]) -> int | None:
    """The size of the real commit of the task that these attempts are at."""
    for attempt in attempts:
        if attempt.reference:
            return attempt.reference.added + attempt.reference.deleted
    return None


def task_ratio(attempts: Sequence[Attempt]) -> float | None:
    """By churn, since a net can be zero or negative."""
    real = real_churn(attempts)
    churns = [attempt.churn for attempt in solutions(attempts) if attempt.churn]
    return fmean(churns) / real if real and churns else None


def entry_ratio(attempts: Sequence[Attempt]) -> Ratio | None:
    """The geometric mean over tasks, in which half the size and twice the size cancel."""
    ratios = map(task_ratio, grouped(attempts, lambda attempt: attempt.task).values())
    logs = [log(ratio) for ratio in ratios if ratio]
    if not logs:
        return None
    centre = fmean(logs)
    interval = None
    if len(logs) >= MIN_TASKS_FOR_INTERVAL:
        margin = _t_95(len(logs) - 1) * stdev(logs) / sqrt(len(logs))
        interval = (round(exp(centre - margin), 3), round(exp(centre + margin), 3))
    return Ratio(value=round(exp(centre), 3), interval=interval, tasks=len(logs))


def _t_95(freedom: int) -> float:
    """Student's two-sided quantile, to within 0.02 from 4 degrees of freedom up."""
    return 1.96 + 2.4 / freedom + 3.4 / freedom**2
