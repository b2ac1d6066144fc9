"""pytest as a runner."""

import glob
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from reviewer.git.change import ChangedFile
from reviewer.reading.reading import Reading
from reviewer.runners.prepare import prepared
from reviewer.runners.pytest.own_calls import OwnCalls
from reviewer.runners.pytest.plugins import FIXTURE_NOT_FOUND, plugins_for
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.pytest.screening import screen_mutants
from reviewer.runners.pytest.settings import changes_pytest_settings
from reviewer.runners.python.injected import tracing
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.python.runner import OTHER_WAYS, PythonRunner
from reviewer.runners.python.workspace import confined
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Screening, Selection
from reviewer.runners.workspace import Workspace

_ORIGIN_OF_VALUE = re.compile(r"\+ {2,}(where|and) ")
_DIFFERENCE_STARTS = ("At index", "- ", "+ ", "Left ", "Right ", "{")


class Pytest(PythonRunner):
    def __init__(
        self, reading: Reading, folder: str, interpreter: Interpreter | None, left_out: Sequence[str] = ()
    ) -> None:
        """`left_out` are the projects inside `folder` that have a run of their own."""
        super().__init__("pytest", reading, folder, interpreter)
        self._left_out = left_out
        self.own_calls = OwnCalls(reading.change.head, folder)

    def run_in(
        self, place: Workspace, interpreter: Interpreter, seconds: float, selection: Selection
    ) -> Record:
        if not interpreter.has_pytest:
            return Record(gap=f"pytest is not installed for this interpreter; install it, or {OTHER_WAYS}")
        place = self._with_options(place)
        plugin = "reviewer_tracing_plugin" if tracing.VARIABLE in place.environ else None
        return run_pytest(place, interpreter, seconds, selection, plugin)

    def screen(
        self, commit: str, seconds: float, paths: Sequence[str], screenings: Sequence[Screening]
    ) -> list[int]:
        assert self.interpreter, "mutants follow a run that passed"
        selection = Selection(dict.fromkeys(paths))
        with prepared(self.reading, commit, {}, self.interpreter, self.folder, seconds=seconds) as place:
            place = confined(self._with_options(place))
            return screen_mutants(place, self.interpreter, seconds, selection, screenings)

    def _with_options(self, place: Workspace) -> Workspace:
        # Unlike `--ignore`, a pattern holds inside a folder that `testpaths` names.
        patterns = [glob.escape(str(place.checkout / folder)) for folder in self._left_out]
        options = [*self.own_calls.options, *(f"--ignore-glob={pattern}/*" for pattern in patterns)]
        if not options:
            return place
        return replace(place, environ={**place.environ, "PYTEST_ADDOPTS": shlex.join(options)})

    def is_installed(self) -> bool:
        return self.interpreter is not None and self.interpreter.has_pytest

    def remedy(self, cause: str) -> str | None:
        plugins = [] if self._is_own_fixture(cause) else plugins_for(cause)
        return super().remedy(cause) or self.missing_modules.remedy_for_any(plugins)

    def _is_own_fixture(self, cause: str) -> bool:
        """Whether the fixture that is not found is one that the change took away."""
        missing = FIXTURE_NOT_FOUND.search(cause)
        return missing is not None and any(
            f"def {missing[1]}(" in file.old.text for file in self.reading.files
        )

    def evidence(self, failure: Result) -> str:
        # pytest shortens long values until both sides look the same, and explains them on a later line.
        if "..." not in failure.cause:
            return failure.cause
        differences = []
        for line in failure.message.strip().splitlines()[1:]:
            line = line.strip()
            if line.startswith(_DIFFERENCE_STARTS) and not _ORIGIN_OF_VALUE.match(line):
                differences.append(line)
        return " ".join(differences[:2]) or failure.cause

    def is_hook_file(self, path: str) -> bool:
        return PurePosixPath(path).name == "conftest.py"

    def changes_settings(self, file: ChangedFile) -> bool:
        return changes_pytest_settings(file)
