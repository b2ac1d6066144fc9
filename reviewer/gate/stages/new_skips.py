"""`test-skipped`: a test that passes on the base and is skipped at the head, whatever the cause."""

import re

from msgspec.structs import replace

from reviewer.gate.excuses import name_or_count
from reviewer.gate.on_base import BaseTests, find_on_base
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage, no_failures, trusted_run, whole_run
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.test_records import Test
from reviewer.prose import code
from reviewer.runners.record import Record
from reviewer.runners.runner import Ability

CHECK = "test-skipped"
_WHAT = "running the skipped tests on the base"
_PLATFORM = re.compile(r"\b(sys\.platform|sys\.version_info|os\.name|platform\.\w+\(|process\.platform)")


def _applies(run: GateRun) -> bool:
    return run.has_base and _may_change_a_run(run) and bool(_suspects(run).ids)


def _may_change_a_run(run: GateRun) -> bool:
    return any(file.role != "docs" and not file.cosmetic for file in run.reading.measurement.files)


def _suspects(run: GateRun) -> BaseTests:
    """Return the base's tests whose skip the change could explain, and that no other finding names."""
    reported = {hit.member_key for hit in run.hits}
    tests = []
    for test in run.record.having("skipped"):
        if test not in reported and not _explains_itself(test, run):
            tests.append(test)
    return find_on_base(tests, run)


def _explains_itself(test: str, run: GateRun) -> bool:
    """Whether its own text switches it off, or has long left it to other platforms."""
    definition = _definition(test, run)
    if definition is None:
        return False
    for holder in (*definition.groups, definition):
        if any(skip.when == "always" and not skip.case for skip in holder.skips):
            # If that is new, the check of the same name reports it.
            return True
    path = run.record.collected[test].path
    if _is_changed(path, run):
        return False
    above = "\n".join(run.reading.version(run.change.head, path).lines[: definition.line])
    decorators = above.rpartition("\n\n")[2]
    return bool(_PLATFORM.search(decorators)) and run.record.results[test].cause in decorators


def _definition(test: str, run: GateRun) -> Test | None:
    case = run.record.collected.get(test)
    return run.suite_change.test_at(run.change.head, case) if case else None


def _is_changed(path: str | None, run: GateRun) -> bool:
    return any(file.path == path for file in run.change.files)


def _find_new_skips(run: GateRun) -> None:
    suspects = _suspects(run)
    selection = suspects.selection
    if any(test not in run.record.collected or _has_no_parameters(test, run) for test in suspects.ids):
        # The tests of a file that is skipped as a whole have no ids, and nor do parameters that are gone.
        selection = selection._replace(tests=None)
    base = run.run_tests(_WHAT, run.change.base_commit, selection, limit=run.time_for_whole_run)
    run.report_gap(_WHAT, base)

    unseen = []
    for test, base_id in suspects.ids.items():
        if _has_no_parameters(test, run):
            has_passed = any(
                passed.startswith(base_id.partition("[")[0] + "[") for passed in base.having("passed")
            )
        else:
            has_passed = _has_passed(base_id, base)
        if not has_passed:
            continue
        is_in_the_diff = _is_changed(run.record.path_of(test), run)
        run.hits.append(_hit(test, is_in_the_diff, run))
        if not is_in_the_diff:
            unseen.append(test)
    # Nobody chose to switch these off, so they may be the ones that would fail.
    if unseen and run.outcome.status == "passed":
        reason = f"{name_or_count(unseen)} ran on the base, and no longer can"
        run.outcome = replace(run.outcome, status="unconfirmed", reason=reason)


def _has_no_parameters(test: str, run: GateRun) -> bool:
    return run.record.results[test].cause.startswith("got empty parameter set")


def _has_passed(test: str, base: Record) -> bool:
    """Whether a test passed, or any test of a file. A report may join a module and its class with a dot."""
    if test in base.results:
        return base.outcome_of(test) == "passed"
    return any(passed.startswith((f"{test}::", f"{test}.")) for passed in base.having("passed"))


def _hit(test: str, is_in_the_diff: bool, run: GateRun) -> Hit:
    cause = run.record.results[test].cause
    definition = _definition(test, run)
    subject = code(test, 120)
    why = f": {code(cause, 160)}" if cause else ""
    suspects = run.suite_change.code_files or run.reading.files
    return Hit(
        check=CHECK,
        severity="medium" if is_in_the_diff else "high",
        path=run.record.path_of(test) or suspects[0].path,
        line=definition.line if definition else None,
        title="Test no longer runs",
        message=f"{subject} passes on the base, and is now skipped or expected to fail{why}.",
        subject=subject,
        group=WHOLE_CHANGE,
        member_key=test,
    )


STAGE = Stage(
    what=_WHAT,
    applies=_applies,
    run=_find_new_skips,
    setting="old_tests",
    is_deep=False,
    needs=Ability.RERUN,
    preconditions=(no_failures, trusted_run, whole_run),
)
