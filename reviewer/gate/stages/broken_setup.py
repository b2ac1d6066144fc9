"""Something that every test needs is broken. If it works on the base, the change is to blame."""

from reviewer.gate.excuses import ASK_DOCTOR
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.model.results import TestFailure
from reviewer.runners.record import Record
from reviewer.runners.runner import Ability, Selection

_WHAT = "starting the base's tests"
_AGAIN = "starting the tests again"
_START_ONLY = Selection(list_only=True)


def _applies(run: GateRun) -> bool:
    is_unexplained = run.outcome.reason == run.record.gap
    return run.record.setup_failure is not None and is_unexplained and run.has_base


def _start_on_base(run: GateRun) -> None:
    broken = run.record.setup_failure
    assert broken
    base = run.run_tests(_WHAT, run.change.base_commit, _START_ONLY, limit=run.time_for_whole_run)
    if base.setup_failure:
        run.notes.append(f"The base's tests cannot start either. {ASK_DOCTOR}")
        return
    if not _has_started(base):
        run.report_gap(_WHAT, base)
        return
    if broken.path:
        note = "No test can run, because that file cannot be imported. On the base it can."
    elif _has_started(run.run_tests(_AGAIN, run.change.head_commit, _START_ONLY)):
        # A build that downloads can fail by chance.
        run.notes.append("The set-up worked when it was tried again.")
        return
    else:
        note = "No test can run, because the set-up fails. On the base it works."
    run.fail(TestFailure(test=broken.path or "the tests' setup", message=broken.message, path=broken.path))
    run.notes.append(note)


def _has_started(record: Record) -> bool:
    if record.setup_failure:
        return False
    return bool(record.collected or record.results or record.exit_code_only)


STAGE = Stage(
    what=_WHAT,
    applies=_applies,
    run=_start_on_base,
    setting="rerun_failures",
    is_deep=False,
    needs=Ability.RERUN,
)
