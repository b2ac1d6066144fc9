"""The gate for one vitest or jest suite."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from reviewer.gate.blame import RERUN, blame_failures, excuse
from reviewer.gate.extra_runs import ExtraRuns, Undone
from reviewer.gate.javascript.packages import lend_packages
from reviewer.gate.javascript.runner import run_suite
from reviewer.gate.javascript.suites import Suite, read_manifest
from reviewer.gate.judge import judge
from reviewer.gate.plan import TestPlan
from reviewer.gate.pytest_runner import EVERYTHING
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.workspace import Workspace, working_copies, workspace
from reviewer.git.change import Change
from reviewer.model.results import TestOutcome
from reviewer.progress import Progress
from reviewer.prose import code
from reviewer.settings import Settings

_MISSING = re.compile(
    r"""(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) """
    r"""['"]?((?:@[\w.-]+/)?\w[\w.-]*)"""
)


def gate_suite(
    suite: Suite,
    change: Change,
    plan: TestPlan,
    settings: Settings,
    environ: Mapping[str, str],
    progress: Progress,
) -> TestOutcome:
    @contextmanager
    def lay_out(commit: str) -> Iterator[Workspace]:
        with workspace(change.repository, commit, None, environ) as place:
            lend_packages(working_copies(change.repository), place.checkout)
            yield place

    progress(f"Running {suite.runner}")
    run = partial(run_suite, suite)
    with lay_out(change.head_commit) as place:
        record = run(place, settings.test_timeout, EVERYTHING)
    outcome = excuse(judge(record), record, partial(_remedy, suite, change))
    runs = ExtraRuns(lay_out, run, settings.extra_run_timeout, plan.deadline, progress, Undone())
    if outcome.failed and plan.deep and settings.rerun_failures:
        outcome = blame_failures(outcome, record, SuiteChange(change, settings), runs)
    elif outcome.failed:
        runs.undone.add(RERUN, "`rerun_failures` is off" if plan.deep else "`hook_deep_runs` is off")
    source = suite.runner + ("" if suite.folder == "." else f" in {code(suite.folder)}")
    return replace(outcome, source=source, notes=(*outcome.notes, *place.notes, *runs.undone.notes()))


def _remedy(suite: Suite, change: Change, cause: str) -> str | None:
    """For a package that the commit declares, and the user has not installed."""
    missing = _MISSING.search(cause)
    if missing is None:
        return None
    folders = [PurePosixPath(suite.folder), *PurePosixPath(suite.folder).parents]
    manifests = [read_manifest(change.head, folder.as_posix()) for folder in folders]
    installed = (
        copy / folder / "node_modules" for copy in working_copies(change.repository) for folder in folders
    )
    if any(manifest and missing[1] in manifest.declared for manifest in manifests) and not any(
        (packages / missing[1]).exists() for packages in installed
    ):
        return f"{code(missing[1])} is declared but not installed; install the project's packages"
    return None
