"""One pytest run, as its probe recorded it."""

import re

from reviewer.prose import code
from reviewer.runners.python.events import NO_TESTS_EXIT, read_events, write_orders
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.record import Record, Result, path_in_project
from reviewer.runners.runner import EVERYTHING, Selection
from reviewer.runners.workspace import Workspace

_BROKEN_CONFTEST = re.compile(r"while loading conftest '(.+)'")


def run_pytest(
    place: Workspace,
    interpreter: Interpreter,
    seconds: float,
    selection: Selection = EVERYTHING,
    plugin: str | None = None,
) -> Record:
    folder = write_orders(place, selection)
    max_failures = int(selection.stops_at_first_failure or selection.is_for_mutant)
    command = [
        *(str(interpreter.path), "-m", "pytest", "-p", "reviewer_probe", f"--reviewer-folder={folder}"),
        *(f"--maxfail={max_failures}", "--continue-on-collection-errors", "--color=no"),
    ]
    if plugin:
        command += ["-p", plugin]
    ended = place.run(command, seconds)
    record = read_events(place, folder, selection, ended)
    if record.results or record.crashed or ended.exit_code in (None, 0, NO_TESTS_EXIT):
        return record
    output = place.relative(ended.output_tail)
    error = _last_error(output)
    record.gap = f"pytest could not start: {code(error)}"
    conftest = _BROKEN_CONFTEST.search(output)
    if conftest:
        record.setup_failure = Result("failed", error, path_in_project(conftest[1]))
    return record


def _last_error(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()] or ["no output"]
    errors = [line for line in lines if line.startswith("E ") or "error" in line.lower()]
    return (errors or lines)[-1].removeprefix("E ").strip()
