"""Which changes a bot speaks up about without being run by hand."""

from reviewer.pull_request import PullRequest
from reviewer.results import Review, reaches
from reviewer.settings import Settings

ASKING_LABEL = "ai-review"


def reason_for_silence(review: Review, pull_request: PullRequest | None, settings: Settings) -> str | None:
    """Why this change gets no new comment and no annotations. None if it gets them."""
    if pull_request and pull_request.draft:
        return "the pull request is a draft"
    if pull_request and ASKING_LABEL in map(str.lower, pull_request.labels):
        return None
    if settings.only_ai is not False and not review.authorship.ai:
        return f"the change has no AI mark; the label `{ASKING_LABEL}` asks for a review of any pull request"
    if not reaches(review.verdict, settings.comment_on):
        return f"the verdict is below `{settings.comment_on}`, the setting `comment_on`"
    return None
