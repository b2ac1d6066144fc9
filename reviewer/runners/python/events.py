"""The orders that a probe gets, and the events that it writes. pytest's and unittest's have the same."""

import json
from pathlib import Path
from typing import Any

from reviewer.prose import count
from reviewer.runners.process import Ended
from reviewer.runners.record import Case, Record, Result, path_in_project
from reviewer.runners.runner import Selection
from reviewer.runners.workspace import Workspace

NO_TESTS_EXIT = 5


def write_orders(place: Workspace, selection: Selection) -> Path:
    """Return a new folder that holds the orders, and will hold the events."""
    folder = place.new_folder()
    orders = {**selection._asdict(), "checkout": str(place.checkout)}
    if selection.paths is not None:
        orders["paths"] = {str(place.checkout / path): names for path, names in selection.paths.items()}
    # In a file: arguments have a size limit, and one unknown id among them stops the whole run.
    (folder / "orders.json").write_text(json.dumps(orders))
    return folder


def read_events(place: Workspace, folder: Path, selection: Selection, ended: Ended) -> Record:
    record = Record(ended=ended, leaked=place.leaked_modules())
    has_collected = False
    unfinished = []
    subtests: dict[str, Result] = {}
    for log in sorted(folder.glob("events-*.jsonl")):
        running = None
        # A killed process may leave its last line unfinished.
        for line in log.read_bytes().split(b"\n")[:-1]:
            event = json.loads(line)
            has_collected |= event["event"] == "collected"
            if event["event"] == "started":
                running = place.relative(event["name"])
            elif event["event"] == "ended":
                running = None
            elif event["event"] == "subtest":
                _add_subtest(event, subtests, place)
            else:
                _add_event(event, record, place)
        if running:
            unfinished.append(running)
    for test, result in subtests.items():
        if test not in unfinished:
            record.add(test, result)
    _note_crash(record, unfinished, ended.exit_code)
    _restore_failures(record)
    missing = set() if selection.list_only else record.collected.keys() - record.results.keys()
    record.left_early = ended.exit_code == 0 and bool(missing or not has_collected)
    reported_failures = set(record.having("failed")) - record.rewritten.keys()
    record.exit_code_overwritten = ended.exit_code == 0 and bool(reported_failures)
    if ended.exit_code is None:
        record.gap = ended.stopped
    elif record.crashed:
        record.gap = record.describe_crash()
    elif missing:
        record.gap = (
            f"the run was cut short, and {len(missing):,} of {count(len(record.collected), 'test')} never ran"
        )
    return record


def _note_crash(record: Record, unfinished: list[str], exit_code: int | None) -> None:
    # xdist reports the test of a worker that died as failed, and goes on.
    unexplained = [name for name in unfinished if record.outcome_of(name) != "failed"]
    record.running = unexplained[0] if unexplained else None
    if exit_code:
        record.crashed = exit_code < 0 or bool(unexplained)


def _add_event(event: dict[str, Any], record: Record, place: Workspace) -> None:
    if event["event"] == "collected":
        for cases, key in ((record.collected, "tests"), (record.deselected, "deselected")):
            for test, path, name in event[key]:
                cases[place.relative(test)] = Case(path_in_project(place.relative(path)) or "", name)
        return
    result = _result_of(event, place)
    if event["event"] == "result":
        record.add(place.relative(event["test"]), result)
    elif event["event"] == "rewritten":
        record.rewritten[place.relative(event["test"])] = result
    else:
        record.surviving_canaries.append(result)


def _add_subtest(event: dict[str, Any], subtests: dict[str, Result], place: Workspace) -> None:
    """A test counts as skipped only if all its subtests were. One that fails comes as a plain result."""
    test = place.relative(event["test"])
    if event["outcome"] == "passed" or test not in subtests:
        subtests[test] = _result_of(event, place)


def _result_of(event: dict[str, Any], place: Workspace) -> Result:
    return Result(
        event.get("outcome", "failed"),
        place.relative(event.get("message", "")),
        path_in_project(place.relative(event.get("path", ""))),
        event.get("line"),
    )


def _restore_failures(record: Record) -> None:
    """Count a test that raised as failed, whatever a hook then reported."""
    for test, result in list(record.rewritten.items()):
        # Projects do turn some errors into skips, such as a network's, but not every failure.
        if result.outcome == "skipped" and not record.surviving_canaries:
            del record.rewritten[test]
        else:
            record.add(test, result._replace(outcome="failed"))
