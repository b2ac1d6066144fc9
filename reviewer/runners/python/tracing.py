"""Recording which lines a run executes, with coverage.py."""

import re
import shutil
import warnings
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from reviewer.model.unmeasurable import Unmeasurable
from reviewer.runners.python.statements import unrun_statements
from reviewer.runners.record import Record
from reviewer.runners.workspace import Workspace

_NO_TRACER = "our copy of coverage does not fit that Python; install coverage there"


class Tracing:
    """Run the tests in `place`, then call `add_to` with their record."""

    def __init__(self, place: Workspace, paths: Sequence[str]) -> None:
        # Stubs never run.
        paths = [path for path in paths if not path.endswith(".pyi")]
        # Read now, since a test may write to them.
        self._sources = {path: (place.checkout / path).read_bytes() for path in paths}
        self._folder = place.new_folder()
        _copy_coverage(self._folder / "library")
        # Coverage's patterns have no escapes, so any character stands in for a special one.
        patterns = [re.sub(r"[\[\]*\n\r]", "?", str(place.checkout / path)) for path in paths]
        (self._folder / "include").write_text("\n".join(patterns), "utf-8", "surrogateescape")
        self.place = replace(place, environ={**place.environ, "REVIEWER_TRACING": str(self._folder)})

    def add_to(self, record: Record) -> None:
        if not (self._folder / "started").exists():
            record.untraced = dict.fromkeys(self._sources, _NO_TRACER)
            return
        if (self._folder / "displaced").exists():
            record.trace_gap = "another tracer or a debugger took the place of ours"
        elif any(self._folder.glob("unsaved-*")):
            record.trace_gap = "a process that the tests started was killed before it could report its lines"
        from coverage import Coverage

        measured = Coverage(self._folder / "data", config_file=False)
        with warnings.catch_warnings(action="ignore"):
            measured.combine()
        # Only the data is used: coverage's analysis cannot read syntax that is newer than our interpreter.
        data = measured.get_data()
        for path, source in self._sources.items():
            executed = set(data.lines(str(self.place.checkout / path)) or ())
            try:
                record.unrun[path] = unrun_statements(source, executed)
            except Unmeasurable:
                record.untraced[path] = "the file cannot be parsed"


def _copy_coverage(library: Path) -> None:
    """Copy coverage alone: the rest of our packages would shadow the project's."""
    spec = find_spec("coverage")
    assert spec is not None
    assert spec.origin
    without_html = shutil.ignore_patterns("htmlfiles")
    shutil.copytree(Path(spec.origin).parent, library / "coverage", ignore=without_html)
