"""Learning whether the tests pass at the head: every suite that a change calls for, through every stage."""

from contextlib import suppress
from dataclasses import replace

from reviewer.errors import ReviewerError
from reviewer.findings import incomplete
from reviewer.gate.beside import scope_beside, take_evidence
from reviewer.gate.combine import combine
from reviewer.gate.likely import likely_selections
from reviewer.gate.passed_runs import PassedRuns
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.gate.run import GateRun, run_once
from reviewer.gate.stage import Stage, reason_it_is_off, reason_to_skip
from reviewer.gate.stages.table import STAGES
from reviewer.git.cache import forget_results
from reviewer.model.results import Incomplete, TestOutcome
from reviewer.progress import Progress
from reviewer.reading.reading import Reading
from reviewer.runners.runner import RunnerOptions, Selection, Suite
from reviewer.runners.table import find_suites, find_suites_beside


def run_gate(reading: Reading, plan: TestPlan, progress: Progress) -> GateResult:
    runs = []
    suites_not_run = []
    for suite in find_suites(reading, RunnerOptions(plan.python, plan.junit, plan.command_writes_junit)):
        if isinstance(suite, Incomplete):
            suites_not_run.append(suite)
            continue
        run = GateRun(reading, suite, plan, progress)
        if plan.fails_fast:
            run = _run_to_first_failure(run)
            if run.outcome.status == "failed":
                return combine(reading, [run], [])
        else:
            _go_through_stages(run)
        # Nothing tells which of our tests a bare exit code stands for.
        is_opaque_failure = run.record.exit_code_only and run.outcome.status != "passed"
        if plan.runs_beside and suite.runner.family is None and not is_opaque_failure:
            _run_beside(run)
        runs.append(run)
    return combine(reading, runs, suites_not_run)


def _go_through_stages(run: GateRun) -> None:
    if run.scope is None:
        first_run(run, _selection_for_stages(run))
    elif run.scope:
        first_run(run, Selection(run.scope, with_canaries=True))
    else:
        # No test is touched, so the stages have only to say what they leave out.
        run.outcome = TestOutcome(status="passed")
    _run_stages(run)


def _run_stages(run: GateRun) -> None:
    for stage in STAGES:
        run_stage(stage, run)


def _run_to_first_failure(whole: GateRun) -> GateRun:
    """Return the first run with a failure that is the change's own, or else a run of the whole suite."""
    for selection in likely_selections(whole):
        attempt = whole.anew()
        attempt.scope = dict.fromkeys(selection.paths or ())
        first_run(attempt, selection)
        if attempt.outcome.status == "failed":
            _run_stages(attempt)
        if attempt.outcome.status == "failed":
            return attempt

    selection = _selection_for_stages(whole)
    attempt = whole.anew()
    first_run(attempt, selection._replace(stops_at_first_failure=True))
    has_stopped_early = attempt.outcome.status == "failed" and attempt.record.gap
    _run_stages(attempt)
    if attempt.outcome.status == "failed" or not has_stopped_early:
        return attempt
    _go_through_stages(whole)
    return whole


def _run_beside(given: GateRun) -> None:
    own_runs = []
    for suite in find_suites_beside(given.reading, RunnerOptions(given.plan.python), given.suite):
        own = GateRun(given.reading, suite, given.plan, given.progress)
        own.scope = scope_beside(given, own)
        _go_through_stages(own)
        own_runs.append(own)
    take_evidence(given, own_runs)


def has_runner(reading: Reading, python: str | None) -> bool:
    """Whether a test runner for this change is installed."""
    suites = find_suites(reading, RunnerOptions(python))
    return any(isinstance(suite, Suite) and suite.runner.is_installed() for suite in suites)


def _selection_for_stages(run: GateRun) -> Selection:
    paths: set[str] = set()
    for stage in STAGES:
        if stage.files_to_trace and not reason_it_is_off(stage, run):
            # A bug here shows again in the stage's own turn, and is listed then.
            with suppress(Exception):
                paths.update(stage.files_to_trace(run))
    files = [file for file in run.suite_change.code_files if file.path in paths]
    return Selection(traced={file.path: sorted(file.added_lines) for file in files} or None)


def first_run(run: GateRun, selection: Selection) -> None:
    """Make the first run, of all the head's tests, or recall it."""
    passed_runs = PassedRuns(run.reading, run.runner) if run.plan.reuse_passes else None
    record = passed_runs.recall(selection) if passed_runs and not run.plan.fresh else None
    run.reused = record is not None
    if record is None:
        if passed_runs:
            selection = _fit_for_a_full_review(run, selection)
        run.progress(run.runner.activity)
        # A run that starts too late is stopped at once, and says so.
        seconds = max(0.1, run.time_left(run.reading.settings.test_timeout))
        record = run_once(run.runner, run.reading.change.head_commit, seconds, selection, {})
        if record.having("failed") or record.flaky:
            # An earlier pass of this tree no longer speaks for it.
            forget_results(run.change)
        elif passed_runs:
            passed_runs.remember(selection, record)
    run.start_from(record)


def _fit_for_a_full_review(run: GateRun, selection: Selection) -> Selection:
    """Trace what the extra runs would need, so that a later review with them can start from this run."""
    if run.plan.deep or run.scope is not None or not run.runner.traces_cheaply:
        return selection
    full = run.anew()
    full.plan = replace(run.plan, deep=True)
    return selection._replace(traced=_selection_for_stages(full).traced)


def run_stage(stage: Stage, run: GateRun) -> None:
    try:
        if not stage.applies(run):
            return
        reason = reason_to_skip(stage, run)
        if reason:
            paths = stage.files_to_trace(run) if stage.files_to_trace else ()
            run.not_done(stage.what, reason, paths)
        else:
            stage.run(run)
    except ReviewerError:
        raise
    except Exception as error:
        run.not_done(stage.what, incomplete.describe_crash(error))
