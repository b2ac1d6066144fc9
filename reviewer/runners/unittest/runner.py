"""unittest, or Django's runner on top of it, as a runner."""

from collections.abc import Sequence

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import Snapshot
from reviewer.reading.reading import Reading
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.python.runner import PythonRunner
from reviewer.runners.record import Record
from reviewer.runners.runner import Overlay, Selection
from reviewer.runners.unittest.commands import Command, find_commands, named_commands
from reviewer.runners.unittest.files import ProjectFiles
from reviewer.runners.unittest.run import run_commands
from reviewer.runners.unittest.scripts import may_hold_scripts
from reviewer.runners.workspace import Workspace


class Unittest(PythonRunner):
    def __init__(
        self, reading: Reading, folder: str, interpreter: Interpreter | None, commands: Sequence[Command]
    ) -> None:
        name = "Django's runner" if any(command.is_django for command in commands) else "unittest"
        super().__init__(name, reading, folder, interpreter)
        self._commands_at_head = commands
        self._commands = commands

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        files = ProjectFiles(Snapshot(self.reading.change.repository, commit), self.folder, overlay)
        # The head's commands also serve a commit that has none of its own.
        self._commands = find_commands(files) or self._commands_at_head
        return super().run(commit, seconds, selection, overlay)

    def run_in(
        self, place: Workspace, interpreter: Interpreter, seconds: float, selection: Selection
    ) -> Record:
        return run_commands(place, interpreter, self._commands, seconds, selection)

    def changes_settings(self, file: ChangedFile) -> bool:
        if not may_hold_scripts(file.path):
            return False
        head = self.reading.change.head
        undone = {file.path: file.old.data if file.old else None}
        without_it = named_commands(ProjectFiles(head, self.folder, undone))
        return without_it != named_commands(ProjectFiles(head, self.folder))
