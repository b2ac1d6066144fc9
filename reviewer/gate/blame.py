"""Whose fault a failure is: the change's, the base's, the environment's, or chance."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from reviewer.gate.extra_runs import ExtraRuns, selection_of
from reviewer.gate.missing_modules import MissingModules
from reviewer.gate.pytest_runner import EVERYTHING, Selection
from reviewer.gate.record import Record, moved_id
from reviewer.gate.suite_change import SuiteChange
from reviewer.git.change import Change
from reviewer.model.results import TestFailure, TestOutcome
from reviewer.prose import code, count, listing

RERUN = "running the failed tests again"
_IN_ORDER = "running the failed tests again in their order"
_ON_BASE = "running the failed tests on the base"
_ADDRESS = re.compile(r"0x[0-9a-f]+|pytest-\d+")


def blame_environment(outcome: TestOutcome, record: Record, change: Change) -> TestOutcome:
    """It takes no run."""
    missing = MissingModules(change)
    if record.broken_conftest:
        return replace(outcome, reason=missing.remedy(record.broken_conftest.cause) or outcome.reason)
    return excuse(outcome, record, missing.remedy)


def excuse(outcome: TestOutcome, record: Record, remedy_for: Callable[[str], str | None]) -> TestOutcome:
    """Set aside the failures whose cause has a remedy outside the change."""
    causes = {test: record.results[test].cause for test in outcome.failed}
    remedies = {cause: remedy for cause in dict.fromkeys(causes.values()) if (remedy := remedy_for(cause))}
    excused = [test for test, cause in causes.items() if cause in remedies]
    if not excused:
        return outcome
    reason = f"{_names(excused)} could not run, as {next(iter(remedies.values()))}"
    outcome = _without(outcome, excused, record)
    if outcome.failed:
        return replace(outcome, reason=reason, notes=(*outcome.notes, f"{reason}."))
    return replace(outcome, status="unconfirmed", reason=reason)


def blame_conftest(outcome: TestOutcome, record: Record, suite: SuiteChange, runs: ExtraRuns) -> TestOutcome:
    broken = record.broken_conftest
    if broken is None or not suite.has_base or outcome.reason != record.gap:
        return outcome
    base = runs.run("starting the base's tests", suite.change.base_commit, Selection(collect_only=True))
    if not base.collected:
        return outcome
    failure = TestFailure(test=broken.path or "conftest.py", message=broken.message, path=broken.path)
    note = "No test can run, because that file cannot be imported. On the base it can."
    return replace(outcome, status="failed", failed=(failure.test,), failures=(failure,), notes=(note,))


def blame_failures(outcome: TestOutcome, record: Record, suite: SuiteChange, runs: ExtraRuns) -> TestOutcome:
    failed, head = list(outcome.failed), suite.change.head_commit
    # A file that cannot be imported will do no better a second time.
    tests = [test for test in failed if test in record.collected]
    alone = runs.run(RERUN, head, selection_of(tests, record)) if tests else Record()
    recovered = [test for test in tests if alone.outcome_of(test) == "passed"]
    in_order = _run_in_order(recovered, record, head, runs)
    ordered = [test for test in recovered if in_order.outcome_of(test) == "failed"]
    flaky = [test for test in recovered if test not in ordered]
    lasting = [test for test in failed if test not in flaky]
    old = _failing_on_base(lasting, bool(ordered), record, suite, runs) if suite.has_base else []

    outcome = replace(
        _without(outcome, [*flaky, *old], record), flaky=tuple(flaky), already_failing=tuple(old)
    )
    if polluted := [test for test in ordered if test not in old]:
        verb = "passes alone, and fails" if len(polluted) == 1 else "pass alone, and fail"
        note = f"{_names(polluted)} {verb} each time after the other tests."
        outcome = replace(outcome, notes=(*outcome.notes, note))
    if old and outcome.status == "passed":
        return replace(outcome, status="unconfirmed", reason="the only failures also fail on the base")
    return outcome


def _run_in_order(tests: list[str], record: Record, commit: str, runs: ExtraRuns) -> Record:
    """The suite up to the last of these tests. State that an earlier test leaves will fail them again."""
    if not tests or len(tests) == len(record.collected):
        return Record()
    if record.ended and record.ended.seconds > 2 * runs.seconds:
        runs.undone.add(_IN_ORDER, "the suite takes longer than `extra_run_timeout`")
        return Record()
    order = list(record.collected)
    return runs.run(_IN_ORDER, commit, Selection(tests=order[: max(map(order.index, tests)) + 1]))


def _failing_on_base(
    tests: list[str], order_matters: bool, record: Record, suite: SuiteChange, runs: ExtraRuns
) -> list[str]:
    ids, paths = {}, set()
    for test in tests:
        path = record.path_of(test)
        old_path = suite.path_in_base(path) if path else "."
        is_new = record.collected.get(test) in suite.fresh_tests and suite.is_new(record.collected[test])
        if not is_new and (path is None or old_path in suite.change.base):
            ids[test] = moved_id(test, path, old_path) if path else test
            paths.add(old_path)
    if not ids:
        return []
    commit, selection = suite.change.base_commit, Selection(dict.fromkeys(paths), list(ids.values()))
    base = runs.run(_ON_BASE, commit, EVERYTHING if order_matters else selection)
    failing = [test for test in ids if base.outcome_of(ids[test]) == "failed"]
    differently = [test for test in failing if _gist(base, ids[test]) != _gist(record, test)]
    if differently and not order_matters:
        # It may fail there only for want of the tests that usually run before it.
        whole = runs.run(_ON_BASE, commit, EVERYTHING)
        return [test for test in failing if whole.outcome_of(ids[test]) != "passed"]
    return failing


def _gist(record: Record, test: str) -> str:
    return _ADDRESS.sub("", record.results[test].cause)


def _without(outcome: TestOutcome, excused: Sequence[str], record: Record) -> TestOutcome:
    gone = set(excused)
    failures = tuple(failure for failure in outcome.failures if failure.test not in gone)
    outcome = replace(outcome, failures=failures, failed=tuple(failure.test for failure in failures))
    if failures:
        return outcome
    if doubt := outcome.reason or record.gap:
        return replace(outcome, status="unconfirmed", reason=doubt, notes=())
    return replace(outcome, status="passed")


def _names(tests: Sequence[str]) -> str:
    return listing([code(test, 120) for test in tests], 2) if len(tests) < 3 else count(len(tests), "test")
