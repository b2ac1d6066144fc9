"""Which changed statements a run executes, by the coverage that vitest and jest can report."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from reviewer.languages.typescript.statements import statement_lines
from reviewer.reading.reading import Reading
from reviewer.runners.coverage_reports import Lines, read_coverage
from reviewer.runners.node.manifests import folders_above, inside
from reviewer.runners.node.projects import Project
from reviewer.runners.node.scripts import Step
from reviewer.runners.record import Record, Statement, Traced
from reviewer.runners.workspace import Workspace

_VITEST_PROVIDERS = ("v8", "istanbul")
# Coverage does not follow a test into another process, or into a build.
_LEAVES_COVERAGE = ("child_process", "execa", "tinyexec", "worker_threads", "/dist/", "/dist'", '/dist"')
_SCRIPTS = ("*.js", "*.jsx", "*.[cm]js", "*.ts", "*.tsx", "*.[cm]ts")
_NOT_FOLLOWED = "reviewer cannot trace lines with tests that start processes or load a build"
_NOT_REPORTED = "reviewer cannot trace lines with a file that the project's coverage leaves out"


def can_trace(project: Project, copies: Sequence[Path]) -> bool:
    runners = [(step.runner, step.folder) for step in project.steps if step.runner]
    able = [name == "jest" or (name == "vitest" and _provider(folder, copies)) for name, folder in runners]
    return bool(able) and all(able) and not project.has_unknown_runner


def _provider(folder: str, copies: Sequence[Path]) -> str | None:
    """vitest measures through a package of its own, which a project may lack."""
    for provider in _VITEST_PROVIDERS:
        for above in folders_above(inside(folder, "package.json")):
            if any((copy / above / f"node_modules/@vitest/coverage-{provider}").exists() for copy in copies):
                return provider
    return None


class Tracing:
    """Give each step its `flags`, then call `add_to` with the record."""

    def __init__(
        self, reading: Reading, place: Workspace, lines_by_path: Mapping[str, Sequence[int]]
    ) -> None:
        self._reading = reading
        self._place = place
        self._lines_by_path = lines_by_path
        self._reports: list[Path] = []

    def flags(self, step: Step) -> list[str]:
        folder = self._place.new_folder()
        self._reports.append(folder / "lcov.info")
        # The runner's root is unknown here, and any character stands in for a special one.
        names = {re.sub(r"[^\w.-]", "?", posixpath.basename(path)) for path in self._lines_by_path}
        if step.runner == "jest":
            flags = ["--coverage", "--coverageReporters=lcovonly", f"--coverageDirectory={folder}"]
            flags += [f"--collectCoverageFrom=**/{name}" for name in sorted(names)]
            return [*flags, "--coverageThreshold={}"]
        flags = [
            "--coverage.enabled",
            f"--coverage.provider={_provider(step.folder, [self._place.checkout])}",
        ]
        flags += ["--coverage.reporter=lcovonly", f"--coverage.reportsDirectory={folder}"]
        flags += [
            f"--coverage.thresholds.{kind}=0" for kind in ("lines", "functions", "branches", "statements")
        ]
        return flags + [f"--coverage.include=**/{name}" for name in sorted(names)]

    def add_to(self, record: Record) -> None:
        reported = self._read_reports()
        for path, changed in self._lines_by_path.items():
            traced = self._statements(path, set(changed), reported.get(path, {}))
            record.traced += traced
            if path not in reported:
                record.untraced[path] = _NOT_REPORTED
        if not all(traced.has_run for traced in record.traced) and self._tests_leave_coverage():
            record.untraced = dict.fromkeys(self._lines_by_path, _NOT_FOLLOWED)

    def _read_reports(self) -> dict[str, Lines]:
        if not all(report.is_file() for report in self._reports):
            return {}
        written = [str(report) for report in self._reports if b"SF:" in report.read_bytes()]
        return read_coverage(written, [path for path, _ in self._reading.change.head.blobs()])

    def _statements(self, path: str, changed: set[int], lines: Lines) -> list[Traced]:
        version = self._reading.version(self._reading.change.head, path)
        traced = []
        for line in sorted(statement_lines(version) & changed & lines.keys()):
            statement = Statement(line, line, 0)
            traced.append(Traced(path, statement, has_run=lines[line], at_import=False, is_shared=False))
        return traced

    def _tests_leave_coverage(self) -> bool:
        paths = self._reading.head_files_holding(_LEAVES_COVERAGE, *_SCRIPTS, whole_words=False)
        return any(self._reading.roles.by_name(path) == "test" for path in paths)
