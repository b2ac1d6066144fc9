"""Sharing work between cores. The results never depend on whether it was shared."""

import gc
import os
import signal
import warnings
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")
# Each has a cache of its own, so more would cost more memory than they save time.
_MAX_PROCESSES = 4
_YOUNG_OBJECTS = 200_000
_processes = 1


def own_process() -> None:
    """For a command's start. A program that only imports us is never forked, and keeps its collector."""
    global _processes
    # Syntax trees hold no cycles, and looking through them for some takes a quarter of the time.
    gc.set_threshold(_YOUNG_OBJECTS)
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
    own, *others = _shares(items, weights)
    results: list[R] = []
    with alone(), ExitStack() as helpers:
        answers = [helpers.enter_context(_started(partial(_each, work, share))) for share in others]
        arriving = chain(map(work, own), chain.from_iterable(answer() for answer in answers))
        for item, result in zip(items, arriving, strict=True):
            on_result(item, result)
            results.append(result)
    return results


def _shares(items: Sequence[T], weights: Sequence[float]) -> list[Sequence[T]]:
    """Neighbours stay together, since they share most of what is cached."""
    total = sum(weights)
    count = min(_processes, int(total), len(items))
    middles = [reached - weight / 2 for reached, weight in zip(accumulate(weights), weights, strict=True)]
    cuts = {bisect(middles, total * share / count) for share in range(1, count)} - {0, len(items)}
    return [items[start:end] for start, end in pairwise([0, *sorted(cuts), len(items)])]


def _each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    return list(map(work, items))


@contextmanager
def _started(work: Callable[[], R]) -> Iterator[Callable[[], R]]:
    """Gives a function that waits for the result. What fails in the helper is done again here."""
    import multiprocessing

    receiver, sender = multiprocessing.Pipe(duplex=False)
    helper = multiprocessing.get_context("fork").Process(target=_help, args=(work, receiver, sender))

    def answer() -> R:
        try:
            result: R = receiver.recv()
        except (EOFError, OSError):
            return work()
        return result

    with receiver:
        try:
            # Our other threads draw progress or keep time, and hold no lock that the work needs.
            with sender, suppress(OSError), warnings.catch_warnings(action="ignore"):
                helper.start()
            yield answer
        finally:
            if helper.pid:
                helper.kill()
                helper.join()


def _help(work: Callable[[], object], receiver: "Connection", sender: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    receiver.close()
    with suppress(BaseException):
        sender.send(work())
    # Buffers and exit handlers are the parent's.
    os._exit(0)
