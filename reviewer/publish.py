"""Whether to comment on a pull request, and doing so. The Action, the App and `--post` share it."""

from typing import NamedTuple

from reviewer.checklist.jobs import JobResult
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.github.client import GitHubRepository
from reviewer.github.comment import Posted, post_review
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, reaches
from reviewer.report.summary import things_to_check
from reviewer.settings import Settings

ASKING_LABEL = "ai-review"


class Publisher(NamedTuple):
    """Who publishes, and why."""

    is_bot: bool = True
    # A person asked for this review, so the settings that keep a bot quiet do not apply.
    was_asked: bool = False
    # One of several CI jobs that may report on the commit.
    job: JobResult | None = None


class Publication(NamedTuple):
    # The sentence that says why there is no new comment.
    silence: str | None
    posted: Posted | None = None
    # What kept the comment from being posted. The verdict still stands, so the caller decides what follows.
    error: ReviewerError | None = None

    @property
    def wants_annotations(self) -> bool:
        if self.posted and self.posted.outcome == "deferred":
            return False
        return self.silence is None


def publish(
    review: Review,
    settings: Settings,
    repository: Repository,
    github: GitHubRepository,
    pull: PullRequest | None,
    publisher: Publisher,
) -> Publication:
    """Create or update the comment. A review that should be silent still updates one that exists."""
    reason = None if publisher.was_asked else _reason_for_silence(review, pull, settings)
    silence = f"No new comment and no annotations: {reason}." if reason else None
    if pull is None:
        return Publication(silence)
    try:
        posted = post_review(
            github,
            pull.number,
            review,
            is_ancestor=repository.is_ancestor,
            create=silence is None,
            job=publisher.job,
            defer_to_bots=publisher.is_bot,
        )
    except ReviewerError as error:
        return Publication(silence, error=error)
    return Publication(silence, posted)


def reason_to_pass_over(review: Review, pull: PullRequest | None, settings: Settings) -> str | None:
    """Say why a bot leaves this change alone, whatever its verdict."""
    if pull and pull.draft:
        return "the pull request is a draft"
    if settings.only_ai is not False and not review.authorship.ai and not _has_asking_label(pull):
        return f"the change has no AI mark; the label `{ASKING_LABEL}` asks for a review of any pull request"
    return None


def _reason_for_silence(review: Review, pull: PullRequest | None, settings: Settings) -> str | None:
    if reason := reason_to_pass_over(review, pull, settings):
        return reason
    if _has_asking_label(pull):
        return None
    if settings.comment_on == "items":
        has_items = review.verdict == "blocked" or things_to_check(review)
        return None if has_items else "there is nothing to check, and the setting `comment_on` is `items`"
    if not reaches(review.verdict, settings.comment_on):
        return f"the verdict is below `{settings.comment_on}`, the setting `comment_on`"
    return None


def _has_asking_label(pull: PullRequest | None) -> bool:
    return pull is not None and ASKING_LABEL in map(str.lower, pull.labels)
