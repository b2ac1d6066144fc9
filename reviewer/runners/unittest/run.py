"""One run of a project's unittest or Django commands, as its probe recorded it."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reviewer.prose import code
from reviewer.runners.process import Ended
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.python.injected import unittest_probe
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.record import Record, Result, path_in_project
from reviewer.runners.runner import Selection
from reviewer.runners.unittest.commands import Command
from reviewer.runners.workspace import Workspace

_INJECTED = {"unittest_probe.py": "reviewer_unittest.py", "django_guard.py": "reviewer_django.py"}
_NO_TESTS_EXIT = 5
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
    events = place.new_folder()
    launcher = _Launcher(**vars(place), python=interpreter.path, commands=commands, events=events)
    record = run_pytest(launcher, interpreter, seconds, selection)
    if launcher.failed_starts and not record.crashed:
        record.setup_failure = _cause_of(place.relative(launcher.failed_starts[0].output_tail))
        record.gap = f"the tests could not start: {code(record.setup_failure.cause)}"
    return record


@dataclass(frozen=True, kw_only=True)
class _Launcher(Workspace):
    """Starts the project's commands in place of pytest. Both probes share their orders and events."""

    python: Path
    commands: Sequence[Command]
    events: Path
    failed_starts: list[Ended] = field(default_factory=list)

    def new_folder(self) -> Path:
        return self.events

    def run(self, command: str | Sequence[str | Path], seconds: float) -> Ended:
        """Run every command, and return how the first that failed ended."""
        for source, name in _INJECTED.items():
            shutil.copyfile(Path(unittest_probe.__file__).with_name(source), self.events / name)
        runs = []
        spent = 0.0
        for own_command in self.commands:
            ended = self._run_one(own_command, max(round(seconds - spent, 1), 0.1))
            spent += ended.seconds
            if ended.stopped:
                return ended._replace(seconds=spent)
            runs.append(ended)
        # With a selection, some commands have no test left.
        failed = [ended for ended in runs if ended.exit_code not in (0, _NO_TESTS_EXIT)]
        passed = [ended for ended in runs if ended.exit_code == 0]
        return (failed or passed or runs)[0]._replace(seconds=spent)

    def _run_one(self, command: Command, seconds: float) -> Ended:
        helpers = [str(self.folder / path) for path in command.helpers]
        (self.events / "helpers.json").write_text(json.dumps(helpers))
        folder = self.folder / command.folder
        if not folder.is_dir():
            folder = self.folder
        # Ours come first, or the project's would hide our `sitecustomize`.
        import_path = [self.environ["PYTHONPATH"], str(self.events), command.variables.get("PYTHONPATH")]
        environ = {
            **self.environ,
            **command.variables,
            "PWD": str(folder),
            "PYTHONPATH": os.pathsep.join(filter(None, import_path)),
            unittest_probe.VARIABLE: str(self.events),
        }
        suites_before = self._count_suites()
        ended = Workspace.run(
            replace(self, folder=folder, environ=environ), [self.python, *command.arguments], seconds
        )
        if ended.exit_code not in (None, 0, _NO_TESTS_EXIT) and self._count_suites() == suites_before:
            self.failed_starts.append(ended)
        return ended

    def _count_suites(self) -> int:
        return sum(log.read_bytes().count(b'{"event": "collected"') for log in self.events.glob("*.jsonl"))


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
