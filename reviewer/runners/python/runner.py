"""What the runners of Python's tests share: the interpreter, tracing, and the errors of an environment."""

import os
import re
from abc import abstractmethod

from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.environment import for_tests
from reviewer.runners.prepare import prepared
from reviewer.runners.pytest.ids import with_pytests_ids, with_repositorys_ids
from reviewer.runners.python.comparisons import changed_result
from reviewer.runners.python.interpreter import Interpreter, describe_packages
from reviewer.runners.python.missing_modules import MissingModules
from reviewer.runners.python.tracing import Tracing
from reviewer.runners.python.versions import version_remedy
from reviewer.runners.python.workspace import confined
from reviewer.runners.record import ChangedResult, Record, Result
from reviewer.runners.runner import Ability, Overlay, Runner, Selection
from reviewer.runners.workspace import Workspace

OTHER_WAYS = "pass `--python` or `--test-command`"
_MISSING_NAME = re.compile(
    r"(ImportError|ModuleNotFoundError)\b"
    r"|AttributeError: (?!'NoneType').* (has no|does not have the) attribute"
    r"|TypeError: .* unexpected keyword argument"
)
_MISSING_MODULE = re.compile(r"(?:No module named|cannot import name) '(?:\w+\.)*(\w+)'")


class PythonRunner(Runner):
    family = "python"
    abilities = frozenset(Ability)
    traces_cheaply = True

    def __init__(self, name: str, reading: Reading, folder: str, interpreter: Interpreter | None) -> None:
        self.name = name
        self.reading = reading
        self.folder = folder
        self.interpreter = interpreter
        self.missing_modules = MissingModules(reading.change, interpreter, folder)
        self.source = None
        if interpreter:
            major, minor = interpreter.version
            where = "" if folder == "." else f" in {code(folder)}"
            self.source = f"{name}{where} on Python {major}.{minor} (from {interpreter.found_by})"
            self.python = str(interpreter.path)

    @abstractmethod
    def run_in(
        self, place: Workspace, interpreter: Interpreter, seconds: float, selection: Selection
    ) -> Record:
        """Run the tests in a checkout that is ready."""

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        interpreter = self.interpreter
        if interpreter is None:
            return Record(gap=f"no Python was found; {OTHER_WAYS}")
        selection = with_pytests_ids(selection, self.folder)
        with prepared(self.reading, commit, overlay, interpreter, self.folder, seconds=seconds) as place:
            if selection.is_for_mutant:
                record = self.run_in(confined(place), interpreter, seconds, selection)
            elif selection.traced:
                tracing = Tracing(place, selection.traced)
                record = self.run_in(tracing.place, interpreter, seconds, selection)
                tracing.add_to(record)
            else:
                record = self.run_in(place, interpreter, seconds, selection)
        record.notes += place.notes
        return with_repositorys_ids(record, self.folder)

    def is_installed(self) -> bool:
        return self.interpreter is not None

    def describe_environment(self) -> str:
        return describe_packages(self.interpreter, for_tests(os.environ))

    def remedy(self, cause: str) -> str | None:
        return self.missing_modules.remedy(cause) or version_remedy(self.reading, cause)

    def changed_result(self, assertion: str, failure: Result) -> ChangedResult | None:
        return changed_result(assertion, failure.cause)

    def is_missing_name(self, cause: str) -> bool:
        return _MISSING_NAME.match(cause) is not None

    def missing_module(self, cause: str) -> str | None:
        missing = _MISSING_MODULE.search(cause)
        return missing[1] if missing else None
