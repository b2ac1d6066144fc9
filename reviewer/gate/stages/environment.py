"""Failures that the environment caused, such as a dependency that is declared and not installed."""

from msgspec.structs import replace

from reviewer.gate.excuses import name_or_count, without_failures
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage


def _applies(run: GateRun) -> bool:
    return bool(run.outcome.failed or run.record.setup_failure)


def _excuse_failures(run: GateRun) -> None:
    if run.record.setup_failure:
        remedy = run.runner.remedy(run.record.setup_failure.cause)
        run.outcome = replace(run.outcome, reason=remedy or run.outcome.reason)
        return
    causes = {test: run.record.results[test].cause for test in run.outcome.failed}
    remedies = {cause: run.runner.remedy(cause) for cause in set(causes.values())}
    excused = [test for test, cause in causes.items() if remedies[cause]]
    if not excused:
        return
    reason = f"{name_or_count(excused)} could not run, as {remedies[causes[excused[0]]]}"
    outcome = without_failures(run.outcome, excused, run.record)
    if outcome.failed:
        run.outcome = replace(outcome, reason=reason, notes=(*outcome.notes, f"{reason}."))
    else:
        run.outcome = replace(outcome, status="unconfirmed", reason=reason)


STAGE = Stage(what="looking for failures that the environment caused", applies=_applies, run=_excuse_failures)
