"""What the command, the hook, the Action, the App and triage hand to the pipeline."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.baseline.benchmark_file import BenchmarkFile, find_benchmark
from reviewer.baseline.shared import SharedHistory
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.change import Change
from reviewer.git.checkout import has_uncommitted_changes
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.git.trees import EMPTY_TREE
from reviewer.measurement.changes import requested_change
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Incomplete, TestOutcome
from reviewer.progress import Progress, silent
from reviewer.prose import code
from reviewer.settings import Settings, local_origin, read_settings


@dataclass(frozen=True)
class Request:
    change: Change
    settings: Settings
    # How to run the tests, or which reports to read. With none, none of the change's code runs.
    plan: TestPlan | None = None
    # Results from elsewhere, such as GitHub's checks. They stand in for a plan that is absent or cannot run.
    reported_tests: Callable[[], TestOutcome] | None = None
    # Coverage reports that a job wrote, and the commit that it tested if that is not the head.
    coverage: Sequence[str] = ()
    tested_commit: str | None = None
    history: SharedHistory | None = None
    benchmark: BenchmarkFile | None = None
    branch: str | None = None
    pull_request: PullRequest | None = None
    notes: Sequence[str] = ()
    # What the caller had to leave out.
    incomplete: Sequence[Incomplete] = ()
    # The members of findings that the reader has been told of before.
    known_members: Collection[str] = ()
    progress: Progress = silent


def history_of(change: Change, settings: Settings) -> SharedHistory:
    return SharedHistory(change.repository, change.base_commit, settings)


def untested_if_prose(request: Request, last_pushed: str | None = None) -> Request:
    """Leave the tests out, and say why, if only prose differs from the base or from `last_pushed`."""
    from reviewer.gate.prose_alone import is_prose_alone

    change = request.change
    if is_prose_alone(change, change.base, request.settings):
        reason = "only prose changed"
    elif last_pushed and is_prose_alone(change, Snapshot(change.repository, last_pushed), request.settings):
        reason = f"only prose changed since the push of {code(last_pushed[:7])}"
    else:
        return request
    return replace(request, plan=None, reported_tests=lambda: TestOutcome(status="not-run", reason=reason))


def local_request(
    repository: Repository,
    base: str | None,
    head: str,
    *,
    tests: bool,
    python: str | None,
    test_command: str | None,
    junit: Sequence[str],
    test_timeout: float | None,
    history: bool,
    baseline: Path | None,
    deep: bool,
    coverage: Sequence[str],
    uncommitted: bool,
    staged: bool,
) -> Request:
    """Build a request from the arguments that `reviewer review` and `reviewer.review` share."""
    if not tests and (test_command or junit or deep):
        raise ReviewerError("--no-tests contradicts --test-command, --junit and --deep. Leave one side out.")
    change = requested_change(repository, base, head, uncommitted, staged)
    origin = local_origin(change.base)
    settings = read_settings(origin).with_flags(test_command, test_timeout)

    notes = []
    if head == "HEAD" and not change.uncommitted and has_uncommitted_changes(repository):
        notes.append("Uncommitted changes are not part of this review. --uncommitted adds them.")
    plan = TestPlan(
        python=python, junit=tuple(junit), command_writes_junit=bool(test_command), runs_beside=deep
    )
    # A report or a command was asked for by name, and a job may rely on its result.
    wants_tests = tests and bool(change.files or junit or test_command)
    return Request(
        change,
        settings,
        plan=plan if wants_tests else None,
        coverage=coverage,
        history=history_of(change, settings) if history and change.base_commit != EMPTY_TREE else None,
        benchmark=find_benchmark(origin, settings, baseline, required=True),
        branch=repository.branch_name(head),
        notes=notes,
    )
