"""Records which changed statements run, in every Python process of a run, and under which test.

A probe is compiled in before each of them, so all other code runs at full speed and no tracer is displaced.
This file is copied beside the tests as `reviewer_tracing.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import ast
import builtins
import json
import mmap
import os
import sys
from time import perf_counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

VARIABLE = "REVIEWER_TRACING"
# Each statement has a byte for each of these in the file of marks, which outlives a killed process.
RAN, AT_IMPORT, SHARED, MISSED = range(4)
MARKS = 4
_PROBE = "__reviewer_seen__[{0}] or __reviewer_note__({0})"
_STARTS_A_PROCESS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"}

tracer: Tracer | None = None


def start(folder: str) -> None:
    global tracer
    tracer = Tracer(folder)


class Tracer:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        with open(os.path.join(folder, "orders.json"), "rb") as file:
            orders = json.load(file)
        # For each file, the number of the statement at each line and column.
        self._numbers: dict[str, dict[tuple[int, int], int]] = {}
        for number, (path, line, column) in enumerate(orders["statements"]):
            self._numbers.setdefault(path, {})[line, column] = number
        with open(os.path.join(folder, "marks"), "r+b") as file:
            self._marks = mmap.mmap(file.fileno(), 0)
        self._seen = bytearray(len(orders["statements"]))
        self._memory = __import__("reviewer_memory").Memory(orders["checkout"])

        # Unless this process runs the tests, we cannot tell which of them it serves.
        self._outside_tests = SHARED
        self._test_started: float | None = None
        self._reached: list[int] = []
        self._starts_processes = False
        self.shared_fixtures = 0

        vars(builtins).update(__reviewer_seen__=self._seen, __reviewer_note__=self._note)
        __import__("reviewer_rewriting").Rewriter(self._numbers, self._add_probes, self._miss).install()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._become_child)

    def follow_tests(self) -> None:
        """Declare this to be a process that runs tests. Call it before they are loaded."""
        self._outside_tests = AT_IMPORT
        # Taken now, since a test may replace them.
        self._log = open(os.path.join(self._folder, f"tests-{os.getpid()}.jsonl"), "ab", 0)  # noqa: SIM115
        self._encode = json.JSONEncoder().encode

        def audit(event: str, arguments: object) -> None:
            if event in _STARTS_A_PROCESS:
                self._starts_processes = True

        sys.addaudithook(audit)

    def end_imports(self) -> None:
        self._outside_tests = SHARED
        self.forget()

    def begin_test(self) -> None:
        self.end_imports()
        self._reached = []
        self._starts_processes = False
        self._test_started = perf_counter()

    def end_test(self, test: str) -> None:
        if self._test_started is None:
            return
        seconds = perf_counter() - self._test_started
        self._test_started = None
        self.forget()
        entry = [test, sorted(set(self._reached)), seconds, self._starts_processes]
        self._log.write(self._encode(entry).encode() + b"\n")

    def forget(self) -> None:
        """Have each probe report again."""
        self._seen[:] = bytes(len(self._seen))

    def _become_child(self) -> None:
        self._test_started = None
        self.end_imports()

    def _note(self, number: int) -> None:
        self._seen[number] = 1
        self._mark(number, RAN)
        if self._test_started is None:
            self._mark(number, self._outside_tests)
            return
        self._reached.append(number)
        if self._marks[number * MARKS + SHARED]:
            return
        frame: FrameType = sys._getframe(1)
        if self.shared_fixtures or self._memory.may_keep_result(frame):
            self._mark(number, SHARED)

    def _mark(self, number: int, mark: int) -> None:
        self._marks[number * MARKS + mark] = 1

    def _miss(self, path: str) -> None:
        for number in self._numbers[path].values():
            self._mark(number, MISSED)

    def _add_probes(self, path: str, tree: ast.Module) -> None:
        unplaced = dict(self._numbers[path])
        _add_probes_under(tree, unplaced)
        if unplaced:
            self._miss(path)


def _add_probes_under(node: Any, unplaced: dict[tuple[int, int], int]) -> None:
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        with_probes = []
        for child in getattr(node, field, ()):
            if isinstance(child, ast.stmt) and (child.lineno, child.col_offset) in unplaced:
                with_probes.append(_probe(unplaced.pop((child.lineno, child.col_offset)), child))
            _add_probes_under(child, unplaced)
            with_probes.append(child)
        if with_probes:
            setattr(node, field, with_probes)


def _probe(number: int, statement: ast.stmt) -> ast.stmt:
    probe = ast.parse(_PROBE.format(number)).body[0]
    for node in ast.walk(probe):
        ast.copy_location(node, statement)
    return probe
