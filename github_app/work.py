"""Doing one job, and deciding what follows from it."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from github_app.access import Access
from github_app.config import Config
from github_app.job import Job
from github_app.mirrors import Mirrors
from github_app.monitoring import log
from github_app.reviewing import Reviewer, Target
from reviewer.errors import ReviewerError
from reviewer.git.command import GitFailed
from reviewer.github.app import NotInstalled
from reviewer.github.check_run import subjects_checked
from reviewer.github.client import GitHubRepository
from reviewer.github.connection import CredentialsRejected, RateLimited, Unavailable

# About a day in all.
_WAITS_AFTER_FAILURES = (1, 3, 10, 30, 120, 600, 1800, 3600, 7200, 14_400, 28_800, 28_800)
_MAX_ROUNDS = 100
# Most refusals last, but a new token can be refused for a few seconds.
_MAX_REFUSALS = 4
# Just after a push, GitHub's API may still show the head from before it.
_WAIT_FOR_PUSH, _ROUNDS_FOR_PUSH = 2, 3


class Done(Struct, frozen=True):
    """`then` are jobs to start after `delay`. `head` is the pull request's, as the job found it."""

    result: str
    then: tuple[Job, ...] = ()
    delay: float = 0
    head: str = ""

    def covers(self, waiting: Job) -> bool:
        """Whether a job of the same subject, which waited from the start, has nothing left to do."""
        if waiting.replaced:
            return waiting.replaced != self.head and self.result != "unchanged"
        return not waiting.urge


class Work:
    def __init__(self, config: Config, scratch: Path) -> None:
        self.access = Access(config)
        self.mirrors = Mirrors(config.data / "mirrors", config.mirror_bytes)
        self._app_id = config.app_id
        self._reviewer = Reviewer(config, self.access, self.mirrors, scratch)

    def do(self, job: Job) -> Done:
        try:
            return self._attempt(job)
        except NotInstalled:
            return Done("not-installed")
        except RateLimited as limit:
            log.warning("%s", limit)
            self.access.pause(job.installation, limit.seconds)
            return _later(job, limit.seconds)
        except Exception as error:
            log.warning("%s", error, exc_info=not isinstance(error, ReviewerError))
            self.access.forget_token(job)
            job = replace(job, refusals=job.refusals + _is_refusal(error))
            if job.failures == len(_WAITS_AFTER_FAILURES) or job.refusals == _MAX_REFUSALS:
                return Done("given-up")
            return _later(replace(job, failures=job.failures + 1), _WAITS_AFTER_FAILURES[job.failures])

    def _attempt(self, job: Job) -> Done:
        if job.kind == "remove":
            return (
                Done("removed")
                if self.mirrors.remove(job.installation, job.repository_id)
                else _later(job, 30)
            )
        with self.access.repository(job) as github:
            match job.kind:
                case "pull":
                    return self._review_pull(job, github)
                case "group":
                    target = Target(f"group:{job.base}", job.base, job.commit)
                    return Done(self._reviewer.review(job, github, target))
                case "commit":
                    subjects = subjects_checked(github, self._app_id, job.commit)
                    return Done("passed-on", tuple(_job_for(subject, job) for subject in subjects))
                case "ask":
                    if not github.may_write(job.login):
                        return Done("refused")
                    return Done("passed-on", (replace(job, kind="pull", urge="asked", login=""),))

    def _review_pull(self, job: Job, github: GitHubRepository) -> Done:
        """Deliveries come in any order, so what one says of the pull request is never used."""
        pull = github.pull_request(job.number)
        if pull.closed:
            return Done("closed", head=pull.head_commit)
        base = f"refs/heads/{pull.base_branch}"
        result = self._reviewer.review(
            job, github, Target(f"pull:{pull.number}", base, pull.head_commit, pull)
        )
        if pull.head_commit == job.replaced and job.round < _ROUNDS_FOR_PUSH:
            return _later(job, _WAIT_FOR_PUSH)
        return Done(result, head=pull.head_commit)


def _is_refusal(error: Exception) -> bool:
    passing = isinstance(error, Unavailable | CredentialsRejected | GitFailed)
    return isinstance(error, ReviewerError) and not passing


def _job_for(subject: str, job: Job) -> Job:
    kind, _, detail = subject.partition(":")
    if kind == "group":
        return replace(job, kind="group", base=detail)
    return replace(job, kind="pull", number=int(detail), commit="")


def _later(job: Job, seconds: float) -> Done:
    if job.round == _MAX_ROUNDS:
        return Done("given-up")
    return Done("put-back", (replace(job, round=job.round + 1),), seconds)
