"""Starts coverage in every Python process of a test run, on the changed files alone.

This file is copied beside the tests as `reviewer_tracing.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import atexit
import os
import sys
import warnings
from contextlib import suppress
from importlib.util import find_spec
from typing import Any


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
    _touch(os.path.join(folder, "started"))
    _Ledger(folder, tracer)


class _Ledger:
    """Leaves a file behind for each process whose lines may be missing from the trace."""

    def __init__(self, folder: str, tracer: Any) -> None:
        self._folder = folder
        self._save = tracer.save
        self._trace_function = sys.gettrace()
        # Taken now, since a test may replace it.
        self._remove = os.remove
        self._open_entry()
        tracer.save = self._save_and_close_entry
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._open_entry)
        # Coverage pauses one measurement while another runs.
        self._collector = tracer._collector
        self._pause = self._collector.pause
        self._collector.pause = self._note_pause
        # This runs before coverage's own handler, which stops the tracer.
        atexit.register(self._check_trace_function)

    def _open_entry(self) -> None:
        self._entry = os.path.join(self._folder, f"unsaved-{os.urandom(8).hex()}")
        _touch(self._entry)

    def _save_and_close_entry(self) -> None:
        self._save()
        with suppress(OSError):
            self._remove(self._entry)

    def _note_pause(self) -> None:
        _touch(os.path.join(self._folder, "displaced"))
        self._pause()

    def _check_trace_function(self) -> None:
        # Stopping pauses too.
        self._collector.pause = self._pause
        if self._trace_function is not None and type(sys.gettrace()) is not type(self._trace_function):
            _touch(os.path.join(self._folder, "displaced"))


def _touch(path: str) -> None:
    with suppress(OSError):
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY))
