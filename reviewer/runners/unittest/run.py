"""One run of a project's unittest or Django commands, as its probe recorded it."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewer.prose import code
from reviewer.runners.process import Ended
from reviewer.runners.python.events import NO_TESTS_EXIT, read_events, write_orders
from reviewer.runners.python.injected import unittest_probe
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.record import Record, Result, path_in_project
from reviewer.runners.runner import Selection
from reviewer.runners.unittest.commands import Command
from reviewer.runners.workspace import Workspace

_INJECTED = {"unittest_probe.py": "reviewer_unittest.py", "django_guard.py": "reviewer_django.py"}
_MAX_MESSAGE = 2000
_FRAME = re.compile(r'^  File "(.+)", line (\d+)', re.MULTILINE)
_MISSING_MODULE = re.compile(r"^ModuleNotFoundError: .*", re.MULTILINE)
_FAILED_CHECK = re.compile(r"^(?:CRITICALS|ERRORS):\n(.+)", re.MULTILINE)


def run_commands(
    place: Workspace,
    interpreter: Interpreter,
    commands: Sequence[Command],
    seconds: float,
    selection: Selection,
) -> Record:
    events = write_orders(place, selection)
    for source, name in _INJECTED.items():
        shutil.copyfile(Path(unittest_probe.__file__).with_name(source), events / name)
    runs = []
    failed_starts = []
    spent = 0.0
    for command in commands:
        suites_before = _count_suites(events)
        ended = _run_one(place, interpreter, command, events, max(round(seconds - spent, 1), 0.1))
        spent += ended.seconds
        runs.append(ended)
        if ended.stopped:
            break
        if _has_failed(ended) and _count_suites(events) == suites_before:
            failed_starts.append(ended)

    record = read_events(place, events, selection, _gravest(runs)._replace(seconds=spent))
    if failed_starts and not record.crashed:
        record.setup_failure = _cause_of(place.relative(failed_starts[0].output_tail))
        record.gap = f"the tests could not start: {code(record.setup_failure.cause)}"
    return record


def _run_one(
    place: Workspace, interpreter: Interpreter, command: Command, events: Path, seconds: float
) -> Ended:
    helpers = [str(place.folder / path) for path in command.helpers]
    (events / "helpers.json").write_text(json.dumps(helpers))
    folder = place.folder / command.folder
    if not folder.is_dir():
        folder = place.folder
    # Ours come first, or the project's would hide our `sitecustomize`.
    import_path = [place.environ["PYTHONPATH"], str(events), command.variables.get("PYTHONPATH")]
    environ = {
        **place.environ,
        **command.variables,
        "PWD": str(folder),
        "PYTHONPATH": os.pathsep.join(filter(None, import_path)),
        unittest_probe.VARIABLE: str(events),
    }
    return replace(place, folder=folder, environ=environ).run([interpreter.path, *command.arguments], seconds)


def _has_failed(ended: Ended) -> bool:
    # With a selection, some commands have no test left.
    return ended.exit_code not in (0, NO_TESTS_EXIT)


def _gravest(runs: list[Ended]) -> Ended:
    stopped = [ended for ended in runs if ended.stopped]
    failed = [ended for ended in runs if _has_failed(ended)]
    passed = [ended for ended in runs if ended.exit_code == 0]
    return (stopped or failed or passed or runs)[0]


def _count_suites(events: Path) -> int:
    return sum(log.read_bytes().count(b'{"event": "collected"') for log in events.glob("*.jsonl"))


def _cause_of(output: str) -> Result:
    """Find the error in the output of a command that ran no test, and the project's line that raised it."""
    failed_check = _FAILED_CHECK.search(output)
    if failed_check:
        return Result("failed", f"SystemCheckError: {failed_check[1]}")
    # manage.py hides a missing module behind an error of its own.
    missing = _MISSING_MODULE.search(output)
    message = missing[0] if missing else unittest_probe.last_error(output)
    message = message or output.strip().rpartition("\n")[2] or "no output"
    result = Result("failed", message[:_MAX_MESSAGE])
    for path, line in _FRAME.findall(output):
        if path_in_project(path) and not path.startswith("<"):
            result = result._replace(path=path_in_project(path), line=int(line))
    return result
