"""From a commit to its comment and its check run. Every step can be repeated."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from github_app.access import Access
from github_app.config import Config
from github_app.giving_up import Known, give_up, known_from
from github_app.job import Job
from github_app.mirrors import Fetched, Mirrors
from github_app.monitoring import REVIEW_SECONDS, log
from github_app.orders import Crashed, Order, review_apart
from reviewer.errors import ReviewerError
from reviewer.git.command import GitFailed
from reviewer.git.snapshot import Snapshot
from reviewer.github.check_run import Conclusion, OwnCheck
from reviewer.github.checks import CheckReader
from reviewer.github.client import GitHubRepository, PostingRefused
from reviewer.github.connection import CredentialsRejected, Unavailable
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review
from reviewer.prose import code
from reviewer.publish import Publication, Publisher, publish, reason_to_pass_over
from reviewer.report import markdown
from reviewer.report.annotations import annotations
from reviewer.report.markdown_text import inline
from reviewer.report.summary import headline
from reviewer.settings import Settings, read_settings

# A neutral check lets a merge through, so a fetch that fails gets some more tries first.
_QUIET_FETCH_FAILURES = 2


@dataclass(frozen=True)
class Target:
    """`base` is a ref or a commit. `subject` is what the check run stores, to be found by later events."""

    subject: str
    base: str
    head: str
    pull: PullRequest | None = None


@dataclass(frozen=True)
class Reviewer:
    config: Config
    access: Access
    mirrors: Mirrors
    scratch: Path

    def review(self, job: Job, github: GitHubRepository, target: Target) -> str:
        """Says how it ended: `reviewed`, `unchanged` or `failed`."""
        # The check run comes first: tests that finish from now on will find it, and ask for another review.
        check = OwnCheck(github, self.config.app_id, target.head, target.subject)
        key, token = (job.installation, job.repository_id), self.access.token(job)
        known = Known()
        try:
            with self.mirrors.fetched(
                key, github.location, token, base=target.base, head=target.head
            ) as fetched:
                try:
                    return self._review_fetched(job, github, target, check, fetched)
                except Exception:
                    known = known_from(fetched, target.head, target.pull)
                    raise
        except (Unavailable, CredentialsRejected):
            raise
        except GitFailed as error:
            if job.failures >= _QUIET_FETCH_FAILURES:
                reason = f"Fetching the change failed: {code(error.cause)}. It will be tried again."
                give_up(check, github, target.head, target.pull, known, reason)
            raise
        except ReviewerError as error:
            log.warning("No review: %s %s", error, error.output if isinstance(error, Crashed) else "")
            give_up(check, github, target.head, target.pull, known, str(error))
            return "failed"
        except Exception:
            reason = "The App failed. Its operator has the details in the log. It will be tried again."
            give_up(check, github, target.head, target.pull, known, reason)
            raise

    def _review_fetched(
        self, job: Job, github: GitHubRepository, target: Target, check: OwnCheck, fetched: Fetched
    ) -> str:
        settings = read_settings(Snapshot(fetched.repository, fetched.base))
        tests = CheckReader(github, settings.test_checks).outcome(target.head)
        pull = target.pull and replace(target.pull, base_commit="")
        digest = hashlib.sha256(msgspec.json.encode([pull, settings, tests])).hexdigest()[:16]
        # After a force push back to a commit that has its check run, the comment speaks of another.
        if digest == check.digest and not job.urge and job.replaced in ("", target.head):
            return "unchanged"
        order = Order(
            mirror=str(fetched.repository.git_dir),
            base=fetched.base,
            head=target.head,
            tests=tests,
            pull_request=pull,
            seconds=self.config.review_seconds,
            memory_bytes=self.config.review_bytes,
        )
        with REVIEW_SECONDS.time():
            review = review_apart(order, self.scratch)

        publisher = Publisher(was_asked=job.urge == "asked")
        publication = publish(review, settings, fetched.repository, github, pull, publisher)
        if isinstance(publication.error, (Unavailable, CredentialsRejected)):
            raise publication.error
        remark = _remark_on(publication)
        body = markdown.render(review, github.location.web_url)
        # The digest is stored last, so a job that is killed before this starts over.
        check.conclude(
            _conclusion(review, pull, settings),
            headline(review),
            f"{inline(remark)}\n\n{body}" if remark else body,
            annotations=annotations(review) if publication.wants_annotations else (),
            digest=digest,
        )
        return "reviewed"


def _remark_on(publication: Publication) -> str | None:
    """Say why there is no comment. A refusal is no failure: a neutral check would let the change through."""
    if publication.error:
        log.warning("No comment: %s", publication.error)
    if publication.silence:
        return publication.silence
    if isinstance(publication.error, PostingRefused):
        return "GitHub refused the comment. The conversation may be locked."
    if publication.error:
        return "GitHub refused the comment. The App's operator has the cause in the log."
    return None


def _conclusion(review: Review, pull: PullRequest | None, settings: Settings) -> Conclusion:
    if reason_to_pass_over(review, pull, settings):
        return "neutral"
    if settings.fails_on(review.verdict):
        return "failure"
    return "success" if review.tests.status == "passed" and review.verdict != "close-review" else "neutral"
