"""Results from JUnit XML files."""

import glob
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.prose import code, count
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import changed_paths
from reviewer.runners.junit_xml import Report, ReportedCase, parse_report
from reviewer.runners.record import Record, Result, path_in_project
from reviewer.runners.runner import Overlay, Runner, RunnerOptions, Selection, Suite

MAX_REPORT_BYTES = 64 * 1024 * 1024
_MAX_MESSAGE = 2000


class Reports(Runner):
    """Reports that someone else's run wrote. It runs nothing."""

    name = "a JUnit report"
    activity = "Reading the test reports"

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.source = count(len(paths), "JUnit report")

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        return read_reports(self._paths)


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite]:
    if not options.junit or options.command_writes_junit:
        return []
    paths: list[Path] = []
    for pattern in options.junit:
        found = find_reports(pattern, Path())
        if not found:
            raise ReviewerError(
                f"There is no JUnit report at {code(pattern)}. Run the tests first, or mend the path."
            )
        paths += found
    return [Suite(Reports(list(dict.fromkeys(paths))), changed_paths(reading))]


def find_reports(pattern: str, folder: Path) -> list[Path]:
    if (folder / pattern).is_file():
        return [folder / pattern]
    if (folder / pattern).is_dir():
        return sorted((folder / pattern).rglob("*.xml"))
    matches = (folder / match for match in glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    return sorted(path for path in matches if path.exists() and not path.is_dir())


def read_reports(
    paths: Sequence[Path], relative: Callable[[str], str] = str, *, run_succeeded: bool = False
) -> Record:
    """Read reports into one record. `relative` takes the run's own folder out of their text."""
    record = Record()
    times = []
    for path in paths:
        report = _read(path, relative, run_succeeded)
        times.append(report.seconds)
        if report.is_cut_short:
            record.gap = f"the report {code(path.name)} is of a run that was cut short"
        elif not report.cases:
            record.gap = f"the report {code(path.name)} holds no tests"
        seen: Counter[str] = Counter()
        for case in report.cases:
            name = relative(case.name) or "unnamed test"
            # JUnit names lose the path, so one file can hold the same name twice.
            seen[name] += 1
            if seen[name] > 1:
                name = f"{name} ({seen[name]})"
            _add_case(record, name, case, relative)
    if None not in times:
        record.reported_seconds = sum(filter(None, times))
    return record


def _add_case(record: Record, name: str, case: ReportedCase, relative: Callable[[str], str]) -> None:
    message = relative(case.result.message).strip()[:_MAX_MESSAGE]
    result = Result(case.result.outcome, message, path_in_project(relative(case.result.path or "")))
    # Across a matrix, a test that one job skipped and another passed did pass.
    if {record.outcome_of(name), result.outcome} == {"passed", "skipped"}:
        record.results[name] = Result("passed")
    else:
        record.add(name, result)
    if case.is_flaky:
        record.flaky.append(name)
    if case.has_passing_twin:
        record.notes.append(
            f"{code(name, 120)} is listed as failed and then as passed. That counts as a retry "
            "only when reviewer runs the test command, and it exits with 0."
        )


def _read(path: Path, relative: Callable[[str], str], run_succeeded: bool) -> Report:
    shown = code(relative(str(path)))
    if path.stat().st_size > MAX_REPORT_BYTES:
        raise ReviewerError(
            f"{shown} is over {MAX_REPORT_BYTES // 2**20} MiB. "
            "Leave captured output out of the report, or split it."
        )
    try:
        return parse_report(path.read_bytes(), run_succeeded)
    except ValueError as error:
        raise ReviewerError(
            f"{shown} is not JUnit XML: {code(str(error))}. "
            "Give --junit the report that the test runner wrote, as with `pytest --junitxml=report.xml`."
        ) from None
