"""Sharing work between cores. The results never depend on whether it was shared."""

import os
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import accumulate, pairwise
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
# Each has a cache of its own, so more would cost more memory than they save time.
_MAX_PROCESSES = 4
_processes = 1


def use_all() -> None:
    global _processes
    if hasattr(os, "fork"):
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        _processes = min(cores or 1, _MAX_PROCESSES)


@contextmanager
def alone() -> Iterator[None]:
    """For a series of changes: what a worker parses is lost to the next change's cache."""
    global _processes
    before, _processes = _processes, 1
    try:
        yield
    finally:
        _processes = before


def spread(
    work: Callable[[T], R],
    items: Sequence[T],
    weights: Sequence[float],
    on_result: Callable[[T, R], None] = lambda item, result: None,
) -> list[R]:
    """As `map` does. A weight of 1 is the least work that pays for a process. `on_result` runs here."""
    shares = _shares(weights)
    results: dict[int, R] = {}
    with alone():
        if len(shares) > 1:
            # Imported late, since most commands never need it.
            from reviewer.workers import run_shares

            with closing(run_shares(lambda position: work(items[position]), shares)) as finished:
                for position, result in finished:
                    results[position] = result
                    on_result(items[position], result)
        # What failed in a worker is done again here, and so raises here.
        for position, item in enumerate(items):
            if position not in results:
                results[position] = work(item)
                on_result(item, results[position])
    return [results[position] for position in range(len(items))]


def _shares(weights: Sequence[float]) -> list[range]:
    """Neighbours stay together, since they share most of what is cached."""
    total = sum(weights)
    count = min(_processes, int(total), len(weights))
    middles = [reached - weight / 2 for reached, weight in zip(accumulate(weights), weights, strict=True)]
    cuts = {bisect(middles, total * share / count) for share in range(1, count)} - {0, len(weights)}
    return [range(start, end) for start, end in pairwise([0, *sorted(cuts), len(weights)])]
