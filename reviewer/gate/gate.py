"""Learning whether the tests pass at the commit under review."""

import math
import os
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from reviewer.errors import ReviewerError
from reviewer.gate.command_runner import run_command
from reviewer.gate.examination import examine_command, undone_without_pytest
from reviewer.gate.javascript.gate import gate_suite
from reviewer.gate.javascript.packages import is_installed, lend_packages
from reviewer.gate.javascript.suites import Suite, suites_around
from reviewer.gate.judge import judge
from reviewer.gate.junit import find_reports, read_reports
from reviewer.gate.passed_trees import PassedTrees
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.gate.python_gate import gate_pytest
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.workspace import interpreter_for, working_copies, workspace
from reviewer.git.change import Change
from reviewer.languages.table import language_of
from reviewer.measurement.roles import path_role
from reviewer.model.results import TestOutcome
from reviewer.progress import Progress
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading
from reviewer.runners.environment import for_tests
from reviewer.settings import Settings

_GRAVEST_FIRST = ("failed", "unconfirmed", "passed")


def run_gate(reading: Reading, plan: TestPlan, progress: Progress) -> GateResult:
    change, settings = reading.change, reading.settings
    passed_trees = PassedTrees(change.repository, settings)
    tree = str(change.head.tree.id)
    if plan.reuse_passes and (outcome := passed_trees.recall(tree)):
        return GateResult(outcome, reused=True)
    if plan.deadline < math.inf:
        seconds_left = max(0.1, round(plan.deadline - time.monotonic(), 1))
        settings = replace(settings, test_timeout=min(settings.test_timeout, seconds_left))
    result = _run(change, plan, settings, progress)
    # What the extra runs found depends on the base too.
    if plan.reuse_passes and not result.hits:
        passed_trees.remember(tree, result.outcome)
    return result


def has_runner(reading: Reading, python: str | None) -> bool:
    """Whether a test runner for this change is installed."""
    change = reading.change
    copy = change.repository.work_tree
    for suite in javascript_suites(change):
        if copy and is_installed(suite.runner, copy / suite.folder, copy):
            return True
    found = interpreter_for(change, python, for_tests(os.environ))
    return found is not None and found.has_pytest


def _run(change: Change, plan: TestPlan, settings: Settings, progress: Progress) -> GateResult:
    if plan.junit and not plan.command_writes_junit:
        outcome = _from_reports(plan.junit)
        undone = undone_without_pytest(outcome, SuiteChange(change, settings))
        return GateResult(replace(outcome, notes=(*outcome.notes, *undone)))
    environ = for_tests(os.environ)
    if settings.test_command:
        progress("Running the test command")
        interpreter = interpreter_for(change, plan.python, environ)
        with workspace(change.repository, change.head_commit, interpreter, environ) as place:
            lend_packages(working_copies(change.repository), place.checkout)
            outcome = run_command(place, settings.test_command, plan.junit, settings.test_timeout)
            leaked = place.leaked_modules()
        source = f"the command {code(settings.test_command)}"
        outcome = replace(outcome, source=source, notes=(*outcome.notes, *place.notes))
        return GateResult(*examine_command(outcome, leaked, SuiteChange(change, settings)))
    suites = javascript_suites(change)
    outcomes = [gate_suite(suite, change, plan, settings, environ, progress) for suite in suites]
    if suites and not _needs_pytest(change):
        return GateResult(_together(outcomes))
    result = gate_pytest(change, plan, settings, environ, progress)
    return GateResult(_together([result.outcome, *outcomes]), result.hits, result.unrun_lines)


def javascript_suites(change: Change) -> list[Suite]:
    """Those around the changed files. A change to Python leaves them alone, if it has tests of its own."""
    if _families(change) == {"python"} and not any(f.path.endswith("package.json") for f in change.files):
        return [] if _has_python_tests(change) else suites_around(change.head, ["package.json"])
    return suites_around(change.head, [file.path for file in change.files] or ["package.json"])


def _needs_pytest(change: Change) -> bool:
    return _families(change) != {"typescript"} and _has_python_tests(change)


def _families(change: Change) -> set[str]:
    return {language.family for file in change.files if (language := language_of(file.path))}


def _has_python_tests(change: Change) -> bool:
    return any(path.endswith(".py") and path_role(path) == "test" for path, _ in change.head.blobs())


def _together(outcomes: Sequence[TestOutcome]) -> TestOutcome:
    if len(outcomes) == 1:
        return outcomes[0]
    gravest = min(outcomes, key=lambda outcome: _GRAVEST_FIRST.index(outcome.status))
    lists = ("failed", "already_failing", "flaky", "failures", "notes")
    return replace(
        gravest,
        reason=gravest.reason and f"{gravest.reason} ({gravest.source or 'pytest'})",
        passed=sum(outcome.passed for outcome in outcomes),
        skipped=sum(outcome.skipped for outcome in outcomes),
        seconds=round(sum(outcome.seconds or 0 for outcome in outcomes), 1),
        source=listing([outcome.source for outcome in outcomes if outcome.source], 10),
        python=outcomes[0].python,
        **{name: tuple(dict.fromkeys(chain(*(getattr(one, name) for one in outcomes)))) for name in lists},
    )


def _from_reports(patterns: tuple[str, ...]) -> TestOutcome:
    paths: list[Path] = []
    for pattern in patterns:
        found = find_reports(pattern, Path())
        if not found:
            raise ReviewerError(
                f"There is no JUnit report at {code(pattern)}. Run the tests first, or mend the path."
            )
        paths += found
    paths = list(dict.fromkeys(paths))
    return replace(judge(read_reports(paths)), source=count(len(paths), "JUnit report"))
