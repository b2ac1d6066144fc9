"""A run that crashed or never ended. If it does so again, and the base's does not, the change is to blame."""

from reviewer.gate.on_base import find_on_base
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.model.results import TestFailure
from reviewer.prose import code
from reviewer.runners.record import Record
from reviewer.runners.runner import EVERYTHING, Ability, Selection

_ON_BASE = "running the unfinished tests on the base"
_AGAIN = "running the unfinished tests again"
# A test hangs if it has not ended after this many times what it takes on the base.
_HANG_FACTOR = 10


def _applies(run: GateRun) -> bool:
    record = run.record
    if run.outcome.status != "unconfirmed" or not run.has_base:
        return False
    if record.setup_failure or record.exit_code_only or record.left_early:
        return False
    # A run that the deadline cut says nothing of the change.
    return record.crashed or (record.stopped is not None and run.time_left(1) >= 1)


def _blame(run: GateRun) -> None:
    record = run.record
    message = _prove_hang(run) if record.stopped else _prove_crash(run)
    if message:
        path = record.collected[record.running].path if record.running in record.collected else record.running
        run.fail(TestFailure(test=record.running or "the test run", message=message, path=path))
    elif record.running:
        run.notes.append(f"It was running {code(record.running, 120)}.")


def _prove_crash(run: GateRun) -> str | None:
    """Describe the crash, if it is the change's."""
    running = run.record.running
    at_head, on_base = _selections(run)
    if running in run.record.collected:
        # An earlier test may have done the damage.
        tests = run.record.tests_up_to([running])
        at_head = Selection(tests=tests)
        on_base = Selection(tests=list(find_on_base(tests, run).ids.values()))
    base = run.run_tests(_ON_BASE, run.change.base_commit, on_base, limit=run.time_for_whole_run)
    if base.crashed:
        run.notes.append("The base's run crashes too.")
        return None
    if base.gap:
        run.report_gap(_ON_BASE, base)
        return None
    again = run.run_tests(_AGAIN, run.change.head_commit, at_head, limit=run.time_for_whole_run)
    if not again.crashed:
        return None
    return f"{run.record.describe_crash()}, which it does not on the base"


def _prove_hang(run: GateRun) -> str | None:
    """Describe the hang, if it is one and the change's. In a slow suite, any test may be cut short."""
    settings = run.reading.settings
    at_head, on_base = _selections(run)
    if on_base.paths == {}:
        # The base lacks this test, so nothing says how long it should take.
        return None
    limit = min(settings.test_timeout, settings.extra_run_timeout)
    base = run.run_tests(_ON_BASE, run.change.base_commit, on_base, limit=limit, may_hang=True)
    if base.ended is None or not _has_passed(base, on_base):
        return None

    patience = max(limit, round(_HANG_FACTOR * base.ended.seconds, 1))
    waited = run.record.ended.seconds if run.record.ended else 0
    if at_head != EVERYTHING or waited < patience:
        if patience > run.time_left(max(settings.test_timeout, settings.extra_run_timeout)):
            return None
        again = run.run_tests(_AGAIN, run.change.head_commit, at_head, limit=patience, may_hang=True)
        if again.ended is None or not again.stopped:
            return None
        waited = again.ended.seconds
    return f"it had not ended after {waited:,.0f} s, and takes {base.ended.seconds:,.1f} s on the base"


def _has_passed(base: Record, selection: Selection) -> bool:
    if base.gap or base.crashed or base.having("failed"):
        return False
    return all(base.outcome_of(test) == "passed" for test in selection.tests or ())


def _selections(run: GateRun) -> tuple[Selection, Selection]:
    """Select what was running, as narrowly as the runner can: for the head, and for the base."""
    record = run.record
    running = record.running
    if running in record.collected:
        at_head = Selection(record.selection_paths([running]), [running])
        return at_head, find_on_base([running], run).selection
    # With nothing collected, it was still importing.
    list_only = Ability.LIST_TESTS in run.runner.abilities and not record.collected
    if running is None or running not in run.change.head:
        return Selection(list_only=list_only), Selection(list_only=list_only)
    base_path = run.suite_change.path_in_base(running)
    base_paths = {base_path: None} if base_path in run.change.base else {}
    return Selection({running: None}, list_only=list_only), Selection(base_paths, list_only=list_only)


STAGE = Stage(
    what=_ON_BASE, applies=_applies, run=_blame, setting="rerun_failures", is_deep=False, needs=Ability.RERUN
)
