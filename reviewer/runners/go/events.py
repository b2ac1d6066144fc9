"""What `go test -json` printed, as results."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from os.path import relpath
from pathlib import Path

import msgspec

from reviewer.prose import code
from reviewer.runners.go.packages import Package
from reviewer.runners.record import Case, Outcome, Record, Result, path_in_project
from reviewer.runners.workspace import Workspace

DOES_NOT_BUILD = "does not build: "
_OUTCOMES: dict[str, Outcome] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_FRAMING = re.compile(
    r"\s*(=== [A-Z]+\s|--- (PASS|FAIL|SKIP): )|(PASS|FAIL|ok)\s|coverage: |# |go: downloading "
)
_LOGGED = re.compile(r"^ +([\w.-]+\.go):(\d+): ?", re.MULTILINE)
_CRASH = re.compile(r"^(panic|fatal error): .*?(?= \[recovered|$)", re.MULTILINE)
_COMPILER_ERROR = re.compile(r"^(?:vet: )?(\S.*?\.go):(\d+)(?::\d+)?: (.*)", re.MULTILINE)
_TESTIFY_ERROR = re.compile(r"\tError: +\t(.*?)\n\s+Test: ", re.DOTALL)
_LOG_CALL = re.compile(r"\.Logf?\(")
_MAX_MESSAGE = 2000


class _Event(msgspec.Struct, rename="pascal"):
    action: str
    package: str = ""
    test: str = ""
    output: str = ""
    import_path: str = ""
    failed_build: str = ""


@dataclass
class _Run:
    """One test, or a package's own part of the run."""

    output: list[str] = field(default_factory=list)
    last_action: str = ""
    failed_build: str = ""

    @property
    def text(self) -> str:
        return "".join(line for line in self.output if not _FRAMING.match(line))


