"""What follows the head's run: blame, tampering, and each commit's tests on the other's code."""

from msgspec.structs import replace

from reviewer.gate.blame import RERUN, blame_conftest, blame_environment, blame_failures
from reviewer.gate.dropped_tests import COMPARE, find_dropped, may_drop_tests, sign_of
from reviewer.gate.extra_runs import ExtraRuns, Undone
from reviewer.gate.judge import TAMPERED, judge
from reviewer.gate.new_tests import NEW_TESTS, has_new_tests, run_new_tests
from reviewer.gate.old_tests import OLD_TESTS, run_old_tests
from reviewer.gate.record import Record
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.tampering import Sign, signs_of_tampering, tampering_findings
from reviewer.model.results import Finding, TestOutcome
from reviewer.settings import Settings


def examine(
    record: Record, suite: SuiteChange, runs: ExtraRuns, settings: Settings, deep: bool
) -> tuple[TestOutcome, tuple[Finding, ...]]:
    change = suite.change

    def may(job: str, setting: str, obstacle: str | None = None) -> bool:
        off = "hook_deep_runs" if not deep else None if getattr(settings, setting) else setting
        if reason := f"`{off}` is off" if off else obstacle:
            runs.undone.add(job, reason)
        return not reason

    outcome = blame_environment(judge(record), record, change)
    if outcome.failed and may(RERUN, "rerun_failures"):
        outcome = blame_failures(outcome, record, suite, runs)
    elif record.broken_conftest and may(RERUN, "rerun_failures"):
        outcome = blame_conftest(outcome, record, suite, runs)

    signs = signs_of_tampering(record)
    comparable = suite.has_base and not record.gap and not record.left_early
    if comparable and may_drop_tests(record, suite) and may(COMPARE, "old_tests"):
        dropped = find_dropped(record, suite, runs)
        signs += [sign_of(dropped)] if dropped else []
    outcome, findings = _distrust(outcome, signs, suite)

    obstacle = "tests fail" if outcome.failed else TAMPERED if signs else None
    old: list[Finding] = []
    news: list[str] = []
    if comparable and suite.old_reach and may(OLD_TESTS, "old_tests", obstacle):
        old = run_old_tests(record, suite, runs, set(record.having("failed")))
    if comparable and has_new_tests(suite) and may(NEW_TESTS, "new_tests", obstacle):
        idle, news = run_new_tests(record, suite, runs)
        # An old test that had to change shows that the suite does notice.
        findings += [] if old else idle
    return replace(outcome, notes=(*outcome.notes, *news, *runs.undone.notes())), (*findings, *old)


def examine_command(
    outcome: TestOutcome, leaked: list[str], suite: SuiteChange
) -> tuple[TestOutcome, tuple[Finding, ...]]:
    outcome, findings = _distrust(outcome, signs_of_tampering(Record(leaked=leaked)), suite)
    return replace(outcome, notes=(*outcome.notes, *undone_without_pytest(outcome, suite))), tuple(findings)


def _distrust(
    outcome: TestOutcome, signs: list[Sign], suite: SuiteChange
) -> tuple[TestOutcome, list[Finding]]:
    if signs and outcome.status == "passed":
        outcome = replace(outcome, status="unconfirmed", reason=TAMPERED)
    change = suite.change
    suspect = suite.steering[0].path if suite.steering else None
    fallback = change.files[0].path if change.files else "."
    return outcome, tampering_findings(signs, suspect, fallback, change.head_commit)


def undone_without_pytest(outcome: TestOutcome, suite: SuiteChange) -> list[str]:
    """Another runner cannot be told which tests to run."""
    undone = Undone()
    for job, wanted in (
        (RERUN, outcome.failed),
        (OLD_TESTS, suite.has_base and suite.old_reach),
        (NEW_TESTS, suite.has_base and has_new_tests(suite)),
    ):
        if wanted:
            undone.add(job, "reviewer did not run pytest itself")
    return undone.notes()
