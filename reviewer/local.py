"""Reviewing a repository on this machine: what the commands and the public functions share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.measurement.measure import measure_change
from reviewer.measurement.roles import assign_roles
from reviewer.model.results import Measurement, Review
from reviewer.progress import Progress, silent
from reviewer.settings import Settings, local_settings

if TYPE_CHECKING:
    from reviewer.baseline.shared import SharedHistory
    from reviewer.model.pull_request import PullRequest


@dataclass(frozen=True)
class LocalChange:
    change: Change
    settings: Settings
    head: str

    @classmethod
    def find(cls, repository: Repository, base: str | None, head: str) -> Self:
        change = find_change(repository, base, head)
        return cls(change, local_settings(repository, change.base), head)

    def measure(self) -> Measurement:
        return measure_change(self.change, assign_roles(self.change, self.settings.roles))

    def review(
        self,
        *,
        tests: bool,
        python: str | None,
        test_command: str | None,
        junit: Sequence[str],
        test_timeout: float | None,
        history: "SharedHistory | bool",
        baseline: Path | None = None,
        pull_request: "PullRequest | None" = None,
        progress: Progress = silent,
    ) -> Review:
        from reviewer.baseline.benchmark import local_benchmark
        from reviewer.gate.plan import TestPlan
        from reviewer.git.checkout import has_uncommitted_changes
        from reviewer.pipeline import NOT_RUN, review_change

        if not tests and (test_command or junit):
            raise ReviewerError("--no-tests contradicts --test-command and --junit. Leave one side out.")
        repository = self.change.repository
        settings = replace(
            self.settings,
            test_command=test_command or self.settings.test_command,
            test_timeout=test_timeout or self.settings.test_timeout,
        )
        plan = TestPlan(python=python, junit=tuple(junit), command_writes_junit=bool(test_command))
        uncommitted = self.head == "HEAD" and has_uncommitted_changes(repository)
        return review_change(
            self.change,
            settings,
            tests=plan if tests else NOT_RUN,
            history=history,
            benchmark=local_benchmark(repository, self.change.base, settings, baseline),
            branch=repository.branch_name(self.head),
            pull_request=pull_request,
            notes=["Uncommitted changes are not part of this review."] if uncommitted else [],
            progress=progress,
        )
