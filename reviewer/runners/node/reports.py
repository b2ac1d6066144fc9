"""What vitest, jest and `node --test` report, as results."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from reviewer.runners.record import Case, Outcome, Record, Result, path_in_project
from reviewer.runners.workspace import Workspace

_OUTCOMES: dict[str, Outcome] = {"passed": "passed", "failed": "failed"}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ERROR_LINE = re.compile(r"^\w*Error\b.*:|\berror\b.*:|Cannot find|not found")
# How TAP, ava, uvu, and mocha or jasmine name a failed test. Its number and its time vary.
_FAILED_TEST = re.compile(
    r"(?:not ok \d+(?: -)?|✘ \[fail\]:|FAIL|\d+\))\s+(.+?)(?: # time=.*| \([\d.]+ ?m?s\))?"
)
_PASSED_TEST = re.compile(r"[✔✓√] |ok \d+|not ok .* # (?i:todo)")
_THROWN = re.compile(r"(Uncaught )?\w*Error\b.*:")
_MAX_MESSAGE = 2000


class Event(msgspec.Struct):
    """One line from our own reporters."""

    type: str
    file: str = ""
    titles: list[str] = []
    outcome: Outcome = "passed"
    message: str = ""


class _Test(msgspec.Struct, rename="camel"):
    title: str
    status: str
    ancestor_titles: list[str] = []
    failure_messages: list[str] | None = None


class _File(msgspec.Struct, rename="camel"):
    name: str
    status: str
    message: str | None = None
    assertion_results: list[_Test] = []


class _Report(msgspec.Struct, rename="camel"):
    test_results: list[_File]


def read_events(path: Path) -> list[Event]:
    if not path.is_file():
        return []
    events = []
    for line in path.read_bytes().splitlines():
        try:
            events.append(msgspec.json.decode(line, type=Event))
        except (ValueError, msgspec.DecodeError):
            # Without its later events, the run counts as unfinished.
            break
    return events


def unfinished_file(events: Sequence[Event], place: Workspace) -> str | None:
    finished = {event.file for event in events if event.type == "file-end"}
    for event in events:
        if event.type == "file-start" and event.file not in finished:
            return _path(event.file, place)
    return None


def add_json_report(report: Path, record: Record, place: Workspace) -> bool:
    """Add the results of vitest or jest. Return whether there was a whole report."""
    try:
        files = msgspec.json.decode(report.read_bytes(), type=_Report).test_results
    except (OSError, ValueError, msgspec.DecodeError):
        return False
    for file in files:
        path = _path(file.name, place)
        for test in file.assertion_results:
            failure = place.relative("\n".join(test.failure_messages or ()))
            result = _result(_OUTCOMES.get(test.status, "skipped"), failure, path)
            _add_test(record, path, [*test.ancestor_titles, test.title], result)
        if file.status == "failed" and all(test.status != "failed" for test in file.assertion_results):
            record.add(path, _result("failed", place.relative(file.message or ""), path))
    return True


def add_node_events(events: Sequence[Event], record: Record, place: Workspace) -> bool:
    """Add the results of `node --test`. Return whether the run came to its end."""
    output: dict[str, list[str]] = {}
    for event in events:
        if event.type == "output":
            output.setdefault(event.file, []).append(event.message.rstrip())
        if event.type != "result":
            continue
        path = _path(event.file, place)
        result = _result(event.outcome, place.relative(event.message), path)
        if event.titles:
            _add_test(record, path, [place.relative(title) for title in event.titles], result)
        elif event.outcome == "failed":
            printed = place.relative("\n".join(output.get(event.file, [event.message])))
            record.add(path, result._replace(message=error_in(printed)))
        elif _is_plain_script(Path(event.file)):
            record.add(path, result)
    return any(event.type == "end" for event in events)


def first_failed_test(output: str) -> str | None:
    """Return the first test that an unknown runner prints as failed, with what it threw.

    A runner's last lines are totals, which tell nothing and differ from the base's once a test is added.
    """
    lines = _lines_of(output)
    for number, line in enumerate(lines):
        failed = _FAILED_TEST.fullmatch(line)
        if failed is None:
            continue
        rest = lines[number + 1 :]
        thrown = next(filter(_THROWN.match, rest), None)
        return (f"{failed[1]}: {thrown}" if thrown else failed[1])[:_MAX_MESSAGE]
    return None


def error_in(output: str) -> str:
    """Return a program's output from the line that names an error, or else its last lines."""
    lines = _lines_of(output)
    for number, line in enumerate(lines):
        if _ERROR_LINE.search(line):
            return "\n".join(lines[number:])[:_MAX_MESSAGE]
    return " ".join(lines[-3:])[:_MAX_MESSAGE] or "no output"


def _lines_of(output: str) -> list[str]:
    """Leave out the tests that passed, whose titles may read like errors."""
    lines = [line.strip() for line in _COLOUR.sub("", output).splitlines()]
    return [line for line in lines if line and not _PASSED_TEST.match(line)]


def _is_plain_script(file: Path) -> bool:
    """Whether a file passes just by running. One that uses `node:test` must report tests."""
    return file.is_file() and b"node:test" not in file.read_bytes()


def _path(file: str, place: Workspace) -> str:
    return path_in_project(place.relative(file)) or file


def _add_test(record: Record, path: str, titles: Sequence[str], result: Result) -> None:
    name = " > ".join(filter(None, titles))
    test = f"{path}::{name}"
    number = 1
    while test in record.collected:
        number += 1
        test = f"{path}::{name} ({number})"
    record.collected[test] = Case(path, name)
    record.add(test, result)


def _result(outcome: Outcome, text: str, path: str) -> Result:
    lines = [line.strip() for line in _COLOUR.sub("", text[: 10 * _MAX_MESSAGE]).splitlines()]
    words = [line for line in lines if line and not line.startswith(("●", "at "))]
    # jest's first line names only the matcher, and node's only the kind of comparison.
    values = [line for line in words[1:4] if line.startswith(("Expected", "Received"))]
    first = " ".join(words[:2]) if words and words[0].endswith(":") else "".join(words[:1])
    message = "\n".join([", ".join(values) or first, *words[1:]])
    place = re.search(rf"{re.escape(path)}:(\d+)", text)
    return Result(outcome, message[:_MAX_MESSAGE], path_in_project(path), int(place[1]) if place else None)
