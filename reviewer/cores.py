"""Sharing work between cores. The results never depend on whether it was shared."""

import os
import time
import warnings
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")
# Each has a cache of its own, so more would cost more memory than they save time.
_MAX_PROCESSES = 4
# What a helper has not sent is lost to an interrupt.
_SENDING_SECONDS = 0.5
_processes = 1


def use_all() -> None:
    global _processes
    if hasattr(os, "fork"):
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        _processes = min(cores or 1, _MAX_PROCESSES)


@contextmanager
def alone() -> Iterator[None]:
    """For a series of changes: what a helper parses is lost to the next change's cache."""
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
    own, *others = _shares(weights)
    results: dict[int, R] = {}

    def keep(position: int, result: R) -> None:
        results[position] = result
        on_result(items[position], result)

    def receive(*, wait: bool) -> None:
        for helper in helpers:
            for batch in _batches(helper, wait):
                for position, result in batch:
                    keep(position, result)

    with alone(), ExitStack() as stack:
        helpers = [stack.enter_context(_helper(lambda at: work(items[at]), share)) for share in others]
        for position in own:
            keep(position, work(items[position]))
            receive(wait=False)
        receive(wait=True)
        # What failed in a helper is done again here, and so raises here.
        for position in sorted(set(range(len(items))) - results.keys()):
            keep(position, work(items[position]))
    return [results[position] for position in range(len(items))]


def _shares(weights: Sequence[float]) -> list[range]:
    """Neighbours stay together, since they share most of what is cached."""
    total = sum(weights)
    count = min(_processes, int(total), len(weights))
    middles = [reached - weight / 2 for reached, weight in zip(accumulate(weights), weights, strict=True)]
    cuts = {bisect(middles, total * share / count) for share in range(1, count)} - {0, len(weights)}
    return [range(start, end) for start, end in pairwise([0, *sorted(cuts), len(weights)])]


def _batches(helper: "Connection", wait: bool) -> Iterator[list[tuple[int, Any]]]:
    with suppress(EOFError, OSError):
        while wait or helper.poll():
            yield helper.recv()


@contextmanager
def _helper(work: Callable[[int], object], share: range) -> Iterator["Connection"]:
    import multiprocessing

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_help, args=(work, share, receiver, sender))
    with receiver:
        try:
            # Our other threads draw progress or keep time, and hold no lock that the work needs.
            with sender, suppress(OSError), warnings.catch_warnings(action="ignore"):
                process.start()
            yield receiver
        finally:
            if process.pid:
                process.kill()
                process.join()


def _help(work: Callable[[int], object], share: range, receiver: "Connection", sender: "Connection") -> None:
    with suppress(BaseException):
        receiver.close()
        batch, sent = [], time.monotonic()
        for position in share:
            batch.append((position, work(position)))
            if position == share[-1] or time.monotonic() - sent > _SENDING_SECONDS:
                sender.send(batch)
                batch, sent = [], time.monotonic()
    # Buffers and exit handlers are the parent's.
    os._exit(0)
