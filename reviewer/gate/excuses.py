"""Taking failures that are not the change's fault out of an outcome."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from reviewer.model.results import TestOutcome
from reviewer.prose import code, count, listing
from reviewer.runners.record import Record

ALL_FAIL_ON_BASE = "the only failures also fail on the base"
ASK_DOCTOR = "`reviewer doctor` looks for the cause, and for the settings that mend it."


def without_failures(outcome: TestOutcome, excused: Collection[str], record: Record) -> TestOutcome:
    excused = set(excused)
    failures = tuple(failure for failure in outcome.failures if failure.test not in excused)
    outcome = replace(outcome, failures=failures, failed=tuple(failure.test for failure in failures))
    if failures:
        return outcome
    doubt = outcome.reason or record.gap
    if not doubt and record.crashed:
        doubt = record.describe_crash()
    if doubt:
        return replace(outcome, status="unconfirmed", reason=doubt, notes=())
    return replace(outcome, status="passed")


def name_or_count(tests: Sequence[str]) -> str:
    if len(tests) > 2:
        return count(len(tests), "test")
    return listing([code(test, 120) for test in tests])
