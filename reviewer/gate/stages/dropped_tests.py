"""Tests that the base collects, and that the head still defines but silently leaves out."""

from reviewer.gate.run import GateRun
from reviewer.gate.signs import Sign
from reviewer.gate.stage import Stage, whole_run
from reviewer.gate.stages.tampering import report_tampering
from reviewer.gate.suite_change import SuiteChange
from reviewer.git.snapshot import Snapshot
from reviewer.prose import code
from reviewer.runners.record import Case, moved_id
from reviewer.runners.runner import Ability, Selection

_WHAT = "comparing the collected tests with the base's"


def _applies(run: GateRun) -> bool:
    """Whether the change steers the runner, or a test that it keeps was not found."""
    suite = run.suite_change
    if not run.has_base:
        return False
    if suite.steering_files:
        return True
    if Ability.LIST_TESTS not in run.runner.abilities or run.record.gap:
        return False
    found = {*run.record.collected.values(), *run.record.deselected.values()}
    skipped_or_broken = run.record.files_not_collected()
    for file in suite.test_files:
        if file.path in skipped_or_broken:
            continue
        kept = suite.tests_in(file.old).keys() & suite.tests_in(file.new).keys()
        if any(Case(file.path, name) not in found for name in kept):
            return True
    return False


def _find_dropped(run: GateRun) -> None:
    suite = run.suite_change
    head = run.record
    paths = run.scope if suite.steering_files else dict.fromkeys(file.old_path for file in suite.test_files)
    base = run.run_tests(_WHAT, run.change.base_commit, Selection(paths, list_only=True))
    run.report_gap(_WHAT, base)
    collected = set(head.collected.values())
    wholly_deselected = set(head.deselected.values()) - collected
    # Such a file shows in the results.
    skipped_or_broken = head.files_not_collected()
    signs = []
    for test, old_case in base.collected.items():
        case = suite.case_in_head(old_case)
        test_now = moved_id(test, old_case.path, case.path)
        if test_now in head.collected or case.path in skipped_or_broken:
            continue
        if test_now in head.deselected or case in wholly_deselected:
            # A test that was given a marker left in plain sight. The old tests' run shows if it fails.
            is_dropped = bool(suite.steering_files) and not _gains_a_marker(old_case, case, suite)
        else:
            is_dropped = case not in collected and suite.test_at(run.change.head, case) is not None
        if is_dropped:
            signs.append(_sign(test, case))
    report_tampering(signs, run)


def _gains_a_marker(old_case: Case, case: Case, suite: SuiteChange) -> bool:
    return bool(_markers(suite.change.head, case, suite) - _markers(suite.change.base, old_case, suite))


def _markers(commit: Snapshot, case: Case, suite: SuiteChange) -> set[str]:
    file = suite.records_of(suite.reading.version(commit, case.path))
    test = suite.test_at(commit, case)
    markers = set(file.marks) if file else set()
    if test:
        markers.update(test.marks)
    return markers


def _sign(test: str, case: Case) -> Sign:
    return Sign(
        title="Tests left out of the run",
        message=f"The base runs {code(test, 120)}, which this commit still has and does not run.",
        path=case.path,
        subject=code(test, 120),
    )


STAGE = Stage(
    what=_WHAT,
    applies=_applies,
    run=_find_dropped,
    setting="old_tests",
    needs=Ability.LIST_TESTS,
    preconditions=(whole_run,),
)
