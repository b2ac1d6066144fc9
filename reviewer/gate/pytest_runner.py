"""One pytest run, as its probe recorded it."""

import json
from typing import Any

from reviewer.gate.interpreter import Interpreter
from reviewer.gate.record import Record, Result, path_in_project
from reviewer.gate.workspace import Workspace
from reviewer.prose import code, count

_NO_TESTS_EXIT = 5


def run_pytest(place: Workspace, interpreter: Interpreter, seconds: float) -> Record:
    folder = place.new_folder()
    command = [
        *(str(interpreter.path), "-m", "pytest", "-p", "reviewer_probe", f"--reviewer-folder={folder}"),
        *("--maxfail=0", "--continue-on-collection-errors", "--color=no"),
    ]
    ended = place.run(command, seconds)
    record = Record(ended=ended)
    for log in sorted(folder.glob("events-*.jsonl")):
        # A killed process may leave its last line unfinished.
        for line in log.read_bytes().split(b"\n")[:-1]:
            _note(json.loads(line), record, place)
    missing = record.collected - record.results.keys()
    if ended.exit_code is None:
        record.gap = ended.stopped
    elif not record.results and ended.exit_code not in (0, _NO_TESTS_EXIT):
        record.gap = f"pytest could not start: {code(place.relative(_last_error(ended.output_tail)))}"
    elif missing:
        record.gap = (
            f"the run was cut short, and {len(missing):,} of {count(len(record.collected), 'test')} never ran"
        )
    return record


def _note(event: dict[str, Any], record: Record, place: Workspace) -> None:
    if event["event"] == "collected":
        record.collected.update(map(place.relative, event["tests"]))
    elif event["event"] == "result":
        record.add(
            place.relative(event["test"]),
            Result(
                event["outcome"],
                place.relative(event.get("message", "")),
                path_in_project(place.relative(event.get("path", ""))),
                event.get("line"),
            ),
        )


def _last_error(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()] or ["no output"]
    errors = [line for line in lines if line.startswith("E ") or "error" in line.lower()]
    return (errors or lines)[-1].removeprefix("E ").strip()
