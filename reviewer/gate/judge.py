"""From what a run did to what we can say of the tests."""

from reviewer.gate.record import Record
from reviewer.gate.tampering import signs_of_tampering
from reviewer.model.results import TestFailure, TestOutcome, TestStatus
from reviewer.prose import count

TAMPERED = "the results of the run cannot be trusted"


def judge(record: Record) -> TestOutcome:
    failed = record.having("failed")
    passed, skipped = len(record.having("passed")), len(record.having("skipped"))
    reason = None if failed else _doubt(record, passed, skipped)
    status: TestStatus = "failed" if failed else "unconfirmed" if reason else "passed"
    return TestOutcome(
        status=status,
        reason=reason,
        passed=passed,
        skipped=skipped,
        failed=tuple(failed),
        failures=tuple(
            TestFailure(test=test, message=result.message, path=result.path, line=result.line)
            for test, result in record.results.items()
            if result.outcome == "failed"
        ),
        seconds=round(record.ended.seconds, 1) if record.ended else None,
        notes=(f"More may fail: {record.gap}.",) if failed and record.gap else (),
    )


def _doubt(record: Record, passed: int, skipped: int) -> str | None:
    if record.gap:
        return record.gap
    if not passed:
        return (
            f"nothing ran ({count(skipped, 'test')} skipped)"
            if skipped
            else "nothing ran, as no tests were found"
        )
    if signs_of_tampering(record):
        return TAMPERED
    if record.ended and record.ended.exit_code:
        return f"no test failed, yet the run ended with exit code {record.ended.exit_code}"
    return None
