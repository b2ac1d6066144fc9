"""Results from JUnit XML files."""

import glob
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.prose import code, count
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import changed_paths
from reviewer.runners.record import Record, Result, path_in_project
from reviewer.runners.runner import Overlay, Runner, RunnerOptions, Selection, Suite

MAX_REPORT_BYTES = 64 * 1024 * 1024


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


def read_reports(paths: Sequence[Path], relative: Callable[[str], str] = str) -> Record:
    """Read reports into one record. `relative` takes the run's own folder out of their text."""
    record = Record()
    for path in paths:
        cases = _read(path, relative)
        if not cases:
            record.gap = f"the report {code(path.name)} holds no tests"
        seen: Counter[str] = Counter()
        for name, result in cases:
            # pytest leaves a nameless case for the test that it was stopped in.
            if not name and result.outcome == "passed":
                record.gap = f"the report {code(path.name)} is of a run that was cut short"
                continue
            name = name or "unnamed test"
            # JUnit names lose the path, so one file can hold the same name twice.
            seen[name] += 1
            name = name if seen[name] == 1 else f"{name} ({seen[name]})"
            known = record.results.get(name)
            # Across a matrix, a test that one job skipped and another passed did pass.
            if known and {known.outcome, result.outcome} == {"passed", "skipped"}:
                record.results[name] = Result("passed")
            else:
                record.add(name, result)
    return record


def _read(path: Path, relative: Callable[[str], str]) -> list[tuple[str, Result]]:
    from junitparser import Error, Failure, JUnitXml, JUnitXmlError, TestCase

    shown = code(relative(str(path)))
    if path.stat().st_size > MAX_REPORT_BYTES:
        raise ReviewerError(
            f"{shown} is over {MAX_REPORT_BYTES // 2**20} MiB. "
            "Leave captured output out of the report, or split it."
        )
    try:
        content = path.read_bytes()
        report = JUnitXml.fromstring(content) if content.strip() else JUnitXml()
    except (SyntaxError, ValueError, LookupError, JUnitXmlError) as error:
        raise ReviewerError(
            f"{shown} is not JUnit XML: {code(str(error))}. "
            "Give --junit the report that the test runner wrote, as with `pytest --junitxml=report.xml`."
        ) from None
    cases = []
    # Some runners nest suites, and some put cases straight under the root.
    for element in report._elem.iter("testcase"):
        case = TestCase.fromelem(element)  # type: ignore[no-untyped-call]
        name = relative("::".join(filter(None, [case.classname, case.name])))
        problems = [problem for problem in case.result if isinstance(problem, (Failure, Error))]
        if problems:
            message = relative(problems[0].message or problems[0].text or "").strip()[:2000]
            file = path_in_project(relative(element.get("file", "")))
            cases.append((name, Result("failed", message, file)))
        else:
            skipped = case.is_skipped or element.get("status") in ("notrun", "disabled", "skipped")
            cases.append((name, Result("skipped" if skipped else "passed")))
    if not any(result.outcome == "failed" for _, result in cases):
        # A suite that crashed can count an error, yet list no case for it.
        for suite in report._elem.iter("testsuite"):
            if any(suite.get(key, "0") not in ("0", "") for key in ("errors", "failures")):
                cases.append((suite.get("name") or path.name, Result("failed", "the suite reports errors")))
    return cases
