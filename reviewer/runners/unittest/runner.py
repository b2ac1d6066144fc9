"""unittest, or Django's runner on top of it, as a runner."""

import os
from collections.abc import Sequence

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import Snapshot
from reviewer.reading.reading import Reading
from reviewer.runners.environment import for_tests
from reviewer.runners.prepare import prepared
from reviewer.runners.python.interpreter import Interpreter, describe_packages
from reviewer.runners.python.missing_modules import MissingModules
from reviewer.runners.python.tracing import Tracing
from reviewer.runners.record import Record
from reviewer.runners.runner import Ability, Overlay, Runner, Selection
from reviewer.runners.unittest.commands import Command, find_commands, named_commands
from reviewer.runners.unittest.files import ProjectFiles
from reviewer.runners.unittest.run import run_commands
from reviewer.runners.unittest.scripts import may_hold_scripts


class Unittest(Runner):
    family = "python"
    abilities = frozenset(Ability)

    def __init__(
        self, reading: Reading, folder: str, interpreter: Interpreter | None, commands: Sequence[Command]
    ) -> None:
        """`commands` are the head's. They also serve a commit that has none of its own."""
        self._reading = reading
        self._folder = folder
        self._interpreter = interpreter
        self._commands = commands
        self._missing_modules = MissingModules(reading.change)
        self.name = "Django's runner" if any(command.is_django for command in commands) else "unittest"
        self.source = None
        if interpreter:
            major, minor = interpreter.version
            self.source = f"{self.name} on Python {major}.{minor} (from {interpreter.found_by})"
            self.python = str(interpreter.path)

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        interpreter = self._interpreter
        if interpreter is None:
            return Record(gap="no Python was found; pass `--python` or `--test-command`")
        files = ProjectFiles(Snapshot(self._reading.change.repository, commit), self._folder, overlay)
        commands = find_commands(files) or self._commands
        with prepared(self._reading, commit, overlay, interpreter, self._folder) as place:
            if selection.traced:
                tracing = Tracing(place, selection.traced)
                record = run_commands(tracing.place, interpreter, commands, seconds, selection)
                tracing.add_to(record)
            else:
                record = run_commands(place, interpreter, commands, seconds, selection)
        record.notes += place.notes
        return record

    def is_installed(self) -> bool:
        return self._interpreter is not None

    def describe_environment(self) -> str:
        return f"{self.name} {self._folder} {describe_packages(self._interpreter, for_tests(os.environ))}"

    def remedy(self, cause: str) -> str | None:
        return self._missing_modules.remedy(cause)

    def is_missing_name(self, cause: str) -> bool:
        from reviewer.runners.pytest.runner import _MISSING_NAME

        return _MISSING_NAME.match(cause) is not None

    def changes_settings(self, file: ChangedFile) -> bool:
        if not may_hold_scripts(file.path):
            return False
        head = self._reading.change.head
        undone = {file.path: file.old.data if file.old else None}
        without_it = named_commands(ProjectFiles(head, self._folder, undone))
        return without_it != named_commands(ProjectFiles(head, self._folder))
