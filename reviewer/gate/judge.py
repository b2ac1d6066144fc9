"""From what a run did to what we can say of the tests."""

from msgspec.structs import replace

from reviewer.findings.incomplete import TAMPERED
from reviewer.gate.signs import signs_of_tampering
from reviewer.model.results import TestFailure, TestOutcome
from reviewer.prose import count
from reviewer.runners.record import Record


def judge(record: Record) -> TestOutcome:
    failed = tuple(record.having("failed"))
    outcome = TestOutcome(
        status="failed" if failed else "passed",
        passed=len(record.having("passed")),
        skipped=len(record.having("skipped")),
        failed=failed,
        failures=tuple(failure_of(test, record) for test in failed),
        flaky=tuple(test for test in record.flaky if test not in failed),
        seconds=round(record.ended.seconds, 1) if record.ended else None,
    )
    if record.exit_code_only:
        return replace(outcome, reason="exit code only", exit_code_only=True, failed=())
    if failed and record.gap:
        return replace(outcome, notes=(f"More may fail: {record.gap}.",))
    if failed:
        return outcome
    doubt = _reason_to_doubt(record, outcome)
    return replace(outcome, status="unconfirmed", reason=doubt) if doubt else outcome


def failure_of(test: str, record: Record) -> TestFailure:
    result = record.results[test]
    return TestFailure(test=test, message=result.message, path=result.path, line=result.line)


def _reason_to_doubt(record: Record, outcome: TestOutcome) -> str | None:
    if record.gap:
        return record.gap
    if record.crashed:
        return record.describe_crash()
    if not outcome.passed and outcome.skipped:
        return f"nothing ran ({count(outcome.skipped, 'test')} skipped)"
    if not outcome.passed:
        return "nothing ran, as no tests were found"
    if signs_of_tampering(record):
        return TAMPERED
    if record.ended and record.ended.exit_code:
        return f"no test failed, yet the run ended with exit code {record.ended.exit_code}"
    return None
