"""A pytest plugin that writes down what a run did, a JSON line for each event.

This file is copied beside the tests as `reviewer_probe.py`. It runs under the project's interpreter, from
Python 3.8 and pytest 7 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

import pytest

_MAX_MESSAGE = 2000


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--reviewer-folder", help="where reviewer's probe writes its events")


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Iterator[None]:
    # pytest-cov would slow the run, and fail it over a threshold when no test failed.
    if hasattr(early_config.known_args_namespace, "no_cov"):
        early_config.known_args_namespace.no_cov = True
        args.append("--no-cov")
    yield


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(Probe(config))


class Probe:
    def __init__(self, config: Any) -> None:
        self._config = config
        # An xdist worker's reports reach the controller, which writes them down.
        self._is_worker = hasattr(config, "workerinput")
        path = os.path.join(config.getoption("reviewer_folder"), f"events-{os.getpid()}.jsonl")
        self._file = open(path, "a", encoding="ascii", buffering=1)  # noqa: SIM115
        # Taken now, since a test may replace it.
        self._encode = json.JSONEncoder().encode

    def _write(self, event: str, **fields: object) -> None:
        self._file.write(self._encode({"event": event, **fields}) + "\n")

    def pytest_collection_finish(self, session: Any) -> None:
        self._write("collected", tests=[item.nodeid for item in session.items])

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self._is_worker or (report.passed and report.when != "call") or report.outcome == "rerun":
            return
        details = self._details(report) if report.failed else {}
        self._write("result", test=report.nodeid, outcome=report.outcome, **details)

    def _details(self, report: Any) -> dict[str, object]:
        crash = getattr(report.longrepr, "reprcrash", None)
        text = report.longreprtext
        marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
        message = crash.message if crash else "\n".join(marked[-1:]) or text
        path, line, _ = getattr(report, "location", None) or (report.nodeid.partition("::")[0], None, "")
        path = os.path.join(str(self._config.rootpath), path)
        line = None if line is None else line + 1
        if crash and os.path.abspath(crash.path) == path:
            line = crash.lineno
        return {"message": message[:_MAX_MESSAGE], "path": path, "line": line}

    def pytest_unconfigure(self) -> None:
        self._file.close()
