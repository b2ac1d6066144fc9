"""Watches unittest in any process of a run: selects its tests, and writes the same events as probe.py.

This file is copied beside the tests as `reviewer_unittest.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import json
import os
import re
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

VARIABLE = "REVIEWER_UNITTEST"
_MAX_MESSAGE = 2000
# How unittest names a failure outside any test: "setUpClass (shop.tests.Cart)".
_FIXTURE = re.compile(r"(setUp|tearDown)(?:Class|Module) \((.+)\)")
_LAST_ERROR = re.compile(r'.*^  File "[^\n]*\n(?:[ \t][^\n]*\n)*(.+)', re.DOTALL | re.MULTILINE)


class Described(NamedTuple):
    id: str
    path: str
    name: str


def start(folder: str) -> None:
    probe = Probe(folder)
    run_suite = unittest.TestSuite.run
    import_module = unittest.TestLoader._get_module_from_name  # type: ignore[attr-defined]

    def run(suite: Any, result: Any, debug: bool = False) -> Any:
        if probe.is_running or debug:
            return run_suite(suite, result, debug)
        probe.begin(suite, result)
        try:
            return run_suite(suite, result)
        finally:
            probe.end()

    def load(loader: Any, name: str) -> Any:
        if probe.is_running:
            return import_module(loader, name)
        probe.write("started", name=_file_of(name))
        try:
            return import_module(loader, name)
        finally:
            probe.write("ended")

    unittest.TestSuite.run = run  # type: ignore[method-assign,assignment]
    unittest.TestLoader._get_module_from_name = load  # type: ignore[attr-defined]
    __import__("reviewer_django").start(probe)


def last_error(text: str) -> str | None:
    """Return the exception with which the last traceback in a text ends."""
    match = _LAST_ERROR.match(text)
    return match[1].strip() if match else None


class Probe:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        with open(os.path.join(folder, "orders.json"), "rb") as file:
            self._orders = json.load(file)
        with open(os.path.join(folder, "helpers.json"), "rb") as file:
            self._helpers = json.load(file)
        if self._orders["tests"] is not None:
            self._orders["tests"] = set(self._orders["tests"])
        self.checkout: str = self._orders["checkout"]
        # Taken now, since a test may replace them.
        self._file = open(os.path.join(folder, f"events-{os.getpid()}.jsonl"), "ab", 0)  # noqa: SIM115
        self._encode = json.JSONEncoder().encode
        self.is_running = False
        self._tracer = getattr(sys.modules.get("reviewer_tracing"), "tracer", None)
        if self._tracer:
            self._tracer.follow_tests()
        # Tests that an option of the runner took out.
        self.deselected: list[Any] = []
        # By `id()`, since equal tests may differ, and a suite lets go of each test that it has run.
        self._tests: dict[int, Described] = {}
        self._by_class_or_module: dict[str, list[Described]] = {}

    def write(self, event: str, **fields: object) -> None:
        self._file.write(self._encode({"event": event, **fields}).encode() + b"\n")

    def _relative(self, path: str) -> str:
        return path.replace(self.checkout + os.sep, "", 1).replace(os.sep, "/")

    def begin(self, suite: Any, result: Any) -> None:
        # Suites that a test runs, here or in another process, are its own business.
        self.is_running = True
        os.environ.pop(VARIABLE, None)
        self._tests.clear()
        self._by_class_or_module.clear()
        _keep_only(suite, self._admit)
        collected = [self._describe(test) for test in _tests_in(suite) if not _stands_for_module(test)]
        self.write("collected", tests=collected, deselected=list(map(self._describe, self.deselected)))
        if self._orders["list_only"]:
            _keep_only(suite, _stands_for_module)
        is_whole_run = self._orders["paths"] is None and self._orders["tests"] is None
        if (is_whole_run or self._orders["with_canaries"]) and _canary_survives():
            self.write("canary-survived")
        result.failfast = self._orders["stops_at_first_failure"] or self._orders["is_for_mutant"]
        if self._tracer:
            self._tracer.end_imports()
        self._watch(result)

    def end(self) -> None:
        self.write("ended")
        self.is_running = False
        os.environ[VARIABLE] = self._folder

    def _describe(self, test: Any) -> Described:
        if _stands_for_module(test):
            path = _file_of(test._testMethodName, getattr(test, "_exception", None))
            return Described(self._relative(path), path, "")
        if hasattr(test, "_dt_test"):
            path = os.path.abspath(test._dt_test.filename or "")
            return Described(f"{self._relative(path)}::{test.id()}", path, test.id())
        if isinstance(test, unittest.FunctionTestCase):
            owner = test._testFunc  # type: ignore[attr-defined]
            names = [test.id()]
        else:
            owner = type(test)
            names = [owner.__name__, getattr(test, "_testMethodName", "runTest")]
        path = os.path.abspath(getattr(sys.modules.get(owner.__module__), "__file__", None) or "")
        return Described("::".join([self._relative(path), *names]), path, ".".join(names))

    def _admit(self, test: Any) -> bool:
        """Take note of a test, if it is to run."""
        described = self._describe(test)
        if not self._is_selected(described):
            return False
        self._tests[id(test)] = described
        module = type(test).__module__
        for owner in (module, f"{module}.{type(test).__qualname__}"):
            self._by_class_or_module.setdefault(owner, []).append(described)
        return True

    def _is_selected(self, test: Described) -> bool:
        is_module = not test.name
        if is_module and test.path in self._helpers:
            return False
        if not is_module and self._orders["tests"] is not None and test.id not in self._orders["tests"]:
            return False
        if self._orders["paths"] is None or (is_module and test.path.endswith("__init__.py")):
            return True
        for path, names in self._orders["paths"].items():
            is_within = (test.path + os.sep).startswith(path + os.sep)
            if is_within and (is_module or names is None or test.name.rpartition(".")[2] in names):
                return True
        return False

    def _watch(self, result: Any) -> None:
        """Listen to the project's own result object, which still decides its output and exit code."""
        if getattr(result, "_reviewer_watches", False):
            return
        result._reviewer_watches = True

        def on_error(test: Any, error: Any) -> None:
            skipped = len(getattr(result, "skipped", ()))
            add_error(test, error)
            # Projects do turn some errors into skips, such as a network's.
            if len(getattr(result, "skipped", ())) == skipped:
                self._report_failure(test, error)

        add_error = result.addError
        result.addError = on_error
        _listen(result, "startTest", self._report_start)
        _listen(result, "stopTest", self._report_end)
        _listen(result, "addSuccess", lambda test: self._report(test, "passed"))
        _listen(result, "addFailure", self._report_failure)
        _listen(result, "addSubTest", self._report_subtest)
        _listen(result, "addSkip", lambda test, reason: self._report(test, "skipped", str(reason)))
        _listen(result, "addExpectedFailure", lambda test, err: self._report(test, "skipped"))
        _listen(
            result, "addUnexpectedSuccess", lambda test: self._report(test, "failed", "Unexpected success")
        )

    def _concerned(self, test: Any) -> list[Described]:
        """Return the tests for which a result speaks. That of a failed fixture speaks for its users."""
        if type(test).__name__ == "_SubTest":
            test = test.test_case
        if type(test).__name__ != "_ErrorHolder":
            return [self._tests.get(id(test)) or self._describe(test)]
        fixture = _FIXTURE.match(test.id())
        if fixture is None or fixture[2] not in self._by_class_or_module:
            return [Described(test.id(), "", "")]
        users = self._by_class_or_module[fixture[2]]
        return users if fixture[1] == "setUp" else users[-1:]

    def _report_start(self, test: Any) -> None:
        self.write("started", name=self._concerned(test)[0].id)
        if self._tracer:
            self._tracer.begin_test()

    def _report_end(self, test: Any) -> None:
        if self._tracer:
            self._tracer.end_test(self._concerned(test)[0].id)
        self.write("ended")

    def _report(self, test: Any, outcome: str, message: str = "") -> None:
        event = "subtest" if type(test).__name__ == "_SubTest" else "result"
        for concerned in self._concerned(test):
            self.write(event, test=concerned.id, outcome=outcome, message=message, path=concerned.path)

    def _report_subtest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is None:
            self._report(subtest, "passed")
        else:
            self._report_failure(test, err)

    def _report_failure(self, test: Any, err: Any) -> None:
        kind, error, frames = err
        message = "".join(traceback.format_exception_only(kind, error)).strip()
        if _stands_for_module(test):
            message = last_error(message) or message
        elif isinstance(error, SyntaxError):
            message = f"{kind.__name__}: {error}"
        for concerned in self._concerned(test):
            details = {"message": message[:_MAX_MESSAGE], "line": _last_line_in(concerned.path, frames)}
            self.write("result", test=concerned.id, outcome="failed", path=concerned.path, **details)


