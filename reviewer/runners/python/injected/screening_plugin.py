"""A pytest plugin that tries many mutants on one collection, each in a fork, and writes down the kills.

A mutant that is not killed here has not survived yet: no child process and no import saw it.
This file is copied beside the tests as `reviewer_screening_plugin.py`. It runs under the project's
interpreter, from Python 3.8 and pytest 7 up, and imports nothing of reviewer.
PYTEST_DONT_REWRITE spares each run the search for assertions here.
"""

from __future__ import annotations

import ast
import builtins
import faulthandler
import json
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

_FOLDER = Path(os.environ.pop("REVIEWER_SCREENING"))
_MUTANTS = json.loads((_FOLDER / "mutants.json").read_bytes())
_SWITCH = "__reviewer_mutant__"
_FIXTURE_SECONDS = 20
_MAX_UNSTEADY_TESTS = 5
# Taken now, since a test may replace them.
_write = os.write
_exit = os._exit


class _Switches(ast.NodeTransformer):
    """Puts each mutant beside the code that it replaces, behind a test of the switch."""

    def __init__(self, path: str) -> None:
        self._numbers = {}
        for number, mutant in enumerate(_MUTANTS):
            if mutant["path"] == path:
                self._numbers[(*mutant["span"], mutant["replacement"] is None)] = number

    def visit(self, node: Any) -> Any:
        span = [getattr(node, name, 0) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")]
        number = self._numbers.pop((*span, isinstance(node, ast.stmt)), None)
        if number is None:
            return self.generic_visit(node)
        replacement = _MUTANTS[number]["replacement"]
        if replacement is None:
            switch: Any = _parsed(f"if {_SWITCH} != {number}: pass", node)
            switch.body = [node]
        else:
            switch = _parsed(f"({replacement}) if {_SWITCH} == {number} else None", node).value
            switch.orelse = node
        return switch


def _parsed(text: str, place: ast.AST) -> Any:
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


setattr(builtins, _SWITCH, None)
_rewriter = __import__("reviewer_rewriting").Rewriter(
    [mutant["path"] for mutant in _MUTANTS], lambda path, tree: _Switches(path).visit(tree), lambda path: None
)
_rewriter.install()


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Iterator[None]:
    if hasattr(early_config.known_args_namespace, "numprocesses"):
        args.append("--numprocesses=0")
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: Any) -> bool:
    # A fork has none of its parent's threads, and may wait for ever on their locks.
    if hasattr(os, "fork") and threading.active_count() == 1:
        _Screening(session).try_all()
    return True


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_call(item: Any) -> Iterator[None]:
    _end_after(item.reviewer_seconds)
    yield
    _end_after(item.reviewer_seconds + _FIXTURE_SECONDS)


def _end_after(seconds: float) -> None:
    # Unlike an alarm, this takes no signal from the tests.
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)


class _Screening:
    def __init__(self, session: Any) -> None:
        self._items = {item.nodeid: item for item in session.items}
        self._killers: list[str] = []
        self._unsteady: set[str] = set()

    def try_all(self) -> None:
        with (_FOLDER / "killed").open("a", buffering=1) as log:
            for number in range(len(_MUTANTS)):
                if len(self._unsteady) > _MAX_UNSTEADY_TESTS:
                    return
                if self._is_killed(number):
                    log.write(f"{number}\n")

    def _is_killed(self, number: int) -> bool:
        tests = self._likeliest_first(_MUTANTS[number])
        passed = self._run_in_fork(tests, number)
        if passed == len(tests):
            return False
        killer = tests[passed]
        if killer in self._killers:
            return True
        tests = tests[: passed + 1]
        # Twice in a row with the mutant, and never without it, or the test is flaky or needs another.
        if self._run_in_fork(tests, number) == passed and self._run_in_fork(tests, None) == len(tests):
            self._killers.append(killer)
            return True
        self._unsteady.add(killer)
        return False

    def _likeliest_first(self, mutant: dict[str, Any]) -> list[str]:
        limits = mutant["seconds_by_test"]
        tests = [test for test in limits if test in self._items and test not in self._unsteady]
        for test in tests:
            self._items[test].reviewer_seconds = limits[test]
        return sorted(tests, key=lambda test: test not in self._killers)

    def _run_in_fork(self, tests: list[str], number: int | None) -> int:
        """Return how many tests passed before the first that failed, died or hung."""
        with (_FOLDER / "progress").open("w+b", 0) as progress:
            child = os.fork()
            if child == 0:
                try:
                    setattr(builtins, _SWITCH, number)
                    _run_tests([self._items[test] for test in tests], progress.fileno())
                finally:
                    _exit(0)
            os.waitpid(child, 0)
            return os.fstat(progress.fileno()).st_size


def _run_tests(items: list[Any], progress: int) -> None:
    for position, item in enumerate(items, 1):
        # Nobody reads the traceback, and making it takes longer than most tests.
        item.repr_failure = item._repr_failure_py = lambda *arguments, **named: "failed"
        _end_after(item.reviewer_seconds + _FIXTURE_SECONDS)
        following = items[position] if position < len(items) else None
        if any(report.failed for report in runtestprotocol(item, log=False, nextitem=following)):
            # Shared fixtures may have started servers.
            item.session._setupstate.teardown_exact(None)
            return
        _write(progress, b".")
