"""A file that every test needs cannot be loaded. If the base's can, the change is to blame."""

from msgspec.structs import replace

from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.model.results import TestFailure
from reviewer.runners.runner import Ability, Selection

_WHAT = "starting the base's tests"


def _applies(run: GateRun) -> bool:
    is_unexplained = run.outcome.reason == run.record.gap
    return run.record.setup_failure is not None and is_unexplained and run.has_base


def _start_on_base(run: GateRun) -> None:
    broken = run.record.setup_failure
    assert broken
    base = run.run_tests(_WHAT, run.change.base_commit, Selection(list_only=True))
    if not base.collected:
        return
    failure = TestFailure(test=broken.path or "the tests' setup", message=broken.message, path=broken.path)
    run.outcome = replace(run.outcome, status="failed", failed=(failure.test,), failures=(failure,))
    run.notes.append("No test can run, because that file cannot be imported. On the base it can.")


STAGE = Stage(
    what=_WHAT, applies=_applies, run=_start_on_base, setting="rerun_failures", needs=Ability.LIST_TESTS
)
