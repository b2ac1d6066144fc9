"""The gate for a pytest suite."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from reviewer.gate.examination import examine
from reviewer.gate.extra_runs import ExtraRuns, Undone
from reviewer.gate.line_coverage import COVERAGE, NO_TRACER, Tracing, files_to_trace
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.gate.pytest_runner import Selection, run_pytest
from reviewer.gate.record import Record
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.workspace import Workspace, interpreter_for, project_of, workspace
from reviewer.git.change import Change
from reviewer.model.results import TestOutcome
from reviewer.progress import Progress
from reviewer.settings import Settings


def gate_pytest(
    change: Change, plan: TestPlan, settings: Settings, environ: Mapping[str, str], progress: Progress
) -> GateResult:
    interpreter = interpreter_for(change, plan.python, environ)
    python = str(interpreter.path) if interpreter else None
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

    def run(place: Workspace, seconds: float, selection: Selection) -> Record:
        return run_pytest(place, interpreter, seconds, selection)

    runs = ExtraRuns(lay_out, run, settings.extra_run_timeout, plan.deadline, progress, Undone())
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
