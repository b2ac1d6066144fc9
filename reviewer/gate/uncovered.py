"""Changed source files for which no test result speaks."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from reviewer.findings.incomplete import NOT_COVERED
from reviewer.gate.run import GateRun
from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.runners.record import Record

_WHAT = "running tests"
# Other files may hold mixins, whose tests run under the name of the file that imports them.
_TEST_MODULE = re.compile(r"test_.*|.*[._](test|spec)")


def uncovered_files(
    reading: Reading, runs: Sequence[GateRun], named: Sequence[Incomplete]
) -> list[Incomplete]:
    """List the source files that no suite covers, apart from those that an entry names already."""
    accounted_for: set[str] = set()
    for entry in named:
        accounted_for.update(entry.paths)
    for run in runs:
        accounted_for.update(_spoken_for(run))
    paths = tuple(file.path for file in _source_files(reading) if file.path not in accounted_for)
    if not paths:
        return []
    return [Incomplete(what=_WHAT, why=NOT_COVERED, paths=paths)]


def missing_from_reports(reading: Reading, runs: Sequence[GateRun]) -> list[Incomplete]:
    """List the source files whose language has tests, and none of them in the reports that were given."""
    paths = []
    for run in runs:
        languages = _languages_in_reports(run)
        if languages is None:
            continue
        missing = set().union(*reading.once(_languages_by_test_file).values()) - languages
        paths += [file.path for file in _source_files(reading) if _language(file.path, reading) in missing]
    if not paths:
        return []
    return [Incomplete(what=_WHAT, why="the reports hold no test in that language", paths=tuple(paths))]


def uncollected_test_files(reading: Reading, runs: Sequence[GateRun]) -> list[Incomplete]:
    """List the changed files of tests that a suite speaks for, and that no suite found."""
    expected = []
    found: set[str | None] = set()
    for run in runs:
        record = run.record
        cases = [*record.collected.values(), *record.deselected.values()]
        found.update(case.path for case in cases)
        found.update(result.path for result in record.results.values())
        # Without a whole list of its tests, a run may have had any file.
        if not record.collected or record.gap or record.setup_failure:
            found.update(run.suite.covers)
            continue
        expected += [file.path for file in run.suite_change.test_files if _holds_tests(file, run)]
    paths = tuple(dict.fromkeys(path for path in expected if path not in found))
    if not paths:
        return []
    why = "the runner does not collect that file; name its command in `[[suites]]`"
    return [Incomplete(what=_WHAT, why=why, paths=paths)]


def _holds_tests(file: SourceFile, run: GateRun) -> bool:
    if file.new.blob is None or run.reading.roles.is_sample(file.path):
        return False
    if not _TEST_MODULE.fullmatch(PurePosixPath(file.path).stem):
        return False
    return bool(run.suite_change.tests_in(file.new))


def _source_files(reading: Reading) -> list[SourceFile]:
    return [file for file in reading.files if file.role == "implementation" or _is_test_code(file)]


def _is_test_code(file: SourceFile) -> bool:
    return file.role == "test" and file.family is not None


def _spoken_for(run: GateRun) -> list[str]:
    covers = set(run.suite.covers)
    reported = _languages_in_reports(run)
    paths = []
    for file in run.reading.files:
        if file.family and run.runner.family not in (None, file.family):
            continue
        if reported is not None and _language(file.path, run.reading) not in reported:
            continue
        if file.path in covers:
            paths.append(file.path)
    return paths


def _languages_in_reports(run: GateRun) -> set[str] | None:
    """Return the languages of the tests in someone else's reports, or None if any test's is unknown."""
    record = run.record
    # The exit code of a command that we ran speaks for all of its steps.
    if record.ended or run.runner.family or not record.results:
        return None
    by_test_file = run.reading.once(_languages_by_test_file)
    languages: set[str] = set()
    for test in record.results:
        words = _words_of(test, record) & by_test_file.keys()
        if not words:
            return None
        for word in words:
            languages |= by_test_file[word]
    return languages


def _words_of(test: str, record: Record) -> set[str]:
    return set(re.split(r"[./\\:]", f"{record.results[test].path or ''}:{test}"))


def _languages_by_test_file(reading: Reading) -> dict[str, set[str]]:
    """Map the name of each test file, up to its first dot, to its languages."""
    languages: dict[str, set[str]] = {}
    for path, _ in reading.change.head.blobs():
        if reading.roles.by_name(path) == "test":
            name = PurePosixPath(path).name.partition(".")[0]
            languages.setdefault(name, set()).add(_language(path, reading))
    return languages


def _language(path: str, reading: Reading) -> str:
    language = reading.language_of(path)
    return language.family if language else PurePosixPath(path).suffix
