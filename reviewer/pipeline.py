"""A request in, a review out."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from msgspec.structs import asdict, replace

from reviewer.authorship.marks import find_authorship
from reviewer.baseline.sizes import Sizes, compare_sizes
from reviewer.checklist.items import build_checklist
from reviewer.checklist.nature import changes_types_only, is_fix_without_a_test
from reviewer.checklist.places import placed
from reviewer.checklist.reading_order import rank_definitions, reading_order
from reviewer.checklist.untested import unmeasured_findings, untested_definitions, untested_findings
from reviewer.checklist.verdict import decide, non_advisory_outliers
from reviewer.checks.run import run_checks
from reviewer.findings.findings import make_findings
from reviewer.findings.incomplete import files_left_out, merged, unmeasured_files
from reviewer.gate.plan import GateResult
from reviewer.git.change import Change
from reviewer.git.snapshot import Snapshot
from reviewer.measurement.read import read
from reviewer.model.hit import Hit
from reviewer.model.results import Authorship, Finding, Incomplete, Measurement, Review, TestOutcome
from reviewer.reading.reading import Reading
from reviewer.request import Request
from reviewer.settings import read_settings
from reviewer.typecheck.fault import TypeCheck
from reviewer.typecheck.grading import with_type_faults
from reviewer.typecheck.run import TypeCheckers


class Tested(NamedTuple):
    reading: Reading
    gate: GateResult
    type_check: TypeCheck


def review(request: Request) -> Review:
    return finish_review(request, read_and_test(request))


def check_only(change: Change) -> tuple[Sequence[Finding], Sequence[Incomplete]]:
    """Run the checks that need neither tests nor a type checker, with the base's settings."""
    reading = read(change, read_settings(change.base))
    checked = run_checks(reading)
    return make_findings(checked.hits, reading), checked.incomplete


def read_and_test(request: Request) -> Tested:
    """Do the first half of a review. A caller with a time limit can act on the tests alone."""
    request.progress("Measuring the change")
    reading = read(request.change, request.settings)
    with ExitStack() as stack:
        type_checkers = TypeCheckers(reading, request.plan, stack)
        gate = _test_with_coverage(request, reading)
        if request.plan is None:
            # With no tests to wait for, the checks fill the type checkers' time.
            request.progress("Checking the change")
            reading.once(run_checks)
        return Tested(reading, gate, type_checkers.finish())


def _test_with_coverage(request: Request, reading: Reading) -> GateResult:
    if not request.coverage:
        return _test(request, reading)

    from reviewer.gate.reported_coverage import with_reported_coverage
    from reviewer.runners.coverage_reports import read_coverage

    change = request.change
    # Before the tests, so that a wrong path costs no run.
    reported = read_coverage(request.coverage, [path for path, _ in change.head.blobs()])
    tested = Snapshot(change.repository, request.tested_commit or change.head_commit)
    return with_reported_coverage(_test(request, reading), reading, reported, tested)


def finish_review(request: Request, tested: Tested) -> Review:
    reading, gate, type_check = tested
    change = request.change
    measurement = reading.measurement

    types_only = changes_types_only(reading)
    sizes = _compare_sizes(request, measurement, types_only)
    outliers = non_advisory_outliers(sizes.outliers, sizes.baselines)

    request.progress("Checking the change")
    checked = reading.once(run_checks)
    untested = untested_definitions(reading, gate.unrun_lines)
    gate_hits = _without_known_skips(gate.hits, checked.hits)
    untested_hits = [*untested_findings(untested), *unmeasured_findings(reading, gate.unrun_lines)]
    static_hits = with_type_faults(checked.hits, type_check, reading, gate)
    findings = make_findings([*gate_hits, *untested_hits, *static_hits], reading, request.known_members)
    incomplete = merged(
        *request.incomplete,
        *gate.incomplete,
        *files_left_out(change),
        *unmeasured_files(measurement),
        *checked.incomplete,
        *type_check.incomplete,
        *sizes.incomplete,
    )

    tests = gate.outcome
    if not types_only and is_fix_without_a_test(reading):
        tests = replace(tests, notes=(*tests.notes, "This fix adds or changes no test."))

    ranked = placed(rank_definitions(measurement, outliers, untested), reading)
    return Review(
        **asdict(measurement),
        authorship=_authorship(request),
        tests=tests,
        baselines=tuple(sizes.baselines),
        outliers=tuple(sizes.outliers),
        findings=findings,
        reading_order=tuple(reading_order(measurement, ranked)),
        checklist=build_checklist(change, measurement, tests, outliers, findings, ranked),
        verdict=decide(
            measurement, tests, sizes.baselines, sizes.outliers, findings, not incomplete, types_only
        ),
        notes=(*request.notes, *sizes.notes),
        incomplete=incomplete,
        types_only=types_only,
    )


def bring_up_to_date(earlier: Review, request: Request) -> Review | None:
    """Compare a review of the same head with today's history. None means that it must be made anew."""
    if earlier.base_commit != request.change.base_commit:
        return None
    sizes = _compare_sizes(request, earlier, earlier.types_only)
    # Outliers shape the checklist and the reading order.
    if sizes.outliers or earlier.outliers or sizes.incomplete:
        return None
    is_complete = not earlier.incomplete
    return replace(
        earlier,
        authorship=_authorship(request),
        baselines=tuple(sizes.baselines),
        verdict=decide(
            earlier, earlier.tests, sizes.baselines, (), earlier.findings, is_complete, earlier.types_only
        ),
        notes=(*request.notes, *sizes.notes),
    )


def _compare_sizes(request: Request, measurement: Measurement, types_only: bool) -> Sizes:
    percentile = request.settings.outlier_percentile
    sizes = compare_sizes(
        request.change, measurement, percentile, request.history, request.benchmark, request.progress
    )
    if types_only:
        sizes.outliers.clear()
    return sizes


def _authorship(request: Request) -> Authorship:
    return find_authorship(request.change, request.branch, request.pull_request, request.settings.agents)


def _without_known_skips(gate_hits: Sequence[Hit], static_hits: Sequence[Hit]) -> list[Hit]:
    """Where the source and the run both show a skip, keep the hit that points at its line."""
    known = {(hit.check, hit.path) for hit in static_hits if hit.check == "test-skipped"}
    return [hit for hit in gate_hits if (hit.check, hit.path) not in known]


def _test(request: Request, reading: Reading) -> GateResult:
    plan = request.plan
    if plan is None:
        outcome = request.reported_tests() if request.reported_tests else TestOutcome(status="not-run")
        return GateResult(outcome)

    from reviewer.gate.gate import has_runner, run_gate

    needs_a_runner = not plan.junit and not request.settings.test_command
    if request.reported_tests and needs_a_runner and not has_runner(reading, plan.python):
        return GateResult(request.reported_tests())
    return run_gate(reading, plan, request.progress)
