"""Forked worker processes for `cores.spread`. Forking lets the work be a closure."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

R = TypeVar("R")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Set in each worker.
_work: Callable[[int], Any]


def run_shares(work: Callable[[int], R], shares: Sequence[range]) -> Generator[tuple[int, R], None, None]:
    """Yield each position with its result. A share ends at its first failure, or if it gets no process."""
    running: dict[Future[R], tuple[int, ProcessPoolExecutor, Iterator[int]]] = {}

    def submit_next(pool: ProcessPoolExecutor, positions: Iterator[int]) -> None:
        position = next(positions, None)
        if position is not None:
            with suppress(BrokenExecutor):
                running[pool.submit(_work_on, position)] = (position, pool, positions)

    def signal_workers(number: int) -> None:
        for worker in set(multiprocessing.active_children()) - earlier_children:
            if worker.pid:
                with suppress(ProcessLookupError):
                    os.kill(worker.pid, number)

    context = multiprocessing.get_context("fork")
    earlier_children = set(multiprocessing.active_children())
    with ExitStack() as pools:
        # A pool that was interrupted as it started does not end its worker.
        pools.callback(signal_workers, signal.SIGKILL)
        try:
            # Our other threads draw progress or tend a pool, and hold no lock that the work needs.
            with suppress(OSError, NotImplementedError), warnings.catch_warnings(action="ignore"):
                for share in shares:
                    # A pool for each share keeps neighbours in one process, and so with one cache.
                    pool = pools.enter_context(ProcessPoolExecutor(1, context, _start_worker, (work,)))
                    with _stop_signals(signal.SIG_BLOCK):
                        submit_next(pool, iter(share))
            while running:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    position, pool, positions = running.pop(future)
                    if future.exception() is None:
                        submit_next(pool, positions)
                        yield position, future.result()
        finally:
            # Closing a pool would wait for the work in hand.
            signal_workers(signal.SIGTERM)


@contextmanager
def _stop_signals(how: int) -> Iterator[None]:
    """Block or unblock the signals that stop us. A worker is forked with them blocked."""
    before = signal.pthread_sigmask(how, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's worker would otherwise wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(position: int) -> Any:
    # A signal may end a worker only here: the pool would wait for ever on a result that was half sent.
    with _stop_signals(signal.SIG_UNBLOCK):
        return _work(position)
