"""Running every suite of one commit as a review would, and finding the settings that it needs."""

import json
import os
import tomllib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from reviewer.gate.causes import steady_cause
from reviewer.gate.gate import first_run, run_stage
from reviewer.gate.plan import TestPlan
from reviewer.gate.run import GateRun
from reviewer.gate.stage import reason_it_is_off
from reviewer.gate.stages import environment, missing_files
from reviewer.gate.stages.table import STAGES
from reviewer.git.repository import Repository
from reviewer.git.trees import EMPTY_TREE
from reviewer.measurement.changes import read_change
from reviewer.measurement.read import read_roles
from reviewer.model.results import Incomplete, TestOutcome
from reviewer.progress import Progress
from reviewer.prose import code, listing, spans
from reviewer.runners.builds import evident_build, find_stale_note
from reviewer.runners.environment import for_tests
from reviewer.runners.python.interpreter import interpreter_for
from reviewer.runners.runner import RunnerOptions, Selection, Suite
from reviewer.runners.table import find_suites
from reviewer.settings import Settings

_SETTINGS_TO_TRY = ("copy", "setup_command")
# A project may need a build, and only then show that it needs an ignored file.
_MAX_TRIALS = 2
_OUTPUT_LINES = 12


@dataclass
class SuiteReport:
    name: str
    outcome: TestOutcome
    # The commonest errors, each with the number of tests that have it and one of their names.
    errors: list[tuple[str, int, str]]
    # How the output ended, where no test says what went wrong.
    output: list[str]
    ran_out_of_time: bool
    # What a review would say if a change made a borrowed build stale.
    stale_build: str | None
    missing_stages: list[Incomplete]


@dataclass
class Diagnosis:
    commit: str
    suites: list[SuiteReport]
    # Code whose tests no suite runs.
    not_run: list[Incomplete]
    evident_build: str | None
    # Lines of TOML with which the tests were seen to pass.
    proven_settings: list[str] = field(default_factory=list)
    # Lines that were tried and did not mend everything.
    failed_settings: list[str] = field(default_factory=list)

    @property
    def passes(self) -> bool:
        return bool(self.suites) and all(suite.outcome.status == "passed" for suite in self.suites)

    @property
    def needs_nothing(self) -> bool:
        return self.passes and not any(suite.stale_build for suite in self.suites)


def diagnose(
    repository: Repository, commit: str, settings: Settings, python: str | None, progress: Progress
) -> Diagnosis:
    diagnosis = _examine(repository, commit, settings, python, progress)
    latest = diagnosis
    tried: dict[str, object] = {}
    for _ in range(_MAX_TRIALS):
        suggested = {} if latest.needs_nothing else _suggestions(latest, settings)
        if suggested.items() <= tried.items():
            break
        tried.update(suggested)
        progress(f"Trying {' and '.join(tried)}")
        settings = msgspec.convert(msgspec.to_builtins(settings) | tried, Settings)
        latest = _examine(repository, commit, settings, python, progress)

    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in tried.items()]
    if latest.needs_nothing:
        diagnosis.proven_settings = lines
    else:
        diagnosis.failed_settings = lines
        _note_new_errors(diagnosis, latest, tried)
    return diagnosis


def _note_new_errors(diagnosis: Diagnosis, trial: Diagnosis, tried: Iterable[str]) -> None:
    """Say what went wrong only with the tried settings. That error is what the user must mend next."""
    errors = {suite.name: _main_error(suite) for suite in trial.suites}
    names = listing([code(name) for name in tried])
    for suite in diagnosis.suites:
        error = errors.get(suite.name)
        if error and error != _main_error(suite):
            notes = (*suite.outcome.notes, f"In a second run, with {names}: {error}.")
            suite.outcome = msgspec.structs.replace(suite.outcome, notes=notes)


def _main_error(suite: SuiteReport) -> str | None:
    if not suite.errors:
        return suite.outcome.reason
    cause, _, _ = suite.errors[0]
    return code(cause or "no message")


def _examine(
    repository: Repository, commit: str, settings: Settings, python: str | None, progress: Progress
) -> Diagnosis:
    # A change that adds every file calls for every suite.
    reading = read_roles(read_change(repository, EMPTY_TREE, commit), settings)
    interpreter = interpreter_for(reading.change, ".", python, for_tests(os.environ))
    diagnosis = Diagnosis(commit, [], [], evident_build(reading, interpreter))
    for suite in find_suites(reading, RunnerOptions(python)):
        if isinstance(suite, Suite):
            diagnosis.suites.append(_examine_suite(GateRun(reading, suite, TestPlan(python), progress)))
        else:
            diagnosis.not_run.append(suite)
    return diagnosis


def _examine_suite(run: GateRun) -> SuiteReport:
    first_run(run, Selection())
    record = run.record
    for stage in (environment.STAGE, missing_files.STAGE):
        run_stage(stage, run)

    output = []
    is_unexplained = record.exit_code_only or not record.results
    if run.outcome.status != "passed" and is_unexplained and record.ended:
        output = record.ended.output_tail.strip().splitlines()[-_OUTPUT_LINES:]
    missing_stages = []
    for stage in STAGES:
        if reason := reason_it_is_off(stage, run):
            missing_stages.append(Incomplete(what=stage.what, why=reason))
    stale_build = find_stale_note(record.notes)
    notes = [note for note in (*run.outcome.notes, *run.notes, *record.notes) if note != stale_build]
    return SuiteReport(
        name=run.runner.source or run.runner.name,
        outcome=msgspec.structs.replace(run.outcome, python=run.runner.python, notes=tuple(notes)),
        errors=[] if record.exit_code_only else _common_errors(run),
        output=output,
        ran_out_of_time=record.stopped is not None,
        stale_build=stale_build,
        missing_stages=missing_stages,
    )


def _common_errors(run: GateRun) -> list[tuple[str, int, str]]:
    results = run.record.results
    first_with_cause: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for test in run.record.having("failed"):
        cause = steady_cause(results[test])
        first_with_cause.setdefault(cause, test)
        counts[cause] += 1
    errors = []
    for cause, times in counts.most_common():
        test = first_with_cause[cause]
        errors.append((results[test].cause, times, test))
    return errors


def _suggestions(diagnosis: Diagnosis, settings: Settings) -> dict[str, object]:
    """Collect the settings that a review would advise, or else the project's evident build."""
    suggested: dict[str, object] = {}
    for suite in diagnosis.suites:
        advice = " ".join([suite.outcome.reason or "", *suite.outcome.notes, suite.stale_build or ""])
        for text, is_code in spans(advice):
            if is_code and text.partition(" = ")[0] in _SETTINGS_TO_TRY and "<" not in text:
                # A very long line is cut short in a message.
                with suppress(tomllib.TOMLDecodeError):
                    suggested.update(tomllib.loads(text))
    if not suggested and diagnosis.evident_build and not settings.setup_command:
        suggested["setup_command"] = diagnosis.evident_build
    return suggested
