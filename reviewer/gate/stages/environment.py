"""Failures that the environment caused, such as a dependency that is declared and not installed."""

from functools import cache

from msgspec.structs import replace

from reviewer.gate.excuses import name_or_count, without_failures
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage

_MAX_REMEDIES = 3


def _applies(run: GateRun) -> bool:
    return bool(run.outcome.failed or run.record.setup_failure or run.record.gap)


def _excuse(run: GateRun) -> None:
    record = run.record
    if record.setup_failure or not run.outcome.failed:
        cause = record.setup_failure.cause if record.setup_failure else record.gap
        remedy = run.runner.remedy(cause or "")
        run.outcome = replace(run.outcome, reason=remedy or run.outcome.reason)
    else:
        _excuse_failures(run)


def _excuse_failures(run: GateRun) -> None:
    remedy_for = cache(run.runner.remedy)
    tests_by_remedy: dict[str, list[str]] = {}
    excused = []
    for test in run.outcome.failed:
        remedy = remedy_for(run.record.results[test].cause)
        if remedy:
            tests_by_remedy.setdefault(remedy, []).append(test)
            excused.append(test)
    if not excused:
        return
    reasons = [f"{name_or_count(tests)} could not run, as {why}" for why, tests in tests_by_remedy.items()]
    reason = ". ".join(reasons[:_MAX_REMEDIES])
    if len(reasons) > _MAX_REMEDIES:
        reason += f". {len(reasons) - _MAX_REMEDIES} more like these"
    outcome = without_failures(run.outcome, excused, run.record)
    if outcome.failed:
        run.outcome = replace(outcome, reason=reason, notes=(*outcome.notes, f"{reason}."))
    else:
        run.outcome = replace(outcome, status="unconfirmed", reason=reason)


STAGE = Stage(what="looking for failures that the environment caused", applies=_applies, run=_excuse)
