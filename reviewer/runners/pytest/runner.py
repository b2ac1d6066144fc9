"""pytest as a runner, and the suites that it has for a change."""

import os
import re
from pathlib import PurePosixPath

from reviewer.git.change import ChangedFile
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import changed_families, changed_paths, has_tests_in
from reviewer.runners.environment import for_tests
from reviewer.runners.prepare import prepared
from reviewer.runners.pytest.run import run_pytest
from reviewer.runners.pytest.settings import changes_pytest_settings
from reviewer.runners.python.interpreter import Interpreter, describe_packages, interpreter_for
from reviewer.runners.python.missing_modules import MissingModules
from reviewer.runners.python.project import project_of
from reviewer.runners.python.tracing import Tracing
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Ability, Overlay, Runner, RunnerOptions, Selection, Suite

_MISSING_NAME = re.compile(
    r"(ImportError|ModuleNotFoundError)\b"
    r"|AttributeError: (?!'NoneType').* (has no|does not have the) attribute"
    r"|TypeError: .* unexpected keyword argument"
)
_ORIGIN_OF_VALUE = re.compile(r"\+ {2,}(where|and) ")
_DIFFERENCE_STARTS = ("At index", "- ", "+ ", "Left ", "Right ", "{")
_OTHER_WAYS = "pass `--python` or `--test-command`"


class Pytest(Runner):
    name = "pytest"
    family = "python"
    abilities = frozenset(Ability)

    def __init__(self, reading: Reading, folder: str, interpreter: Interpreter | None) -> None:
        self._reading = reading
        self._folder = folder
        self._environ = for_tests(os.environ)
        self._missing_modules = MissingModules(reading.change)
        self._interpreter = interpreter
        self.source = None
        if self._interpreter:
            major, minor = self._interpreter.version
            self.source = f"pytest on Python {major}.{minor} (from {self._interpreter.found_by})"
            self.python = str(self._interpreter.path)

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        interpreter = self._interpreter
        if interpreter is None:
            return Record(gap=f"no Python was found; {_OTHER_WAYS}")
        if not interpreter.has_pytest:
            return Record(gap=f"pytest is not installed for this interpreter; install it, or {_OTHER_WAYS}")
        with prepared(self._reading, commit, overlay, interpreter, self._folder) as place:
            if selection.traced:
                tracing = Tracing(place, selection.traced)
                record = run_pytest(tracing.place, interpreter, seconds, selection)
                tracing.add_to(record)
            else:
                record = run_pytest(place, interpreter, seconds, selection)
        if self._folder != ".":
            record.notes.append(f"Only the tests in {code(self._folder)} ran.")
        record.notes += place.notes
        return record

    def is_installed(self) -> bool:
        return self._interpreter is not None and self._interpreter.has_pytest

    def describe_environment(self) -> str:
        return f"{self._folder} {describe_packages(self._interpreter, self._environ)}"

    def remedy(self, cause: str) -> str | None:
        return self._missing_modules.remedy(cause)

    def is_missing_name(self, cause: str) -> bool:
        return _MISSING_NAME.match(cause) is not None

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


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    families = changed_families(reading)
    if families and "python" not in families:
        return []
    if not has_tests_in(reading, "python"):
        return []
    return default_suites(reading, options)


def default_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    """Return the suite of the project with the most changed code, and the other changed projects."""
    project = project_of(reading.change)
    covers = changed_paths(reading)
    not_run = []
    for folder, paths in project.others.items():
        what = "the tests in the repository's root" if folder == "." else f"the tests in {code(folder)}"
        if project.folder == ".":
            why = "pytest started in the repository's root, and no separate run was made"
        else:
            why = f"only the tests in {code(project.folder)} ran"
            covers = tuple(path for path in covers if path not in paths)
        not_run.append(Incomplete(what=f"running {what}", why=why, paths=tuple(paths)))
    interpreter = interpreter_for(reading.change, project.folder, options.python, for_tests(os.environ))
    runner = Pytest(reading, project.folder, interpreter)
    return [Suite(runner, covers), *not_run]
