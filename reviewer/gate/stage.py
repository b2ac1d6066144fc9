"""What a stage of the gate is, and what keeps one from running."""

from collections.abc import Callable
from typing import NamedTuple

from reviewer.findings.incomplete import (
    NOT_ALL_RAN,
    SUITE_TOO_SLOW,
    TAMPERED,
    TESTS_FAIL,
    runner_cannot,
    setting_is_off,
)
from reviewer.gate.run import GateRun
from reviewer.runners.runner import Ability

# It returns why a stage cannot run, or None if it can.
Precondition = Callable[[GateRun], str | None]


class Stage(NamedTuple):
    """One step after a suite's first run. If it applies and is skipped, the review says why."""

    # It follows "Not done:".
    what: str
    applies: Callable[[GateRun], bool]
    run: Callable[[GateRun], None]
    # The setting that enables it. A stage without one makes no run, and is always on.
    setting: str | None = None
    # Whether it is one of the extra runs, which the hook leaves out by default.
    is_deep: bool = True
    needs: Ability | None = None
    preconditions: tuple[Precondition, ...] = ()
    # The files whose lines the first run must trace for it.
    files_to_trace: Callable[[GateRun], list[str]] | None = None


def reason_to_skip(stage: Stage, run: GateRun) -> str | None:
    reason = reason_it_is_off(stage, run)
    if reason:
        return reason
    for precondition in stage.preconditions:
        reason = precondition(run)
        if reason:
            return reason
    return None


def reason_it_is_off(stage: Stage, run: GateRun) -> str | None:
    """Return the reason to skip a stage that is known before any test runs."""
    if stage.setting and not getattr(run.reading.settings, stage.setting):
        return setting_is_off(stage.setting)
    if stage.needs and stage.needs not in run.runner.abilities:
        return runner_cannot(stage.needs.value, run.runner.name)
    if stage.setting and stage.is_deep and not run.plan.deep:
        return setting_is_off("hook_deep_runs")
    return None


def no_failures(run: GateRun) -> str | None:
    return TESTS_FAIL if run.outcome.status == "failed" else None


def whole_run(run: GateRun) -> str | None:
    return NOT_ALL_RAN if run.record.gap or run.record.left_early else None


def whole_suite(run: GateRun) -> str | None:
    return None if run.scope is None else SUITE_TOO_SLOW


def trusted_run(run: GateRun) -> str | None:
    return TAMPERED if run.is_tampered else None
