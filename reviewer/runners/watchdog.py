"""Ends a run's processes when reviewer dies, which after SIGKILL it cannot do itself.

This file also runs as a script once reviewer is gone, so it imports nothing of reviewer.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

# Every process of a run inherits this variable, even one that leaves the process group.
MARK = "REVIEWER_RUN"
GRACE_SECONDS = 2


def signal_group(group: int, number: int) -> bool:
    """Send a signal to a process group, and say whether the group was still there."""
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def kill_detached(mark: str) -> None:
    """Kill the run's processes that left its group. Only Linux tells which those are."""
    variable = f"{MARK}={mark}".encode()
    for environ in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if variable in environ.read_bytes().split(b"\0"):
                os.kill(int(environ.parent.name), signal.SIGKILL)


def _end_run(mark: str, written_group: str) -> None:
    if written_group:
        group = int(written_group)
        deadline = time.monotonic() + GRACE_SECONDS
        signal_group(group, signal.SIGINT)
        while signal_group(group, 0) and time.monotonic() < deadline:
            time.sleep(0.05)
        signal_group(group, signal.SIGKILL)
    kill_detached(mark)


if __name__ == "__main__":
    _end_run(*sys.argv[1:])
