"""Planting a small fault in each changed statement that tests ran, to see whether they notice."""

from collections import Counter

from reviewer.findings.filtering import grade_for
from reviewer.findings.incomplete import UNCONFIRMED
from reviewer.gate.mutation.survivors import MAX_SHOWN
from reviewer.gate.mutation.targets import Target, find_targets
from reviewer.gate.mutation.trials import Fate, Trials
from reviewer.gate.run import GateRun, Survivor
from reviewer.gate.stage import Stage, no_failures, trusted_run, whole_run, whole_suite
from reviewer.prose import count
from reviewer.runners.runner import Ability

_WHAT = "planting faults in the changed lines"


def _files_to_trace(run: GateRun) -> list[str]:
    rule = run.reading.settings.checks.get("weakly-tested")
    paths = {mutant.path for mutant in run.suite_change.mutants}
    return sorted(path for path in paths if grade_for(path, rule) != "off")


def _only_old_failures(run: GateRun) -> str | None:
    # A test that lacks a package here may be the one that notices elsewhere.
    excused = {*run.outcome.already_failing, *run.outcome.flaky}
    is_usable = run.outcome.passed and excused.issuperset(run.record.having("failed"))
    return None if is_usable else UNCONFIRMED


def _try_mutants(run: GateRun) -> None:
    paths = _files_to_trace(run)
    for path in paths:
        if path in run.record.untraced:
            run.not_done(_WHAT, run.record.untraced[path], [path])
    targets = [target for target in find_targets(run) if target.mutant.path in paths]
    if not targets:
        return
    run.progress(_WHAT.capitalize())
    trials = Trials(run)
    fates: Counter[Fate] = Counter()
    settled: set[tuple[str, str]] = set()
    for target in trials.screen(targets):
        function = (target.mutant.path, target.definition.name)
        if function in settled or len(settled) == MAX_SHOWN:
            continue
        fate = trials.decide(target)
        fates[fate] += 1
        if fate is Fate.SURVIVED:
            settled.add(function)
            run.survivors[target.mutant] = _survivor(target, trials, run)
    _report(fates, len(targets), run)


def _survivor(target: Target, trials: Trials, run: GateRun) -> Survivor:
    passing = trials.steady(list(run.record.collected) if target.is_shared else target.tests)
    return Survivor(target.mutant, target.definition.name, len(passing), target.is_shared)


def _report(fates: Counter[Fate], total: int, run: GateRun) -> None:
    faults = count(total, "fault")
    if fates[Fate.OUT_OF_TIME]:
        limit = run.reading.settings.mutation_timeout
        setting = "mutation_timeout" if run.time_left(limit) == limit else "hook_timeout"
        run.not_done(_WHAT, f"no time was left for {fates[Fate.OUT_OF_TIME]:,} of {faults}; see `{setting}`")
    if fates[Fate.UNDECIDED]:
        run.not_done(_WHAT, f"for {fates[Fate.UNDECIDED]:,} of {faults}, the tests gave no steady result")
    if fates.keys() <= {Fate.KILLED}:
        planted = "the fault that was" if total == 1 else f"all {faults} that were"
        run.notes.append(f"The tests notice {planted} planted in the change.")


STAGE = Stage(
    what=_WHAT,
    applies=lambda run: bool(_files_to_trace(run)),
    run=_try_mutants,
    setting="mutation",
    needs=Ability.TRACE_LINES,
    preconditions=(whole_suite, no_failures, trusted_run, whole_run, _only_old_failures),
    files_to_trace=_files_to_trace,
)
