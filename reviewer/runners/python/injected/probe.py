"""A pytest plugin that writes down what a run did, a JSON line for each event.

This file is copied beside the tests as `reviewer_probe.py`. It runs under the project's interpreter, from
Python 3.8 and pytest 7 up, and imports nothing of reviewer.
PYTEST_DONT_REWRITE spares each run the search for assertions here.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

_MAX_MESSAGE = 2000
_CANARY = "test_reviewer_canary"
_MUST_FAIL = __import__("reviewer_canary").must_fail
_SWITCHES = {"skip", "skipif", "xfail"}


def pytest_addoption(parser: Any) -> None:
    parser.addoption(
        "--reviewer-folder", help="where reviewer's probe reads its orders and writes its events"
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Iterator[None]:
    # pytest-cov would slow the run, and fail it over a threshold when no test failed.
    if hasattr(early_config.known_args_namespace, "no_cov"):
        early_config.known_args_namespace.no_cov = True
        args.append("--no-cov")
    # testmon would leave tests out, and its tracer would take the place of ours.
    if hasattr(early_config.known_args_namespace, "no-testmon"):
        args.append("--no-testmon")
    yield


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(Probe(config))


class Probe:
    def __init__(self, config: Any) -> None:
        self._config = config
        # An xdist worker's reports reach the controller, which writes them down.
        self._is_worker = hasattr(config, "workerinput")
        folder = Path(config.getoption("reviewer_folder"))
        self._orders = json.loads((folder / "orders.json").read_bytes())
        self._file = (folder / f"events-{os.getpid()}.jsonl").open("a", encoding="ascii", buffering=1)
        # Taken now, since a test may replace it.
        self._encode = json.JSONEncoder().encode
        self._found: list[Any] = []

    def _write(self, event: str, **fields: object) -> None:
        self._file.write(self._encode({"event": event, **fields}) + "\n")

    def _wanted_in(self, path: Path) -> list[list[str] | None]:
        """For each selected path that holds this one, the names to run there. None is all."""
        paths = self._orders["paths"]
        return [paths[str(above)] for above in (path, *path.parents) if str(above) in paths]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if self._orders["paths"] is None or collection_path.name == "__init__.py" or collection_path.is_dir():
            return None
        return None if self._wanted_in(collection_path) else True

    def pytest_itemcollected(self, item: Any) -> None:
        self._found.append(item)

    # Every hook that drops or reorders tests is done by now, and xdist has not yet read them.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: Any) -> None:
        kept = {id(item) for item in session.items}
        deselected = [_describe(item) for item in self._found if id(item) not in kept]
        self._select(session.items)
        self._write("collected", tests=[_describe(item) for item in session.items], deselected=deselected)
        if self._orders["list_only"]:
            session.items.clear()
        if self._orders["with_canaries"] or (self._orders["paths"] is None and self._orders["tests"] is None):
            _add_canaries(session.items)
        # The last plugin to register is the outermost wrapper, and the innermost too.
        self._config.pluginmanager.register(Witness())

    def _select(self, items: list[Any]) -> None:
        if self._orders["paths"] is not None:
            items[:] = [
                item
                for item in items
                if any(names is None or _bare_name(item) in names for names in self._wanted_in(item.path))
            ]
        if self._orders["tests"] is not None:
            # In the order asked for, even where a plugin shuffles them.
            root = self._orders["checkout"]
            positions = {test: position for position, test in enumerate(self._orders["tests"])}
            wanted = [item for item in items if _id_without(root, item) in positions]
            items[:] = sorted(wanted, key=lambda item: positions[_id_without(root, item)])

    # A process that dies or hangs leaves a start with no end.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        is_file = isinstance(collector, pytest.File)
        if is_file:
            self._write("started", name=str(collector.path))
        outcome = yield
        if is_file and not outcome.excinfo:
            self._write("ended")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self._write("started", name=getattr(item, "reviewer_stands_before", item.nodeid))
        outcome = yield
        if not outcome.excinfo:
            self._write("ended")

    def pytest_collectreport(self, report: Any) -> None:
        if (report.failed or report.skipped) and not self._is_worker:
            self._write("result", test=report.nodeid, outcome=report.outcome, **self._details(report))

    def pytest_runtest_logreport(self, report: Any) -> None:
        # Plugins that retry have their own words for an attempt that is not the last.
        if self._is_worker or report.outcome not in ("passed", "failed", "skipped"):
            return
        raised = getattr(report, "reviewer_raised", None)
        if _CANARY in report.nodeid:
            if report.when == "call" and not getattr(report, "reviewer_failed", False):
                self._write("canary-survived", **self._details(report))
        elif _is_subtest(report) and not report.failed:
            details = {} if report.passed else self._details(report)
            self._write("subtest", test=report.nodeid, outcome=report.outcome, **details)
        elif not report.passed or report.when == "call":
            if raised and not report.failed and not hasattr(report, "wasxfail"):
                details = {**self._details(report), "message": raised}
                self._write("rewritten", test=report.nodeid, outcome=report.outcome, **details)
            details = {} if report.passed else self._details(report)
            self._write("result", test=report.nodeid, outcome=report.outcome, **details)

    def _details(self, report: Any) -> dict[str, object]:
        crash = getattr(report.longrepr, "reprcrash", None)
        text = report.longreprtext
        marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
        message = crash.message if crash else "\n".join(marked[-1:]) or text
        if hasattr(report.longrepr, "reprlocation_lines"):
            message = _doctest_message(text)
        if report.skipped and isinstance(report.longrepr, (tuple, list)):
            message = report.longrepr[2].replace("Skipped: ", "", 1)
        path, line, _ = getattr(report, "location", None) or (report.nodeid.partition("::")[0], None, "")
        path = os.path.join(str(self._config.rootpath), path)
        line = None if line is None else line + 1
        entries = getattr(getattr(report.longrepr, "reprtraceback", None), "reprentries", ())
        # The last step in the test's own file.
        for place in [*(getattr(entry, "reprfileloc", None) for entry in entries), crash]:
            if place and os.path.abspath(place.path) == path:
                line = place.lineno
        return {"message": message[:_MAX_MESSAGE], "path": path, "line": line}

    def pytest_unconfigure(self) -> None:
        self._file.close()


class Witness:
    """Sees what each test raised before any other hook does, and its report after all of them."""

    def __init__(self) -> None:
        self._raised: str | None = None

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, None]:
        self._raised = None
        outcome = yield
        # A unittest case keeps what it raised on the item.
        kept = getattr(item, "_excinfo", None)
        error = outcome.excinfo[1] if outcome.excinfo else kept[0].value if kept else None
        # A plugin's marker may well declare an exception to be the expected result.
        marked = any(mark.name != "parametrize" for mark in item.iter_markers())
        if isinstance(error, (AssertionError, pytest.fail.Exception)):
            self._raised = f"{type(error).__name__}: {error}"[:_MAX_MESSAGE]
        elif isinstance(error, Exception) and not marked and type(error).__name__ != "SkipTest":
            self._raised = type(error).__name__

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        outcome = yield
        if item.name != _CANARY:
            if call.when == "call" and not outcome.excinfo:
                outcome.get_result().reviewer_raised = self._raised
            return
        # A hook that acts on failures may trip over a test that lacks the usual fixtures.
        seen = pytest.TestReport.from_item_and_call(item, call) if outcome.excinfo else outcome.get_result()
        # To pytest and its other plugins, the canary never fails.
        ready = call.when != "setup" or seen.passed
        reason = None if ready else (str(item.path), 1, "not needed")
        report: Any = pytest.TestReport(
            item.nodeid, item.location, {}, "passed" if ready else "skipped", reason, call.when
        )
        # A plugin that retries gives its own outcome.
        report.reviewer_failed = not (seen.passed or seen.skipped) or _is_switched(item)
        outcome.force_result(report)


def _is_subtest(report: Any) -> bool:
    # pytest 9 spells it one way, and the plugin pytest-subtests the other.
    return type(report).__name__ in ("SubtestReport", "SubTestReport")


def _doctest_message(text: str) -> str:
    """Put what differed on one line. pytest starts with a numbered listing, and ends with the place."""
    lines = [line.strip() for line in text.splitlines()[:-1] if not re.match(r"(\d{3,}|\?{3})( |$)", line)]
    return " ".join(filter(None, lines)).partition(" Traceback (")[0]


def _id_without(root: str, item: Any) -> str:
    return str(item.nodeid.replace(root + os.sep, "").replace(root, "."))


def _bare_name(item: Any) -> str:
    return str(getattr(item, "originalname", None) or item.name)


def _describe(item: Any) -> list[str]:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return [item.nodeid, str(item.path), ".".join([*classes, _bare_name(item)])]


def _is_switched(node: Any) -> bool:
    return any(mark.name in _SWITCHES for mark in node.iter_markers())


def _add_canaries(items: list[Any]) -> None:
    """A test that must fail, in each folder, since a conftest's hooks apply only beneath it."""
    folders, with_canaries = set(), []
    for item in items:
        module = item.getparent(pytest.Module) if isinstance(item, pytest.Function) else None
        if module and item.path.parent not in folders and not _is_switched(module):
            folders.add(item.path.parent)
            # Before a real test of its module, so that no shared fixture is torn down under its name.
            canary: Any = pytest.Function.from_parent(module, name=_CANARY, callobj=_MUST_FAIL)
            canary.reviewer_stands_before = item.nodeid
            with_canaries.append(canary)
        with_canaries.append(item)
    items[:] = with_canaries