class Events:
    def __init__(self, place: Workspace, *, was_stopped: bool) -> None:
        self._place = place
        self._was_stopped = was_stopped
        # By package and test. A package's own run has the empty name.
        self._runs: dict[str, dict[str, _Run]] = defaultdict(lambda: defaultdict(_Run))
        # What is not JSON stands under the empty name.
        self._builds: dict[str, _Run] = defaultdict(_Run)
        with place.log.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                self._take(line)

    def _take(self, line: str) -> None:
        try:
            event = msgspec.json.decode(line, type=_Event)
        except msgspec.DecodeError:
            event = _Event("build-output", output=line)
        if event.action.startswith("build-"):
            self._builds[event.import_path].output.append(event.output)
            return
        run = self._runs[event.package][event.test]
        if event.action == "output":
            run.output.append(event.output)
        elif event.action in ("start", "run", "pause", "cont", *_OUTCOMES):
            run.last_action = event.action
            run.failed_build = event.failed_build

    @property
    def own_words(self) -> str:
        """What the `go` command said of the run as a whole."""
        return self._place.relative(self._builds[""].text).strip()

    def add_to(
        self, record: Record, package: Package, expected: Collection[str], files: Sequence[str]
    ) -> None:
        """Add a package's results. `expected` are the functions to run; `files` were asked for by name."""
        tests = dict(self._runs[package.name])
        whole = tests.pop("", _Run())
        if self._was_stopped and whole.last_action == "fail":
            # Our own interrupt may be what failed its build or its process.
            whole = _Run()
        if whole.failed_build or re.search(r"\[(build|setup) failed]", "".join(whole.output)):
            self._add_build_failure(record, package, self._builds[whole.failed_build].text, files)
            return

        failures_before = len(record.having("failed"))
        for name, run in tests.items():
            self._add_test(record, package, name, run, tests)
        unfinished = _innermost([name for name, run in tests.items() if run.last_action in ("run", "cont")])
        never_started = [name for name in expected if name not in tests]
        for name in never_started:
            record.collected[id_of(package, name)] = package.case_of(name)

        if whole.last_action == "fail":
            if not any(_CRASH.search(run.text) for run in tests.values() if run.last_action == "fail"):
                for name in unfinished:
                    printed = tests[name].text + whole.text
                    record.add(id_of(package, name), self._broke_off(printed, package.case_of(name), package))
            if len(record.having("failed")) == failures_before:
                self._add_failure_outside_tests(record, package, whole.text, files)
            elif never_started or any(run.last_action not in _OUTCOMES for run in tests.values()):
                record.gap = f"the tests of {code(package.name)} broke off"
        elif whole.last_action in _OUTCOMES:
            for name in never_started:
                left_out = Result(
                    "skipped", "its package ended without running it", package.case_of(name).path
                )
                record.add(id_of(package, name), left_out)
            if unfinished:
                record.left_early = True
        elif unfinished and record.running is None:
            record.running = id_of(package, unfinished[0])

    def _add_test(
        self, record: Record, package: Package, name: str, run: _Run, tests: dict[str, _Run]
    ) -> None:
        test = id_of(package, name)
        case = package.case_of(name)
        record.collected[test] = case
        outcome = _OUTCOMES.get(run.last_action)
        if outcome == "passed":
            record.add(test, Result(outcome, path=case.path))
        elif outcome == "skipped":
            record.add(test, self._logged(outcome, run.text, case, package))
        elif outcome == "failed":
            self._add_failure(record, package, name, tests)

    def _add_failure(self, record: Record, package: Package, name: str, tests: dict[str, _Run]) -> None:
        case = package.case_of(name)
        printed = tests[name].text
        failed = [other for other, run in tests.items() if run.last_action == "fail"]
        if any(other.startswith(f"{name}/") for other in failed):
            # A parent fails with its subtest, and prints that one's panic.
            printed = _CRASH.split(printed)[0]
            if not self._complaints(printed, package):
                return
        elif not printed.strip():
            printed = tests.get(name.partition("/")[0], _Run()).text
        if _CRASH.search(printed):
            record.add(id_of(package, name), self._broke_off(printed, case, package))
        else:
            record.add(id_of(package, name), self._logged("failed", printed, case, package))

    def _complaints(self, printed: str, package: Package) -> list[re.Match[str]]:
        """List a test's messages, but for those of `t.Log`. Only the source tells them apart."""
        complaints = []
        for logged in _LOGGED.finditer(printed):
            file = self._place.checkout / package.path_of(logged[1])
            lines = file.read_text(errors="replace").split("\n") if file.is_file() else []
            number = int(logged[2])
            if not _LOG_CALL.search("".join(lines[number - 1 : number])):
                complaints.append(logged)
        return complaints

    def _logged(self, outcome: Outcome, printed: str, case: Case, package: Package) -> Result:
        complaints = self._complaints(printed, package)
        if not complaints:
            return Result(outcome, self._message(printed), case.path)
        first = complaints[0]
        text = printed[first.end() :]
        testify = _TESTIFY_ERROR.search(text)
        if testify and text.lstrip().startswith("Error Trace:"):
            text = " ".join(testify[1].partition("Diff:")[0].split())
        line = int(first[2]) if package.path_of(first[1]) == case.path else None
        return Result(outcome, self._message(text), case.path, line)

    def _broke_off(self, printed: str, case: Case, package: Package) -> Result:
        crash = _CRASH.search(printed)
        if crash is None:
            last_line = printed.strip().rpartition("\n")[2]
            return Result(
                "failed", self._message(f"the test process exited: {last_line}".strip(": ")), case.path
            )
        stack = self._place.relative(printed[crash.end() :])
        frame = re.search(rf"\t{re.escape(case.path)}:(\d+)", stack)
        return Result("failed", self._message(crash[0]), case.path, int(frame[1]) if frame else None)

    def _add_failure_outside_tests(
        self, record: Record, package: Package, printed: str, files: Sequence[str]
    ) -> None:
        """`init` or `TestMain` failed."""
        for path in files or package.test_files[:1] or package.code_files[:1]:
            record.add(path, self._broke_off(printed, Case(path, ""), package))

    def _add_build_failure(
        self, record: Record, package: Package, printed: str, files: Sequence[str]
    ) -> None:
        """Fail the file that has the first error, once for all the packages that need it."""
        errors: dict[str, Result] = {}
        for written, line, message in _COMPILER_ERROR.findall(printed):
            path = path_in_project(relpath(self._place.folder / written, self._place.checkout))
            if path:
                errors.setdefault(
                    path, Result("failed", self._message(DOES_NOT_BUILD + message), path, int(line))
                )
        if not errors:
            path = Path(relpath(self._place.folder / "go.mod", self._place.checkout)).as_posix()
            path = next(iter(package.code_files + package.test_files), path)
            message = " ".join(printed.split())
            errors[path] = Result("failed", self._message(DOES_NOT_BUILD + message), path)
        first = next(iter(errors.values()))
        for path in (*list(errors)[:1], *files):
            record.add(path, errors.get(path, first._replace(path=path, line=None)))

    def _message(self, text: str) -> str:
        lines = [line.strip() for line in self._place.relative(text[: 10 * _MAX_MESSAGE]).splitlines()]
        lines = list(filter(None, lines))
        # As in "mismatch (-want +got):", the first line may only announce the values.
        if lines and lines[0].endswith(":"):
            lines[:4] = [" ".join(lines[:4])]
        return "\n".join(lines)[:_MAX_MESSAGE]


def id_of(package: Package, name: str) -> str:
    return f"{package.case_of(name).path}::{name}"


def _innermost(names: list[str]) -> list[str]:
    return [name for name in names if not any(other.startswith(f"{name}/") for other in names)]
