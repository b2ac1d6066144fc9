"""Which changed statements a test run never reached."""

import ast
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from reviewer.gate.workspace import Workspace
from reviewer.git.change import Change, ChangedFile
from reviewer.languages.python.parse import parse_native
from reviewer.languages.python.reader import decode
from reviewer.measurement.roles import assign_roles
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.settings import Settings

COVERAGE = "finding the changed lines that no test ran"
NO_TRACER = "our copy of coverage does not fit that Python; install coverage there"
# Beside coverage's own: code that no test is expected to run.
_NOT_FOR_TESTS = (
    r"if __name__ == .__main__.:",
    r"if [\w.]*TYPE_CHECKING:",
    r"if .*\b(sys\.version_info|sys\.platform|os\.name)\b",
    r"raise NotImplementedError",
    r"assert_never\(",
    r"^\s*pass\b",
)
_DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def files_to_trace(change: Change, settings: Settings) -> list[ChangedFile]:
    roles = assign_roles(change, settings.roles)
    python = [file for file in change.files if file.new and file.path.endswith(".py")]
    return [file for file in python if roles[file.path] == "implementation"]


class Tracing:
    """Run the tests in `place`, then ask for `unrun_lines`."""

    def __init__(self, place: Workspace, files: Sequence[ChangedFile]) -> None:
        self._files = files
        self._folder = place.new_folder()
        library = self._folder / "library"
        # Coverage alone: the rest of our packages would shadow the project's.
        spec = find_spec("coverage")
        assert spec is not None
        assert spec.origin
        shutil.copytree(
            Path(spec.origin).parent, library / "coverage", ignore=shutil.ignore_patterns("htmlfiles")
        )
        # Coverage's patterns have no escapes, so any character stands in for a special one.
        patterns = (re.sub(r"[\[\]*\n\r]", "?", str(place.checkout / file.path)) for file in files)
        (self._folder / "include").write_text("\n".join(patterns), "utf-8", "surrogateescape")
        self.place = replace(place, environ={**place.environ, "REVIEWER_TRACING": str(self._folder)})

    def unrun_lines(self) -> dict[str, frozenset[int]] | None:
        """The first lines of such statements. None if coverage could not run under that interpreter."""
        if not (self._folder / "started").exists():
            return None
        from coverage import Coverage, CoverageException

        measured = Coverage(self._folder / "data", config_file=False)
        for pattern in _NOT_FOR_TESTS:
            measured.exclude(pattern)
        unrun = {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            measured.combine()
            for file in self._files:
                try:
                    missing = measured.analysis2(str(self.place.checkout / file.path))[3]
                    unrun[file.path] = frozenset(missing).intersection(_changed_statements(file))
                except (CoverageException, Unmeasurable, SyntaxError, RecursionError):
                    # Syntax newer than our own interpreter, which coverage cannot analyse.
                    continue
        return {path: lines for path, lines in unrun.items() if lines}


def _changed_statements(file: ChangedFile) -> Iterator[int]:
    added = file.added_lines()
    for node in ast.walk(parse_native(decode(file.new.data if file.new else b""))):
        if isinstance(node, ast.stmt) and not isinstance(node, _DECLARATIONS):
            last = node.lineno if hasattr(node, "body") or hasattr(node, "cases") else node.end_lineno
            if not added.isdisjoint(range(node.lineno, (last or node.lineno) + 1)):
                yield node.lineno
