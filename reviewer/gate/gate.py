"""Learning whether the tests pass at the commit under review."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from reviewer.errors import ReviewerError
from reviewer.gate.command_runner import run_command
from reviewer.gate.environment import for_tests
from reviewer.gate.examination import examine, examine_command, undone_without_pytest
from reviewer.gate.extra_runs import ExtraRuns, Undone
from reviewer.gate.judge import judge
from reviewer.gate.junit import find_reports, read_reports
from reviewer.gate.line_coverage import COVERAGE, NO_TRACER, Tracing, files_to_trace
from reviewer.gate.pytest_runner import run_pytest
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.workspace import interpreter_for, project_of, workspace
from reviewer.git.change import Change
from reviewer.progress import Progress
from reviewer.prose import code, count
from reviewer.results import Finding, TestOutcome
from reviewer.settings import Settings


@dataclass(frozen=True)
class TestPlan:
    """How to get results: by running pytest or `settings.test_command`, or from `junit` files alone."""

    __test__ = False

    python: str | None = None
    junit: tuple[str, ...] = ()
    # With `junit`: run the command that writes those files.
    command_writes_junit: bool = False
    # Whether more runs may follow the first.
    deep: bool = True
    # When those must end, by `time.monotonic`.
    deadline: float = math.inf


@dataclass(frozen=True)
class GateResult:
    outcome: TestOutcome
    findings: tuple[Finding, ...] = ()
    # For each changed file, the head's lines that no test ran.
    unrun_lines: Mapping[str, frozenset[int]] = field(default_factory=dict)


def run_gate(change: Change, plan: TestPlan, settings: Settings, progress: Progress) -> GateResult:
    if plan.junit and not plan.command_writes_junit:
        outcome = _from_reports(plan.junit)
        undone = undone_without_pytest(outcome, SuiteChange(change, settings))
        return GateResult(replace(outcome, notes=(*outcome.notes, *undone)))
    environ = for_tests(os.environ)
    interpreter = interpreter_for(change, plan.python, environ)
    python = str(interpreter.path) if interpreter else None
    if settings.test_command:
        progress("Running the test command")
        with workspace(change.repository, change.head_commit, interpreter, environ) as place:
            outcome = run_command(place, settings.test_command, plan.junit, settings.test_timeout)
            leaked = place.leaked_modules()
        source = f"the command {code(settings.test_command)}"
        outcome = replace(outcome, source=source, notes=(*outcome.notes, *place.notes))
        return GateResult(*examine_command(outcome, leaked, SuiteChange(change, settings)))
    if interpreter is None:
        return GateResult(
            TestOutcome(
                status="unconfirmed", reason="no Python was found; pass `--python` or `--test-command`"
            )
        )
    source = f"pytest on Python {'.'.join(map(str, interpreter.version))} (from {interpreter.found_by})"
    if not interpreter.has_pytest:
        reason = (
            "pytest is not installed for this interpreter; install it, or pass `--python` or `--test-command`"
        )
        return GateResult(TestOutcome(status="unconfirmed", reason=reason, python=python, source=source))
    progress("Running the tests")
    project = project_of(change)
    lay_out = partial(workspace, change.repository, interpreter=interpreter, environ=environ, project=project)
    runs = ExtraRuns(lay_out, interpreter, settings.extra_run_timeout, plan.deadline, progress, Undone())
    traced = files_to_trace(change, settings) if plan.deep else []
    with lay_out(change.head_commit) as place:
        tracing = Tracing(place, traced) if traced and settings.coverage else None
        record = run_pytest(tracing.place if tracing else place, interpreter, settings.test_timeout)
        unrun = tracing.unrun_lines() if tracing else None
    if traced and unrun is None:
        runs.undone.add(COVERAGE, NO_TRACER if tracing else "`coverage` is off")
    outcome, findings = examine(record, SuiteChange(change, settings), runs, settings, plan.deep)
    outcome = replace(outcome, python=python, source=source, notes=(*outcome.notes, *place.notes))
    # A run that broke off leaves lines unrun through no fault of theirs.
    return GateResult(outcome, findings, unrun if unrun and outcome.status == "passed" else {})


def _from_reports(patterns: tuple[str, ...]) -> TestOutcome:
    paths: list[Path] = []
    for pattern in patterns:
        found = find_reports(pattern, Path())
        if not found:
            raise ReviewerError(
                f"There is no JUnit report at {code(pattern)}. Run the tests first, or mend the path."
            )
        paths += found
    paths = list(dict.fromkeys(paths))
    return replace(judge(read_reports(paths)), source=count(len(paths), "JUnit report"))