def _listen(result: Any, name: str, listener: Callable[..., None]) -> None:
    original = getattr(result, name, None)
    if original is None:
        return

    def method(*arguments: Any, **named: Any) -> Any:
        listener(*arguments, **named)
        return original(*arguments, **named)

    setattr(result, name, method)


def _tests_in(suite: Any) -> Iterator[Any]:
    for test in suite:
        if isinstance(test, unittest.BaseTestSuite):
            yield from _tests_in(test)
        else:
            yield test


def _keep_only(suite: Any, is_wanted: Callable[[Any], bool]) -> None:
    """Remove tests in place, so that a project's own kinds of suite stay around the rest."""
    kept = []
    for test in suite:
        if isinstance(test, unittest.BaseTestSuite):
            _keep_only(test, is_wanted)
            kept.append(test)
        elif is_wanted(test):
            kept.append(test)
    suite._tests = kept


def _stands_for_module(test: Any) -> bool:
    """Whether the loader made this test up, for a module that is broken or skipped as a whole."""
    return type(test).__module__ == "unittest.loader"


def _file_of(module: str, error: Exception | None = None) -> str:
    """Find a module's file without importing it."""
    for entry in sys.path:
        stem = os.path.abspath(os.path.join(entry, *module.split(".")))
        for path in (os.path.join(stem, "__init__.py"), f"{stem}.py"):
            if os.path.isfile(path):
                return path
    # Of a module that was asked for by name, the loader keeps only the name's last part.
    in_traceback = re.search(rf'File "(.*[/\\]{re.escape(module)}([/\\]__init__)?\.py)"', str(error))
    return in_traceback[1] if in_traceback else module


def _last_line_in(path: str, frames: Any) -> int | None:
    found = None
    for frame, line in traceback.walk_tb(frames):
        if frame.f_code.co_filename == path:
            found = line
    return found


def _canary_survives() -> bool:
    """Whether unittest was altered so that a test which must fail does not."""
    result = unittest.TestResult()
    canary = unittest.FunctionTestCase(lambda: canary.assertEqual(1, 2))  # noqa: PT009
    canary(result)
    return not result.failures and not result.errors
