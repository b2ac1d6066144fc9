"""One result from the runs of several suites."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from reviewer.findings.incomplete import merged
from reviewer.gate.mutation.survivors import weakly_tested
from reviewer.gate.plan import GateResult
from reviewer.gate.run import GateRun
from reviewer.gate.uncovered import missing_from_reports, uncollected_test_files, uncovered_files
from reviewer.model.results import Incomplete, TestOutcome
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading

T = TypeVar("T")

_GRAVEST_FIRST = ("failed", "unconfirmed", "passed")
_NO_SUITE = "nothing ran, as no tests were found"


def combine(reading: Reading, runs: Sequence[GateRun], suites_not_run: Sequence[Incomplete]) -> GateResult:
    hits = weakly_tested(runs)
    not_run = [*suites_not_run, *missing_from_reports(reading, runs), *uncollected_test_files(reading, runs)]
    incomplete = [*not_run, *uncovered_files(reading, runs, not_run)]
    for run in runs:
        hits += run.hits
        incomplete += run.incomplete
    return GateResult(
        outcome=_doubted(_combined_outcome([_outcome_of(run) for run in runs]), not_run),
        hits=tuple(hits),
        unrun_lines=_unrun_in_every_suite(runs),
        incomplete=merged(*incomplete),
        reused=any(run.reused for run in runs),
    )


def _unrun_in_every_suite(runs: Sequence[GateRun]) -> dict[str, frozenset[int]]:
    """A library's line may run only in the tests of a project that depends on it."""
    unrun_lines = {}
    for run in runs:
        unrun_lines.update(run.unrun_lines)
    for run in runs:
        for file in run.suite_change.code_files:
            if file.path in unrun_lines:
                unrun_lines[file.path] &= run.unrun_lines.get(file.path, frozenset())
    return {path: lines for path, lines in unrun_lines.items() if lines}


def _doubted(outcome: TestOutcome, not_run: Sequence[Incomplete]) -> TestOutcome:
    """Take back a pass if a suite that the change calls for did not run."""
    if not not_run or (outcome.status != "passed" and outcome.reason != _NO_SUITE):
        return outcome
    paths = _union(entry.paths for entry in not_run)
    reason = f"the tests of {listing([code(path, 80) for path in paths]) or 'the change'} did not run"
    if outcome.passed:
        reason += f"; {count(outcome.passed, 'other test passes', 'other tests pass')}"
    return replace(outcome, status="unconfirmed", reason=reason)


def _outcome_of(run: GateRun) -> TestOutcome:
    notes = (*run.outcome.notes, *run.notes, *run.record.notes)
    return replace(run.outcome, source=run.runner.source, python=run.runner.python, notes=notes)


def _combined_outcome(outcomes: Sequence[TestOutcome]) -> TestOutcome:
    if not outcomes:
        return TestOutcome(status="unconfirmed", reason=_NO_SUITE)
    if len(outcomes) == 1:
        return outcomes[0]
    gravest = min(outcomes, key=lambda outcome: _GRAVEST_FIRST.index(outcome.status))
    reason = gravest.reason
    if reason and gravest.source:
        reason += f" ({gravest.source})"
    return TestOutcome(
        status=gravest.status,
        reason=reason,
        passed=sum(outcome.passed for outcome in outcomes),
        skipped=sum(outcome.skipped for outcome in outcomes),
        failed=_union(outcome.failed for outcome in outcomes),
        already_failing=_union(outcome.already_failing for outcome in outcomes),
        flaky=_union(outcome.flaky for outcome in outcomes),
        failures=_union(outcome.failures for outcome in outcomes),
        source=listing([outcome.source for outcome in outcomes if outcome.source], 10),
        python=next((outcome.python for outcome in outcomes if outcome.python), None),
        exit_code_only=any(outcome.exit_code_only for outcome in outcomes),
        seconds=round(sum(outcome.seconds or 0 for outcome in outcomes), 1),
        notes=_union(outcome.notes for outcome in outcomes),
    )


def _union(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))
