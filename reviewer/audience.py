"""Which changes a bot speaks up about without being run by hand."""

from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, reaches
from reviewer.settings import Settings

ASKING_LABEL = "ai-review"


def reason_for_silence(review: Review, pull_request: PullRequest | None, settings: Settings) -> str | None:
    """Why this change gets no new comment and no annotations. None if it gets them."""
    if reason := reason_to_pass_over(review, pull_request, settings):
        return reason
    if not _asks(pull_request) and not reaches(review.verdict, settings.comment_on):
        return f"the verdict is below `{settings.comment_on}`, the setting `comment_on`"
    return None


def reason_to_pass_over(review: Review, pull_request: PullRequest | None, settings: Settings) -> str | None:
    """The reasons for silence that hold whatever the verdict."""
    if pull_request and pull_request.draft:
        return "the pull request is a draft"
    if settings.only_ai is not False and not review.authorship.ai and not _asks(pull_request):
        return f"the change has no AI mark; the label `{ASKING_LABEL}` asks for a review of any pull request"
    return None


def _asks(pull_request: PullRequest | None) -> bool:
    return pull_request is not None and ASKING_LABEL in map(str.lower, pull_request.labels)
