"""Reviewing a push. Only a verdict can stop it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import click
from msgspec import structs

from hooks.base import pushed_change
from hooks.branch import BranchResult
from hooks.clock import Clock, OutOfTime, until
from hooks.faults import explain
from hooks.refs import PushedBranch, from_git, from_pre_commit
from reviewer import pipeline
from reviewer.authorship.marks import find_authorship
from reviewer.baseline.benchmark_file import find_benchmark
from reviewer.cli.console import progress_display
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.change import Change
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve
from reviewer.git.snapshot import Snapshot
from reviewer.git.trees import EMPTY_TREE
from reviewer.model.check_names import SETTINGS_LOOSENED
from reviewer.model.results import Incomplete
from reviewer.pipeline import Tested
from reviewer.progress import Progress
from reviewer.request import Request, history_of, untested_if_prose
from reviewer.reuse import EarlierReviews, finished
from reviewer.settings import Origin, Settings, local_origin, read_settings

_GRACE_SECONDS = 5
_NO_HISTORY = Incomplete(
    what="comparing with history", why="no time was left; `reviewer baseline` measures the rest"
)


def may_push(remote: str | None) -> bool:
    try:
        if remote is None and "PRE_COMMIT_REMOTE_NAME" in os.environ:
            _leave_pre_commit_environment()
            return _review_push(os.environ["PRE_COMMIT_REMOTE_NAME"], from_pre_commit(os.environ))
        if sys.stdin.isatty():
            raise ReviewerError("This command reads git's list of refs. By hand, run `reviewer review`.")
        return _review_push(remote or "", from_git(os.fsdecode(sys.stdin.buffer.read())))
    except Exception as error:
        _say(f"reviewer: this push is not reviewed. {explain(error)}")
        return True


def _review_push(remote: str, branches: list[PushedBranch]) -> bool:
    if not branches:
        return True
    repository = Repository.open()
    origin = local_origin(Snapshot(repository, resolve(repository, branches[0].revision, "git push")))
    settings = read_settings(origin)
    with progress_display() as progress:
        results = _Push(repository, remote, origin, settings, progress).review(branches)
    for result in results:
        _say("\n".join(result.lines()))
    if any(result.verdict and settings.fails_on(result.verdict) for result in results):
        _say("reviewer: push stopped. To skip the hook once: git push --no-verify")
        return False
    return True


class _Push:
    def __init__(
        self, repository: Repository, remote: str, origin: Origin, settings: Settings, progress: Progress
    ) -> None:
        self._repository = repository
        self._remote = remote
        self._settings = settings
        self._progress = progress
        self._clock = Clock(settings.hook_timeout)
        self._benchmark = find_benchmark(origin, settings)
        self._late = f"time ran out (`hook_timeout` is {settings.hook_timeout:g} s)"

    def review(self, branches: list[PushedBranch]) -> list[BranchResult]:
        results = [BranchResult(branch.name) for branch in branches]
        # All tests come first: one branch's history must not use up another's time.
        for branch, result in zip(branches, results, strict=True):
            with self._step(result, f"Tests are unconfirmed: {self._late}."):
                self._test(branch, result)
        for result in results:
            if result.tested:
                with self._step(result, "No time was left to check it."):
                    self._finish(result, result.tested)
        if self._clock.is_too_late_for_slow_work:
            with suppress(OutOfTime, ReviewerError), until(Clock(_GRACE_SECONDS).end):
                for branch, result in zip(branches, results, strict=True):
                    if result.review is None:
                        result.remarks += self._loosened_settings(branch)
        return results

    def _loosened_settings(self, branch: PushedBranch) -> list[str]:
        """A change must not hide what it does to the settings by cutting `hook_timeout`."""
        change = pushed_change(self._repository, self._remote, branch)
        if read_settings(change.head).hook_timeout >= read_settings(change.base).hook_timeout:
            return []
        findings = pipeline.review(Request(change, self._settings)).findings
        return [f"{found.title}: {found.message}" for found in findings if found.title == SETTINGS_LOOSENED]

    @contextmanager
    def _step(self, result: BranchResult, if_late: str) -> Iterator[None]:
        try:
            yield
        except OutOfTime:
            result.remarks.append(if_late)
        except Exception as error:
            result.remarks.append(f"Not reviewed. {explain(error)}")

    def _test(self, branch: PushedBranch, result: BranchResult) -> None:
        settings = self._settings
        with until(self._clock.end):
            change = pushed_change(self._repository, self._remote, branch)
            if _is_passed_over(change, branch.name, settings):
                result.remarks.append("Skipped: `only_ai` is set, and no AI mark was found.")
                return
            if self._clock.is_too_late_for_slow_work:
                raise OutOfTime
            if change.base_commit == EMPTY_TREE:
                result.remarks.append("It has no merge base, so all of it counts as new.")
            last_pushed = self._repository.find_commit(branch.previous) if branch.previous else None
            request = untested_if_prose(self._request(change, branch.name), last_pushed)
            result.earlier = EarlierReviews(self._with_sizes(request))
            kept = result.earlier.recall()
            if kept:
                result.review = kept.review
                return
            tested = pipeline.read_and_test(request)
        outcome = tested.gate.outcome
        if outcome.status == "unconfirmed" and self._clock.is_too_late_for_slow_work:
            outcome = structs.replace(outcome, reason=self._late)
        result.tested = tested._replace(gate=replace(tested.gate, outcome=outcome))

    def _finish(self, result: BranchResult, tested: Tested) -> None:
        change = tested.reading.change
        request = self._request(change, result.name)
        if change.base_commit != EMPTY_TREE and result.verdict != "blocked":
            with_sizes = self._with_sizes(request)
            with suppress(OutOfTime), until(self._clock.end_of_slow_work):
                result.review = pipeline.finish_review(with_sizes, tested)
            if result.review:
                if result.earlier:
                    result.earlier.remember(finished(with_sizes, result.review, tested.gate))
                return
            request = replace(request, incomplete=[_NO_HISTORY])
        with until(self._clock.end):
            result.review = pipeline.finish_review(request, tested)

    def _with_sizes(self, request: Request) -> Request:
        """A benchmark goes only with history, which tells whether it fits this repository."""
        history = history_of(request.change, self._settings)
        return replace(request, history=history, benchmark=self._benchmark)

    def _request(self, change: Change, branch: str) -> Request:
        deep = self._settings.hook_deep_runs
        plan = TestPlan(deep=deep, deadline=self._clock.end_of_slow_work, reuse_passes=True)
        return Request(change, self._settings, plan, branch=branch, progress=self._progress)


def _is_passed_over(change: Change, branch: str, settings: Settings) -> bool:
    if not settings.only_ai or find_authorship(change, branch, None, settings.agents).ai:
        return False
    # A change that sets `only_ai` itself must not escape its review by that.
    return bool(read_settings(change.base).only_ai) or not read_settings(change.head).only_ai


def _leave_pre_commit_environment() -> None:
    """pre-commit activates the environment that it made for us, which lacks the project's packages."""
    active = Path(os.environ.get("VIRTUAL_ENV", ""))
    if active.name.startswith("py_env-"):
        del os.environ["VIRTUAL_ENV"]
        folders = [folder for folder in os.get_exec_path() if Path(folder).parent != active]
        os.environ["PATH"] = os.pathsep.join(folders)


def _say(text: str) -> None:
    # A closed terminal must not change the answer.
    with suppress(OSError):
        click.echo(text, err=True, color=False if os.environ.get("NO_COLOR") else None)
