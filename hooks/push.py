"""Reviewing a push. Only a verdict can stop it."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from hooks.base import pushed_change
from hooks.branch import BranchResult
from hooks.clock import Clock, OutOfTime, until
from hooks.refs import PushedBranch, from_git, from_pre_commit
from reviewer.authorship.marks import find_authorship
from reviewer.baseline.benchmark import left_out, local_benchmark
from reviewer.cli.console import progress_display
from reviewer.errors import ReviewerError
from reviewer.gate.gate import run_gate
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve
from reviewer.git.snapshot import Snapshot
from reviewer.git.trees import EMPTY_TREE
from reviewer.measurement.read import read
from reviewer.model.results import reaches
from reviewer.pipeline import review_change
from reviewer.progress import Progress
from reviewer.prose import code, visible
from reviewer.settings import Settings, local_settings


def may_push(remote: str | None) -> bool:
    try:
        if remote is None and "PRE_COMMIT_REMOTE_NAME" in os.environ:
            _leave_pre_commit_environment()
            return _review_push(os.environ["PRE_COMMIT_REMOTE_NAME"], from_pre_commit(os.environ))
        if sys.stdin.isatty():
            raise ReviewerError("This command reads git's list of refs. By hand, run `reviewer review`.")
        return _review_push(remote or "", from_git(os.fsdecode(sys.stdin.buffer.read())))
    except Exception as error:
        _say(f"reviewer: this push is not reviewed. {_explain(error)}")
        return True


def _review_push(remote: str, branches: list[PushedBranch]) -> bool:
    if not branches:
        return True
    repository = Repository.open()
    first = Snapshot(repository, resolve(repository, branches[0].revision, "git push"))
    settings = local_settings(repository, first)
    with progress_display() as progress:
        results = _Push(repository, remote, settings, progress).review(branches)
    for result in results:
        _say("\n".join(result.lines()))
    if any(result.verdict and reaches(result.verdict, settings.fail_on or "blocked") for result in results):
        _say("reviewer: push stopped. To skip the hook once: git push --no-verify")
        return False
    return True


class _Push:
    def __init__(self, repository: Repository, remote: str, settings: Settings, progress: Progress) -> None:
        self._repository, self._remote = repository, remote
        self._settings, self._progress = settings, progress
        self._clock = Clock(settings.hook_timeout)
        self._late = f"time ran out (`hook_timeout` is {settings.hook_timeout:g} s)"

    def review(self, branches: list[PushedBranch]) -> list[BranchResult]:
        results = [BranchResult(branch.name) for branch in branches]
        # All tests come first: one branch's history must not use up another's time.
        for branch, result in zip(branches, results, strict=True):
            with self._step(result, f"Tests are unconfirmed: {self._late}."):
                self._test(branch, result)
        for result in results:
            if result.tests:
                with self._step(result, "No time was left to measure it."):
                    self._measure(result)
        return results

    @contextmanager
    def _step(self, result: BranchResult, if_late: str) -> Iterator[None]:
        try:
            yield
        except OutOfTime:
            result.remarks.append(if_late)
        except Exception as error:
            result.remarks.append(f"Not reviewed. {_explain(error)}")

    def _test(self, branch: PushedBranch, result: BranchResult) -> None:
        settings = self._settings
        with until(self._clock.end):
            change = result.change = pushed_change(self._repository, self._remote, branch)
            if settings.only_ai and not find_authorship(change, branch.name, None, settings.agents).ai:
                result.remarks.append("Skipped: `only_ai` is set, and no AI mark was found.")
                return
            if time.monotonic() >= self._clock.end_of_slow_work:
                raise OutOfTime
            plan = TestPlan(
                deep=settings.hook_deep_runs, deadline=self._clock.end_of_slow_work, reuse_passes=True
            )
            gate = run_gate(read(change, settings), plan, self._progress)
            outcome, result.findings, result.remembered = gate.outcome, gate.hits, gate.reused
            if outcome.status == "unconfirmed" and time.monotonic() >= self._clock.end_of_slow_work:
                outcome = replace(outcome, reason=self._late)
            result.tests = outcome

    def _measure(self, result: BranchResult) -> None:
        assert result.change is not None
        assert result.tests is not None
        review = partial(
            review_change,
            result.change,
            self._settings,
            tests=GateResult(result.tests, result.findings),
            branch=result.name,
            progress=self._progress,
        )
        if result.change.base_commit == EMPTY_TREE:
            result.remarks.append("It has no merge base, so all of it counts as new.")
        elif result.verdict != "blocked":
            # A benchmark goes only with history, which tells whether it fits this repository.
            with suppress(OutOfTime), until(self._clock.end_of_slow_work):
                benchmark = None
                try:
                    benchmark = local_benchmark(self._repository, result.change.base, self._settings)
                except ReviewerError as error:
                    result.remarks.append(left_out(error))
                result.review = review(benchmark=benchmark)
                return
            result.remarks.append("No time was left for history; `reviewer baseline` measures the rest.")
        with until(self._clock.end):
            result.review = review(history=False)


def _leave_pre_commit_environment() -> None:
    """pre-commit activates the environment that it made for us, which lacks the project's packages."""
    active = Path(os.environ.get("VIRTUAL_ENV", ""))
    if active.name.startswith("py_env-"):
        del os.environ["VIRTUAL_ENV"]
        folders = [folder for folder in os.get_exec_path() if Path(folder).parent != active]
        os.environ["PATH"] = os.pathsep.join(folders)


def _explain(error: Exception) -> str:
    if isinstance(error, (ReviewerError, OSError)):
        return visible(str(error))
    return f"This is a bug in reviewer, please report it: {code(repr(error))}."


def _say(text: str) -> None:
    # A closed terminal must not change the answer.
    with suppress(OSError):
        click.echo(text, err=True, color=False if os.environ.get("NO_COLOR") else None)
