"""Starts coverage in every Python process of a test run, on the changed files alone.

This file is copied beside the tests as `reviewer_tracing.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import os
import sys
import warnings
from contextlib import suppress
from importlib.util import find_spec


def start(folder: str) -> None:
    # Coverage that is too old, or too new for this Python, must not disturb the tests.
    with suppress(Exception):
        _start(folder)


def _start(folder: str) -> None:
    # Last, since the project's own copy has the compiled tracer that fits its interpreter.
    sys.path.append(os.path.join(folder, "library"))
    import coverage

    concurrency = None
    if sys.version_info >= (3, 12) and coverage.version_info >= (7, 4):
        os.environ["COVERAGE_CORE"] = "sysmon"
    elif not find_spec("coverage.tracer"):
        # The tracer in plain Python is slow enough to fail tests.
        return
    elif find_spec("greenlet"):
        concurrency = ["greenlet", "thread"]
    with open(os.path.join(folder, "include"), encoding="utf-8", errors="surrogateescape") as patterns:
        tracer = coverage.Coverage(
            os.path.join(folder, "data"),
            data_suffix=True,
            auto_data=True,
            config_file=False,
            include=patterns.read().splitlines(),
            concurrency=concurrency,
        )
    # A test may check that a child process prints nothing.
    tracer.set_option("run:disable_warnings", ["no-data-collected", "trace-changed", "no-sysmon"])
    if coverage.version_info >= (7, 10):
        tracer.set_option("run:patch", ["_exit"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tracer.start()
    with open(os.path.join(folder, "started"), "w"):
        pass
