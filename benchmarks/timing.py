"""Timing whole commands, as their user waits for them."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

REVIEWER = [sys.executable, "-m", "reviewer"]
STATIC_REVIEW = [*REVIEWER, "review", "--no-tests", "--fresh"]
Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU)"


def cost(command: Command, folder: Path) -> Cost:
    # An installed program has its bytecode.
    environ = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started = time.monotonic()
    process = subprocess.Popen(command, cwd=folder, env=environ, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.monotonic() - started, usage.ru_utime + usage.ru_stime)


def medians(*runs: Callable[[], Cost], times: int) -> list[Cost]:
    """They take turns, so that a busy moment falls on all of them."""
    rounds = [[run() for run in runs] for _ in range(times)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def cold(command: Command, folder: Path) -> Cost:
    shutil.rmtree(folder / ".git/reviewer", ignore_errors=True)
    return cost(command, folder)
