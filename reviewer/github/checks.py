"""Test results from a commit's check runs and statuses."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from github import GithubException
from github.CheckRun import CheckRun
from github.CommitStatus import CommitStatus
from github.PaginatedList import PaginatedList

from reviewer.github.client import GitHubRepository
from reviewer.github.retry import is_rate_limit
from reviewer.model.results import TestOutcome
from reviewer.runners.ci_checks import Check, State, counts_as_tests, judge_checks

# Most projects have no tests in statuses, and a token has only so many requests an hour.
_STATUS_TRIALS = 50
_ACTIONS_APP = "github-actions"
_STATES: dict[str | None, State] = {
    None: "running",
    "pending": "running",
    "action_required": "running",
    "success": "passed",
    "neutral": "skipped",
    "skipped": "skipped",
    "cancelled": "cancelled",
    "stale": "cancelled",
}
_UNREADABLE = "the token may not read GitHub's checks; give it `checks: read` and `statuses: read`"
_NO_SUCH_PERMISSION = (
    "a fine-grained token cannot read GitHub's checks; use a classic one with the `repo` scope"
)


class CheckReader:
    """Asks for a commit's check runs, its statuses, and the names of workflows that it has not met."""

    def __init__(self, github: GitHubRepository, patterns: Sequence[str] | None) -> None:
        self._github = github
        self._patterns = patterns
        self._workflow_of_suite: dict[int, str] = {}
        self._may_read_workflows = True
        self._workflows_with_jobs: dict[frozenset[str], set[str]] = defaultdict(set)
        self._statuses_hold_tests = False
        self._commits_read = 0

    @property
    def notes(self) -> tuple[str, ...]:
        if self._statuses_hold_tests or self._commits_read <= _STATUS_TRIALS:
            return ()
        return (
            f"No commit status counted as tests on {_STATUS_TRIALS} commits, so the rest were not asked for.",
        )

    def outcome(self, commit: str, *, own_runs: Collection[int] = ()) -> TestOutcome:
        """`own_runs` are the ids of check runs that are waiting for this very answer."""

        def read() -> TestOutcome:
            try:
                checks = [*self._check_runs(commit, own_runs), *self._statuses(commit)]
            except GithubException as error:
                if not _is_refusal(error):
                    raise
                reason = _NO_SUCH_PERMISSION if self._github.has_fine_grained_token else _UNREADABLE
                return TestOutcome(status="unconfirmed", reason=reason)
            return judge_checks(checks, self._patterns)

        self._commits_read += 1
        return self._github.retrying(read)

    def _check_runs(self, commit: str, own_runs: Collection[int]) -> list[Check]:
        found = self._github.remote.get_commit(commit).get_check_runs()
        runs = sorted((run for run in found if run.id not in own_runs), key=lambda run: run.id)
        if self._may_read_workflows and any(map(self._needs_workflow, runs)):
            self._name_workflows(commit, runs)
        # A workflow that ran twice on one commit leaves both runs behind, and the later one counts.
        return list({self._identity(run): self._check(run) for run in runs}.values())

    def _identity(self, run: CheckRun) -> tuple[str, str | int]:
        return run.name, self._workflow_of_suite.get(run.check_suite.id, run.check_suite.id)

    def _check(self, run: CheckRun) -> Check:
        workflow = self._workflow_of_suite.get(run.check_suite.id)
        return Check(run.name, _STATES.get(run.conclusion, "failed"), workflow)

    def _needs_workflow(self, run: CheckRun) -> bool:
        if run.check_suite.id in self._workflow_of_suite or (run.app and run.app.slug != _ACTIONS_APP):
            return False
        check = self._check(run)
        return check.state != "passed" or not counts_as_tests(check, self._patterns)

    def _name_workflows(self, commit: str, runs: Sequence[CheckRun]) -> None:
        """A suite with the jobs of one workflow that we have met is that workflow, and costs no request."""
        jobs: dict[int, frozenset[str]] = defaultdict(frozenset)
        for run in runs:
            jobs[run.check_suite.id] |= {run.name}
        for suite, names in jobs.items():
            known = self._workflows_with_jobs[names]
            if len(known) == 1 and list(jobs.values()).count(names) == 1:
                (self._workflow_of_suite[suite],) = known
        if any(map(self._needs_workflow, runs)):
            self._learn_workflows(commit)
            for suite in jobs.keys() & self._workflow_of_suite.keys():
                self._workflows_with_jobs[jobs[suite]].add(self._workflow_of_suite[suite])

    def _learn_workflows(self, commit: str) -> None:
        try:
            for run in self._github.remote.get_workflow_runs(head_sha=commit):
                self._workflow_of_suite[run.check_suite_id] = run.name
        except GithubException as error:
            if not _is_refusal(error):
                raise
            self._may_read_workflows = False

    def _statuses(self, commit: str) -> list[Check]:
        if self.notes:
            return []
        newest: dict[str, Check] = {}
        remote = self._github.remote
        # PyGithub's own method takes a route that GitHub no longer describes.
        for status in PaginatedList(
            CommitStatus, remote.requester, f"{remote.url}/commits/{commit}/statuses", None
        ):
            newest.setdefault(status.context, Check(status.context, _STATES.get(status.state, "failed")))
        self._statuses_hold_tests |= any(counts_as_tests(check, self._patterns) for check in newest.values())
        return list(newest.values())


def _is_refusal(error: GithubException) -> bool:
    return error.status in (403, 404) and not is_rate_limit(error)
