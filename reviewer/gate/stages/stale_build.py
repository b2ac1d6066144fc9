"""A run against a build from before the change says nothing of the change, whether it passes or fails."""

from msgspec.structs import replace

from reviewer.gate.excuses import name_or_count
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.runners.builds import find_stale_note


def _withdraw_result(run: GateRun) -> None:
    note = find_stale_note(run.record.notes)
    assert note
    run.record.notes.remove(note)
    if run.outcome.failed:
        run.notes.append(f"{name_or_count(run.outcome.failed)} failed with that build.")
    reason = note[0].lower() + note[1:].removesuffix(".")
    run.outcome = replace(run.outcome, status="unconfirmed", reason=reason, failed=(), failures=())
    # Further runs would use the same build.
    run.record.gap = reason
    run.record.setup_failure = None
    run.record.crashed = False


STAGE = Stage(
    what="looking for a build that is out of date",
    applies=lambda run: find_stale_note(run.record.notes) is not None,
    run=_withdraw_result,
)
