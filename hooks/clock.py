"""One time limit for the whole push."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_RESERVE_SECONDS = 5


class OutOfTime(BaseException):
    """Unwinds as Ctrl-C does: tests are stopped, checkouts removed, and measured history saved."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self.end = time.monotonic() + seconds
        # Tests and history stop early, which leaves time to read their results and measure the change.
        self.end_of_slow_work = self.end - min(_RESERVE_SECONDS, seconds / 4)

    @property
    def is_too_late_for_slow_work(self) -> bool:
        return time.monotonic() >= self.end_of_slow_work


@contextmanager
def until(moment: float) -> Iterator[None]:
    """Raise OutOfTime in the block at a moment of `time.monotonic`."""
    seconds = moment - time.monotonic()
    if seconds <= 0:
        raise OutOfTime
    if sys.platform == "win32":
        import _thread

        number = signal.SIGBREAK
        timer = threading.Timer(seconds, _thread.interrupt_main, [number])
    else:
        # A real signal also ends a wait for another process.
        number = signal.SIGUSR1
        timer = threading.Timer(seconds, signal.pthread_kill, [threading.get_ident(), number])
    signal.signal(number, _out_of_time)
    try:
        timer.start()
        yield
    finally:
        signal.signal(number, lambda *_: None)
        timer.cancel()


def _out_of_time(*_: object) -> None:
    raise OutOfTime
